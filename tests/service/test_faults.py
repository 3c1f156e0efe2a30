"""Real processes, while Redis or GitHub fails, events misbehave, or a repository changes."""

import asyncio
import time
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web

from bot.sandbox.refusals import refusal, unprocessable
from tests.service.deployment import WEB, WORKER
from tests.service.scenario import CHANGE, fail_afterwards, holding_of
from tests.service.stories import FixStory, ReviewStory

both_stores = pytest.mark.parametrize("store", ["embedded", "redis"])
on_redis = pytest.mark.parametrize("store", ["redis"])


async def status_of(url):
    async with aiohttp.request("GET", url) as response:
        return response.status


def once(story, method, path_ending, interceptor):
    """Takes the place of the story's next such request. The list that it returns gets the time."""
    struck = []

    async def around(request, handler):
        is_it = request.method == method and request.path.endswith(path_ending)
        if struck or not is_it or not await story.is_subject_of(request):
            return await handler(request)
        struck.append(time.time())
        return await interceptor(request, handler)

    story.github.around_every_request.append(around)
    return struck


async def as_usual(request, handler):
    return await handler(request)


def meanwhile(change):
    async def interceptor(request, handler):
        response = await handler(request)
        await change()
        return response

    return interceptor


@on_redis
async def test_what_redis_could_not_take_gets_a_5xx_and_is_caught_up_with(
    github, deployment, own_redis
):
    server, _ = await deployment.start_all()
    stories = []
    for fail, recover in (
        (own_redis.kill, own_redis.start),
        (own_redis.freeze, own_redis.thaw),
        (own_redis.fill, own_redis.make_room),
    ):
        stories += [ReviewStory(github), FixStory(github)]
        fail()
        probes = (status_of(f"{server.url}/{probe}") for probe in ("readyz", "healthz"))
        statuses = await asyncio.gather(*(story.begin() for story in stories[-2:]), *probes)
        recover()
        assert statuses == [503, 503, 503, 200]
    await deployment.settle()
    assert await status_of(f"{server.url}/readyz") == 200
    for story in stories:
        story.assert_ended_well()


@both_stores
async def test_events_sent_while_nothing_ran_are_caught_up_with_at_start_up(github, deployment):
    server, worker = await deployment.start_all()
    await worker.logged("caught up")
    await asyncio.gather(server.kill(), worker.kill())
    stories = [ReviewStory(github), FixStory(github)]
    for story in stories:
        assert await story.begin() == 0
    for _ in range(120):  # they are no longer on the log's first page
        await github.webhooks.deliver("ping", {})
    await deployment.start_all()
    await deployment.settle()
    for story in stories:
        story.assert_ended_well()
    assert sum(each["recovered"] for each in deployment.entries("caught up")) == len(stories)


@on_redis
async def test_an_emptied_store_replays_what_waited_and_repeats_nothing(
    github, deployment, own_redis
):
    stories = [ReviewStory(github), FixStory(github), ReviewStory(github), FixStory(github)]
    _, worker = await deployment.start_all()
    for story in stories[:2]:
        await story.begin()
    await deployment.settle()
    await worker.kill()
    assert [await story.begin() for story in stories[2:]] == [202, 202]
    own_redis.empty()
    await deployment.start(WORKER)
    await deployment.settle()
    for story in stories:
        story.assert_ended_well()


@both_stores
async def test_github_fails_in_each_of_its_ways(github, deployment):
    released = asyncio.Event()

    def answering(status, message, **headers):
        async def interceptor(_request, _handler):
            return web.json_response({"message": message}, status=status, headers=headers)

        return interceptor

    async def expire_the_token(request, handler):
        github.site.app.require_token(request).expires_at = 0
        return await handler(request)

    async def refuse_the_anchor(_request, _handler):
        raise unprocessable("Line could not be resolved")

    async def time_out_inside(_request, _handler):
        return web.json_response({"errors": [{"message": "Something went wrong while executing"}]})

    async def break_git(_request, _handler):
        raise refusal(web.HTTPServiceUnavailable, "unavailable")

    faults = {
        ReviewStory(github): ("POST", "/access_tokens", answering(500, "broken")),
        ReviewStory(github): ("GET", "/pulls/1", answering(520, "unknown")),
        ReviewStory(github): ("POST", "/graphql", time_out_inside),
        ReviewStory(github): ("POST", "/git-upload-pack", break_git),
        ReviewStory(github): ("POST", "/reviews", fail_afterwards),
        ReviewStory(github): ("POST", "/check-runs", fail_afterwards),
        ReviewStory(github): ("POST", "/reviews", meanwhile(released.wait)),
        FixStory(github): ("POST", "/1/comments", meanwhile(released.wait)),
        ReviewStory(github): ("POST", "/reviews", expire_the_token),
        FixStory(github): ("POST", "/git/trees", expire_the_token),
        (unanchored := ReviewStory(github)): ("POST", "/reviews", refuse_the_anchor),
    }
    reset = int(time.time()) + 10
    used_up = {
        "x-ratelimit-remaining": "0",
        "x-ratelimit-reset": str(reset),
        "x-ratelimit-limit": "9",
    }
    faults |= {
        (primary := ReviewStory(github)): ("GET", "/files", answering(403, "limit", **used_up)),
        (secondary := FixStory(github)): (
            "POST",
            "/git/trees",
            answering(429, "slow", **{"retry-after": "3"}),
        ),
    }
    struck = {story: once(story, *fault) for story, fault in faults.items()}
    written = {
        story: once(story, "POST", "/check-runs", as_usual) for story in (primary, secondary)
    }
    for installation_id, story in enumerate(faults):
        story.hosted.installation_id = installation_id + 1
    deployment.environment["SUPERPATTERN_JOBS"] = "4"
    deployment.environment["HURRIED_WAITS"] = '{"bot.github.api.TIMEOUT_SECONDS": 6}'
    await deployment.start_all()
    try:
        for story in faults:
            await story.begin()
        await deployment.settle()
    finally:
        released.set()

    for story in faults:
        assert struck[story]
        story.assert_ended_well(**({"suggestions": 0} if story is unanchored else {}))
    assert written[primary][0] >= reset
    assert written[secondary][0] >= struck[secondary][0] + 3


