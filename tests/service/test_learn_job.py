"""A newly installed repository's history, learnt in the background."""

import asyncio
import random
from contextlib import closing

import pytest

from bot.sandbox.installation import installed, settings_for
from bot.service.children import GaveWay
from bot.service.workspace import Workspace
from rules_store.history import HistoryStore
from rules_store.holdings import Holding
from tests.service import misbehaving
from tests.service.deployment import until
from tests.service.migration import BEFORE, FIRST_STAGE, ONE_EDIT, RENAME, UNSTAGED
from tests.service.scenario import Scene, holding_of


async def mined(scene):
    storage = scene.app.service.storage
    return await HistoryStore(storage, holding_of(scene.hosted).key).mined_commits()


async def old_names(scene):
    return {record.words[-1] for record in await scene.learnt()} & {"total", "old_name"}


async def test_each_new_repository_is_learnt_for_itself_alone(scene, github, tmp_path):
    other, empty = (Scene(scene.app, github.create_repository("acme", name)) for name in "ab")
    scene.land(UNSTAGED)
    commit = scene.land(FIRST_STAGE)
    other.land(BEFORE)
    other.land(RENAME)
    await scene.tell_of_installation("added", scene.hosted, empty.hosted, other.hosted)

    assert (await old_names(scene), await old_names(other)) == ({"old_name"}, {"total"})
    assert list((tmp_path / "data/clones").iterdir()) == []
    await scene.propose(ONE_EDIT)
    assert f"made 3 times in {commit[:7]}" in scene.summary
    assert "2 places are left" in scene.summary


async def test_only_the_latest_commits_are_mined_and_fewer_if_those_are_too_large(
    github, hosted, tmp_path, monkeypatch
):
    monkeypatch.setattr("bot.service.learn_job.DEPTHS", (9, 2))
    settings = settings_for(github, tmp_path).model_copy(update={"superpattern_fetch_mb": 1})
    async with installed(github, settings) as app:
        scene = Scene(app, hosted)
        scene.land(BEFORE | UNSTAGED | {"video.bin": random.Random(0).randbytes(2 * 2**20)})
        scene.land(RENAME | {"video.bin": ""})
        latest = {scene.land(FIRST_STAGE), scene.land({"notes.txt": ""})}
        await scene.tell_of_installation("created", hosted)
        assert (await mined(scene), await old_names(scene)) == (latest, {"old_name"})


async def test_a_review_does_not_wait_and_learning_goes_on_after_a_restart(
    github, hosted, tmp_path, monkeypatch
):
    monkeypatch.setattr("bot.service.learn_job.SLICE_SECONDS", 0)
    monkeypatch.setattr("bot.service.queue.STOP_GRACE_SECONDS", 0)
    monkeypatch.setattr("rules_store.turns.LEASE_SECONDS", 2)
    keep, kept, stalled = HistoryStore.keep, [], asyncio.Event()

    async def stall_at_the_second_batch(history, commits, records):
        if kept and not stalled.is_set():
            stalled.set()
            await asyncio.Event().wait()
        await keep(history, commits, records)
        kept.append(commits)

    monkeypatch.setattr(HistoryStore, "keep", stall_at_the_second_batch)
    async with installed(github, settings_for(github, tmp_path / "data")) as app:
        scene = Scene(app, hosted)
        scene.land(BEFORE | UNSTAGED)
        history = [scene.land(FIRST_STAGE), *(scene.land({"n": str(n)}) for n in range(45))]
        history.append(scene.land(RENAME))
        webhooks = github.webhooks
        await webhooks.deliver(*webhooks.installation_event(77, "created", [hosted]))
        await stalled.wait()
        pull = hosted.open_pull(hosted.commit(ONE_EDIT, hosted.tip("main")))
        await webhooks.deliver("pull_request", webhooks.pull_request_event(hosted, pull, "opened"))
        await until(lambda: hosted.check_runs)
        assert "made 3 times" in pull.reviews[0]["body"]

    async with installed(github, settings_for(github, tmp_path / "data")) as app:
        await app.settle()
        assert await old_names(Scene(app, hosted)) == {"old_name", "total"}
    assert [commit for batch in kept for commit in batch] == history


async def test_a_commit_that_kills_the_child_is_skipped(scene, monkeypatch):
    monkeypatch.setattr("bot.service.learn_job.mine_commits", misbehaving.die_on_the_second_merge)
    hosted = scene.hosted
    scene.land(BEFORE | UNSTAGED)
    for files in (FIRST_STAGE, RENAME):
        hosted.merge(hosted.open_pull(hosted.commit(files, hosted.tip("main"))), squash=True)
    await scene.tell_of_installation("created", hosted)
    assert (len(await mined(scene)), await old_names(scene)) == (2, {"old_name"})


async def test_the_background_gives_up_its_memory_to_a_review(github, tmp_path):
    settings = settings_for(github, tmp_path).model_copy(update={"superpattern_review_mb": 320})
    with closing(Workspace(settings)) as workspace:
        async with (
            workspace.history_of(Holding(1, 1)) as history,
            workspace.clone_of(Holding(1, 1)) as clone,
        ):
            mining = asyncio.create_task(history.run(misbehaving.hoard))
            reviewing = asyncio.create_task(clone.run(misbehaving.hoard))
            with pytest.raises(GaveWay):
                await mining
            assert reviewing.cancel(), "it is still at work"
            await asyncio.wait([reviewing])


async def test_learning_leaves_room_in_the_store_and_goes_on_when_there_is_more(
    github, hosted, tmp_path, shared_redis, redis_url
):
    async with installed(github, settings_for(github, tmp_path, redis_url)) as app:
        scene = Scene(app, hosted)
        scene.land(UNSTAGED)
        scene.land(FIRST_STAGE)
        shared_redis.command("SETRANGE", "ballast", 20 * 2**20, "x")
        used = shared_redis.command("INFO")["used_memory"]
        shared_redis.command("CONFIG SET", "maxmemory", int(used / 0.7))
        try:
            await scene.tell_of_installation("created", hosted)
        finally:
            shared_redis.make_room()
        assert await scene.learnt() == []
        await scene.propose({"notes.txt": ""})
        await scene.merge()
        assert await old_names(scene) == {"old_name"}
