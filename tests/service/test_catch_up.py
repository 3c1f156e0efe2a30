"""The reading of GitHub's log, where the tests with real processes cannot aim a fault."""

import asyncio

from bot.sandbox.installation import settings_for
from bot.service.assembly import open_service
from rules_store.catch_up import CatchUpStore
from tests.service.stories import ReviewStory


async def test_a_store_emptied_in_the_middle_of_a_replay_gets_all_again(
    github, redis_url, shared_redis, tmp_path, monkeypatch
):
    github.webhooks.url = f"{github.site.url}/nobody"
    for guid in "abc":
        await ReviewStory(github).announce("opened", guid)
    note = CatchUpStore.note_recovered

    async def empty_it_first(*arguments):
        shared_redis.empty()
        monkeypatch.setattr(CatchUpStore, "note_recovered", note)
        await note(*arguments)

    monkeypatch.setattr(CatchUpStore, "note_recovered", empty_it_first)
    async with open_service(settings_for(github, tmp_path, redis_url)) as service:
        catching_up = asyncio.create_task(service.catch_up.run_forever())
        while not (await CatchUpStore(service.storage).mark()).checked_at:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        catching_up.cancel()
        assert {each.guid for each in await service.queue.inbox.all_waiting()} == set("abc")
