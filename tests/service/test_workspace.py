"""The children and the cache of clones, and what a pull request is told about their limits."""

import json
import os
import random
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from bot.sandbox.installation import installed, settings_for
from bot.service import clones
from bot.service.children import Bounds, Child, LimitExceeded
from bot.service.clones import CloneCache
from bot.service.recalling import review_with
from bot.service.workspace import Workspace
from rules_store.holdings import Holding
from tests.service import misbehaving
from tests.service.scenario import MAINTAINER, Scene


@pytest.mark.parametrize(
    ("function", "bounds", "limit"),
    [
        (misbehaving.hang, Bounds(1, 1000), "over 1 seconds"),
        (misbehaving.hoard, Bounds(100, 150), "over 150 MB"),
    ],
)
async def test_a_child_past_a_limit_is_stopped_and_the_limit_named(function, bounds, limit):
    with closing(Child(bounds)) as child, pytest.raises(LimitExceeded, match=limit):
        await child.run(function)


async def test_a_child_stays_for_one_repository_and_is_replaced_if_killed(github, tmp_path):
    async def pid_for(repository_id):
        async with workspace.clone_of(Holding(repository_id, 1)) as clone:
            return await clone.run(misbehaving.own_pid)

    with closing(Workspace(settings_for(github, tmp_path))) as workspace:
        first, again, other, back = [await pid_for(id) for id in (1, 1, 2, 1)]
        os.kill(back, signal.SIGKILL)
        assert first == again
        assert len({first, other, back, await pid_for(1)}) == 4


async def test_a_fetch_takes_the_memory_that_its_jobs_warm_child_holds(github, tmp_path):
    settings = settings_for(github, tmp_path).model_copy(update={"superpattern_review_mb": 220})
    with closing(Workspace(settings)) as workspace:
        async with workspace.clone_of(Holding(1, 1)) as clone:
            await clone.run(misbehaving.hoard_for_later)
            warm = await clone.run(misbehaving.own_pid)
            with pytest.raises(LimitExceeded):
                await workspace.fetch(clone.path, misbehaving.hoard, is_background=False)
            assert await clone.run(misbehaving.own_pid) != warm


async def fill(cache, repository_id, kilobytes):
    async with cache.using(str(repository_id)) as clone:
        clone.mkdir(exist_ok=True)
        (clone / "data").write_bytes(random.Random(0).randbytes(kilobytes * 1024))
        os.utime(clone.parent, (repository_id, repository_id))
    return clone


async def test_the_cache_drops_the_clones_used_longest_ago_but_none_in_use(tmp_path):
    cache = CloneCache(tmp_path, megabytes=1)
    paths = [await fill(cache, id, 400) for id in (1, 2, 3, 4)]
    async with cache.using("1"):
        os.utime(paths[0].parent, (0, 0))
        cache.trim()
    assert [path.exists() for path in paths] == [True, False, False, True]


async def test_a_clone_starts_afresh_after_a_broken_fetch_or_too_many(tmp_path, monkeypatch):
    cache = CloneCache(tmp_path, megabytes=1)
    path = await fill(cache, 1, 1)
    with pytest.raises(KeyError), cache.fetching_into(path):
        raise KeyError
    async with cache.using("1") as clone:
        assert (clone, clone.exists()) == (path, False)
        (clone / "objects/pack").mkdir(parents=True)
        (clone / "objects/pack/a.pack").touch()
    for most_packs, is_kept in ((1, True), (0, False)):
        monkeypatch.setattr(clones, "MOST_PACKS", most_packs)
        async with cache.using("1") as clone:
            assert clone.exists() == is_kept


@pytest.mark.parametrize("function", [misbehaving.die, misbehaving.fail_on_code])
async def test_a_crashing_review_or_command_says_so_once(scene, monkeypatch, function):
    monkeypatch.setattr("bot.service.retries.RETRY_WAITS", (0.0,))
    monkeypatch.setattr("bot.service.pull_work.review_with", function)
    pull = await scene.reviewed()
    await scene.announce("synchronize")
    [check] = scene.hosted.check_runs
    assert check["output"]["title"] == "Not reviewed: it crashed 4 times"
    assert scene.github.webhooks.log[0].summary["guid"] in check["output"]["summary"]
    answer = await scene.say(MAINTAINER, "fix")
    assert answer.startswith("Sorry, I could not finish that: it crashed 4 times.")

    monkeypatch.setattr("bot.service.pull_work.review_with", review_with)
    await scene.click(MAINTAINER)
    assert len(pull.reviews) == 1


async def test_a_fetch_past_its_limit_is_named_at_once_and_leaves_nothing(
    github, hosted, tmp_path, inspector
):
    settings = settings_for(github, tmp_path / "data").model_copy(
        update={"superpattern_fetch_mb": 1}
    )
    async with installed(github, settings) as app:
        scene = Scene(app, hosted)
        await scene.reviewed(extra={"video.bin": random.Random(0).randbytes(2 * 2**20)})
    assert scene.check["output"]["title"] == "Not reviewed: its files are over 1 MB, compressed"
    assert sum(path.endswith("/graphql") for _, path, *_ in inspector.requests) == 1
    assert list((tmp_path / "data").glob("clones/*/clone.git")) == []


def test_a_log_line_has_no_code_and_no_secret():
    result = subprocess.run(
        [sys.executable, "-m", misbehaving.__name__], capture_output=True, text=True, check=True
    )
    in_child, in_parent, careless = map(json.loads, result.stderr.splitlines())
    assert "fail_on_code" in in_child["cause"]
    assert in_parent["error"].startswith("KeyError at ")
    assert careless["event"] == "[hidden] redis://[hidden]@host [hidden] [hidden]"
    assert "secret" not in result.stderr
