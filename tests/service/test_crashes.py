"""A process dies or the store fails, at each step of a review and of a fix.

Each step has a pull request of its own. All are held just after their step has taken effect on
GitHub and before its answer arrives, and then the fault strikes once.
"""

import asyncio
import signal

import pytest

from tests.service.deployment import SERVE, WEB, WORKER, until
from tests.service.stories import FixStory, ReviewStory

REVIEW_STEPS, FIX_STEPS = 13, 21


class Hold:
    def __init__(self, github, step_by_story):
        self._steps_left = dict(step_by_story)
        self.held, self.released = {}, asyncio.Event()
        github.around_every_request.append(self._count)

    async def _count(self, request, handler):
        stories = [story for story in self._steps_left if await story.is_subject_of(request)]
        response = await handler(request)
        for story in stories:
            self._steps_left[story] -= 1
            if self._steps_left[story] == 0:
                self.held[story] = (request.method, request.path.rpartition("/")[2])
                await self.released.wait()
        return response


async def kill_the_web_process(deployment, web, _worker, hold, _redis):
    await web.kill()
    hold.released.set()
    await until(lambda: any(not e.summary["status_code"] for e in deployment.github.webhooks.log))
    await deployment.start(WEB)


async def kill_the_worker(deployment, _web, worker, _hold, _redis):
    await worker.kill()
    await deployment.start(worker.role)


async def kill_the_children(_deployment, _web, worker, _hold, _redis):
    worker.signal_descendants(signal.SIGKILL)


async def deploy(deployment, web, worker, _hold, _redis):
    if web.role != SERVE:  # old and new overlap
        await deployment.start_all()
    assert set(await asyncio.gather(*(each.terminate() for each in {web, worker}))) == {0}
    if web.role == SERVE:
        await deployment.start(SERVE)


async def kill_redis(_deployment, _web, worker, hold, redis):
    redis.kill()
    hold.released.set()
    await worker.logged("job left in the inbox")
    redis.start()


async def empty_redis(deployment, _web, _worker, _hold, redis):
    redis.empty()
    await deployment.start(WORKER)  # it takes over while the first is still at work
    await until(
        lambda: sum(each["store_was_empty"] for each in deployment.entries("caught up")) > 1
    )


@pytest.mark.parametrize(
    ("store", "fault"),
    [
        ("embedded", kill_the_worker),
        ("embedded", deploy),
        ("embedded", kill_the_children),
        ("redis", kill_the_web_process),
        ("redis", kill_the_worker),
        ("redis", deploy),
        ("redis", kill_redis),
        ("redis", empty_redis),
    ],
)
async def test_every_effect_shows_once(github, deployment, own_redis, fault):
    steps = {ReviewStory(github): step + 1 for step in range(REVIEW_STEPS)}
    steps |= {FixStory(github): step + 1 for step in range(FIX_STEPS)}
    hold = Hold(github, steps)
    deployment.environment["SUPERPATTERN_JOBS"] = str(len(steps))
    web, worker = await deployment.start_all()
    await worker.logged("caught up")
    try:
        for story in steps:
            await story.begin()
        await until(lambda: all(story in hold.held or story.checks for story in steps))
        assert {("POST", "check-runs"), ("POST", "comments")} <= set(hold.held.values()), (
            "the last step of each must be among those held"
        )
        await fault(deployment, web, worker, hold, own_redis)
    finally:
        hold.released.set()
    await deployment.settle()
    for story in steps:
        story.assert_ended_well()
