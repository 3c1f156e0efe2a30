"""Decisions and posts hold while GitHub's reads lag, its texts are edited, or the store is lost."""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

import pytest
from aiohttp import web

from bot.github.decisions import Decisions, Receipt
from bot.github.markers import Marker
from bot.sandbox.comments import add_comment
from bot.sandbox.installation import installed, settings_for
from rules_store.catch_up import CatchUpStore
from rules_store.ignores import Ignore, IgnoreStore
from rules_store.pulls import KEPT_AFTER_CLOSING_SECONDS, drop_long_closed
from rules_store.storage import SQLITE_FILE_NAME, StorageError
from tests.redis_server import RedisServer
from tests.service.scenario import (
    AUTHOR,
    CHANGE,
    MAINTAINER,
    STRANGER,
    Scene,
    fail_afterwards,
    holding_of,
    module,
)

OLD = module("old_name").encode()
FOR_EVER = 3600


@pytest.fixture
def lagging(github, monkeypatch):
    github.site.read_lag = 0.5
    monkeypatch.setattr("bot.service.lag.LAG_SECONDS", 0.8)


@pytest.fixture
def roles_not_cached(monkeypatch):
    monkeypatch.setattr("bot.github.app.PERMISSION_CACHE_SECONDS", 0)


@pytest.fixture
def empty_the_store(scene, tmp_path):
    async def empty_the_store():
        with closing(sqlite3.connect(tmp_path / "data" / SQLITE_FILE_NAME)) as database, database:
            database.execute("DELETE FROM entries")
        await caught_up(scene.app)

    return empty_the_store


async def caught_up(app):
    while not (await CatchUpStore(app.service.storage).mark()).checked_at:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    await app.settle()


async def test_what_no_list_shows_yet_still_holds(scene):
    pull = await scene.reviewed(extra={"audit.py": OLD})
    scene.github.site.read_lag = FOR_EVER
    await scene.announce("opened")
    assert (len(pull.reviews), len(scene.hosted.check_runs)) == (1, 1)
    for place in ("reports.py:5", "audit.py:5"):
        await scene.say(MAINTAINER, f"ignore {place}")
    await scene.app.send(*scene.github.webhooks.comment_event(scene.hosted, pull, scene.comment))
    assert (await scene.say(MAINTAINER, "fix")).startswith("Fixed 1 place")
    assert [scene.hosted.read(pull.head, path) for path in ("reports.py", "audit.py")] == [OLD] * 2
    assert (len(pull.reviews), len(pull.conversation)) == (1, 6)
    for _ in range(2):
        await scene.say(STRANGER, "fix")
    assert len(pull.conversation) == 9


@pytest.mark.parametrize("write", ["/reviews", "/check-runs", "/1/comments"])
async def test_a_write_that_failed_and_shows_late_is_not_repeated(scene, lagging, write):
    scene.github.intercept_next("POST", write, fail_afterwards)
    pull = await scene.reviewed()
    assert await scene.say(MAINTAINER, "pause")
    await scene.push({"notes.txt": ""})
    assert (len(pull.reviews), len(scene.hosted.check_runs)) == (1, 1)


async def test_a_reply_in_a_thread_that_is_not_listed_yet_means_its_one_place(scene, lagging):
    pull = await scene.reviewed()
    assert (await scene.say(MAINTAINER, "fix", thread=pull.comments[0])).startswith("Fixed 1 place")


async def test_a_push_during_the_post_gives_one_review_of_the_new_head(scene, lagging):
    async def push_meanwhile(request, handler):
        scene.hosted.push(pull, scene.hosted.commit({"notes.txt": ""}, pull.head))
        event = scene.github.webhooks.pull_request_event(scene.hosted, pull, "synchronize")
        await scene.github.webhooks.deliver("pull_request", event)
        return await handler(request)

    pull = scene.open()
    scene.github.intercept_next("POST", "/reviews", push_meanwhile)
    await scene.announce("opened")
    assert (len(pull.reviews), scene.check["head_sha"]) == (1, pull.head)
    assert f"{pull.head}/reports.py" in scene.summary


async def test_a_push_and_a_merge_that_a_read_does_not_show_yet_are_not_lost(scene, lagging):
    pull = await scene.reviewed()
    await scene.push({"notes.txt": ""})
    assert scene.check["head_sha"] == pull.head
    await scene.merge()
    assert await scene.learnt()


async def test_a_review_that_landed_twice_all_the_same_points_to_the_first(scene):
    async def land_later(request, handler):
        late.append((request, handler))
        raise web.HTTPBadGateway

    late = []
    scene.github.intercept_next("POST", "/reviews", land_later)
    pull = await scene.reviewed()
    [(request, handler)] = late
    await handler(request)
    await scene.push({"notes.txt": ""})
    assert pull.reviews[1]["body"].startswith(
        f"See [the first review]({pull.reviews[0]['html_url']})"
    )


@pytest.mark.parametrize("loss", ["marker", "store"])
async def test_an_edit_of_the_apps_texts_changes_nothing(scene, empty_the_store, loss):
    pull = await scene.reviewed()
    await scene.say(MAINTAINER, "ignore reports.py:5")
    for post in (pull.conversation[-1], pull.reviews[0]):
        post["body"] = "Edited." if loss == "marker" else f"{post['body']}\r\n\r\nSee above."
    if loss == "store":
        await empty_the_store()
    await scene.push({"notes.txt": ""})
    assert (len(pull.reviews), len(pull.conversation)) == (1, 2)
    assert "1 place is left" in scene.summary