@both_stores
async def test_repeated_and_late_events_change_nothing(github, deployment):
    review, fix, paused = ReviewStory(github), FixStory(github), ReviewStory(github)
    await deployment.start_all()
    for action, guid in (("synchronize", "b"), ("closed", "c"), ("opened", "a"), ("opened", "a")):
        await review.announce(action, guid)
    asked, pause, resume = fix.write("fix"), paused.write("pause"), paused.write("resume")
    for event in (asked, asked, resume, pause):
        await github.webhooks.deliver(*event)
    await deployment.settle()
    await github.webhooks.deliver(*asked)
    await review.announce("opened", "a")
    paused.hosted.push(paused.pull, paused.hosted.commit({"notes.txt": ""}, paused.pull.head))
    await paused.announce("synchronize")
    await deployment.settle()

    review.assert_ended_well()
    fix.assert_ended_well()
    assert paused.answers[1].startswith("I skipped this `pause`")
    assert paused.checks[-1] == (paused.pull.head, "neutral")


@both_stores
async def test_a_pull_request_or_its_repository_changes_during_the_review(github, deployment):
    stories = burst, forced, late, closed, renamed, transferred, removed = [
        ReviewStory(github) for _ in range(7)
    ]

    async def push_twenty_times():
        for number in range(20):
            burst.hosted.push(burst.pull, burst.hosted.commit({"n": str(number)}, burst.pull.head))
            await burst.announce("synchronize")

    async def force_push(story):
        story.hosted.push(story.pull, story.hosted.commit({**CHANGE, "n": ""}, story.pull.base_sha))
        await story.announce("synchronize")

    async def force_push_at_the_last_moment(request, handler):
        await force_push(late)
        return await handler(request)

    async def close():
        closed.pull.state = "closed"
        await closed.announce("closed")

    async def rename():
        renamed.hosted.move_to("acme", "archive")

    async def transfer():
        transferred.hosted.move_to("other", "library")
        transferred.hosted.installation_id += 1
        for grant in github.site.app.grants.values():
            grant.repository_ids -= {transferred.hosted.id}
        await transferred.announce("synchronize")

    async def remove():
        github.site.repositories.remove(removed.hosted)

    once(late, "POST", "/reviews", force_push_at_the_last_moment)
    for story, change in (
        (burst, push_twenty_times),
        (forced, lambda: force_push(forced)),
        (closed, close),
        (renamed, rename),
        (transferred, transfer),
        (removed, remove),
    ):
        once(story, "GET", "/files", meanwhile(change))
    await deployment.start_all()
    await deployment.settle()
    for story in stories:
        await story.begin()
    await deployment.settle()

    for story in (burst, forced, late, renamed, transferred):
        story.assert_ended_well()
        assert story.pull.reviews[0]["commit_id"] == story.pull.head
    assert "/acme/archive/blob/" in renamed.pull.reviews[0]["body"]
    for story in (closed, removed):
        assert story.pull.reviews == story.checks == []
    bursts_jobs = [
        e for e in deployment.entries("already reviewed") if e["repository"] == burst.hosted.id
    ]
    assert len(bursts_jobs) < 5, "one job does for the pushes that wait"
    clones = Path(deployment.environment["SUPERPATTERN_DATA_DIR"], "clones")
    assert (clones / holding_of(renamed.hosted).name).exists()
    assert not (clones / holding_of(removed.hosted).name).exists()


@both_stores
async def test_a_job_that_kills_every_worker_stops_and_the_check_run_says_so(github, deployment):
    story, bystander = ReviewStory(github), ReviewStory(github)
    _, worker = await deployment.start_all()

    async def kill_the_worker(request, handler):
        if request.path.endswith("/graphql") and await story.is_subject_of(request):
            await deployment.processes[-1].kill()
            await deployment.start(worker.role)
        return await handler(request)

    github.around_every_request.append(kill_the_worker)
    await story.begin()
    await deployment.settle()
    await bystander.begin()
    await deployment.settle()

    [check] = story.hosted.check_runs
    assert check["output"]["title"] == "Not reviewed: it crashed 4 times"
    bystander.assert_ended_well()


@on_redis
async def test_three_workers_share_the_work_with_one_connection_each(
    github, deployment, own_redis, tmp_path
):
    stories, together = [ReviewStory(github) for _ in range(3)], asyncio.Barrier(3)
    for story in stories:
        once(story, "GET", "/files", meanwhile(together.wait))
    await asyncio.gather(deployment.start(WEB), *(deployment.start(WORKER) for _ in stories))
    await asyncio.gather(*(story.begin() for story in stories for _ in range(20)))
    assert own_redis.command("INFO")["connected_clients"] <= len(deployment.processes) + 1  # ours
    await deployment.settle()
    for story in stories:
        story.assert_ended_well()