@pytest.mark.parametrize("history", ["refused", "deleted", "edited", "answered", "answer edited"])
@pytest.mark.usefixtures("roles_not_cached")
async def test_a_replay_commits_no_fix_that_was_settled(scene, empty_the_store, history):
    pull = await scene.reviewed()
    before = pull.head
    if history == "refused":
        for _ in range(2):  # the second gets no refusal of its own
            await scene.say(STRANGER, "fix")
        scene.hosted.permissions[STRANGER] = "write"
    else:
        await scene.say(MAINTAINER, "fix")
        scene.hosted.push(pull, before)
    if history == "deleted":
        pull.conversation.clear()
    elif history == "edited":
        pull.conversation.pop()
        scene.comment["body"] = "Never mind."
    elif history == "answer edited":
        pull.conversation[-1]["body"] = "Reverted."
    comments = len(pull.conversation)
    await empty_the_store()
    assert (pull.head, len(pull.conversation)) == (before, comments)


async def test_a_redis_that_went_back_to_a_snapshot_catches_up(github, hosted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    hosted.permissions[MAINTAINER] = "write"
    settings = settings_for(github, folder / "data", (redis := RedisServer(folder)).url)
    with redis:
        async with installed(github, settings) as app:
            scene = Scene(app, hosted)
            pull = await scene.reviewed(extra={"audit.py": OLD})
            redis.command("SAVE")
            await scene.say(MAINTAINER, "ignore reports.py:5")
            await scene.say(MAINTAINER, "ignore audit.py:5 repo")
            comment = add_comment(github.site, pull, MAINTAINER, "/superpattern fix", None)
            await github.webhooks.deliver(*github.webhooks.comment_event(hosted, pull, comment))
            redis.kill()
            redis.start()
            with suppress(StorageError):  # the broken connection is noticed
                await app.service.queue.inbox.prove_writable()
            await caught_up(app)
            assert len(await IgnoreStore(app.service.storage, holding_of(hosted).key).all()) == 1
    assert len(pull.conversation) == 6
    assert pull.conversation[-1]["body"].startswith("Fixed ")
    assert [hosted.read(pull.head, path) for path in ("reports.py", "audit.py")] == [OLD] * 2


async def test_a_forks_author_cannot_undo_a_maintainers_ignore(scene):
    await scene.reviewed(from_fork=True)
    place = scene.id_of("reports.py")
    await scene.say(MAINTAINER, f"ignore {place}")
    await scene.say(AUTHOR, f"ignore {place} now it is mine")
    assert (await scene.say(AUTHOR, f"unignore {place}")).endswith("needs write access.")
    assert "reports.py" not in scene.summary


async def test_the_markers_of_format_1_carry_over_and_then_may_go(scene, tmp_path):
    def answered_in_format_1(receipt):
        fields = asdict(receipt)
        del fields["decisions"]["waiver"]
        body = f"Done.\n\n{Marker('superpattern-answer', version=1).holding(fields)}"
        add_comment(scene.github.site, pull, scene.github.site.app.login, body, None)

    pull = await scene.reviewed(extra={"audit.py": OLD})
    # Both have the serial 1, as that format wrote them when its list of comments was stale.
    for number, id in enumerate(map(scene.id_of, ("reports.py", "audit.py"))):
        ignores = (Ignore(id, "", MAINTAINER, "2026-01-03", "", pull.number),)
        topics = (f"ignore {id}",)
        answered_in_format_1(Receipt(str(number), 1, Decisions(ignores=ignores), topics=topics))
    with closing(sqlite3.connect(tmp_path / "data" / SQLITE_FILE_NAME)) as database, database:
        database.execute("DELETE FROM entries WHERE collection LIKE 'pulls:%'")
    await scene.announce("synchronize")
    pull.conversation.clear()
    await scene.push(CHANGE)
    assert len(pull.reviews) == 1
    assert "1 place is left" in scene.summary


async def test_the_released_samples_pause_and_ignore_carry_over(scene):
    sample = Path(__file__).parents[1] / "rules_store/samples/1/markers.txt"
    body = f"Paused.\n\n{sample.read_text().splitlines()[1]}"
    add_comment(scene.github.site, scene.open(), scene.github.site.app.login, body, None)
    await scene.announce("synchronize")
    assert scene.pull.reviews == []
    scene.pull.conversation.clear()
    assert "| `f1` |" in await scene.say(MAINTAINER, "ignored")
    assert "A follow-up opens" in await scene.say(MAINTAINER, "status")


async def test_a_record_goes_some_days_after_its_pull_request_closed(scene):
    storage, key = scene.app.service.storage, holding_of(scene.hosted).key
    await scene.reviewed()
    await scene.say(STRANGER, "fix")
    await scene.merge()
    await scene.propose({"notes.txt": ""})
    assert set(await storage.items(f"pulls:{key}")) == {"1", "1/refusals", "2"}
    await drop_long_closed(storage, key, time.time() + KEPT_AFTER_CLOSING_SECONDS + 1)
    assert set(await storage.items(f"pulls:{key}")) == {"2"}
