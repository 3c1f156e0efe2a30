import asyncio
import time
from contextlib import asynccontextmanager
from http import HTTPStatus

import gidgethub
import pytest

from bot.service.queue import JobQueue, open_docket
from rules_store.inbox import Delivery, Inbox
from tests.service.scenario import DEADLINE_SECONDS


def delivery(guid, pull_number=1, attempts=0):
    return Delivery(guid, "review", 1, 1, pull_number, due=time.time(), attempts=attempts)


@pytest.fixture
def inbox(storage):
    return Inbox(storage)


@pytest.fixture
def working(inbox, store_url):
    """On leaving, waits until no delivery is due within the hour."""

    @asynccontextmanager
    async def working(job):
        async with asyncio.timeout(DEADLINE_SECONDS), open_docket(store_url) as docket:
            queue = JobQueue(inbox, docket, job)
            work = asyncio.create_task(queue.work_forever())
            yield queue
            while any(each.due < time.time() + 3600 for each in await inbox.waiting()):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            work.cancel()
            await asyncio.wait([work])

    return working


async def test_what_the_queue_never_heard_of_is_swept_from_the_inbox(inbox, working):
    ran = []

    async def job(delivery):
        ran.append(delivery.guid)

    await inbox.accept(delivery("left over"))
    await inbox.accept(delivery("killed every worker", attempts=3))
    async with working(job):
        pass
    assert ran == ["left over"]


async def test_one_pull_request_has_one_job_at_a_time_and_others_do_not_wait(working):
    other_ran = asyncio.Event()
    steps = []

    async def job(delivery):
        if delivery.pull_number == 2:
            other_ran.set()
            return
        steps.append("start")
        await other_ran.wait()
        steps.append("end")

    async with working(job) as queue:
        for each in (delivery("a"), delivery("b"), delivery("c"), delivery("d", pull_number=2)):
            await queue.submit(each)
    assert steps == ["start", "end"] * 3


@pytest.mark.parametrize(("failures", "attempts"), [(1, [1, 2]), (99, [1, 2, 3])])
async def test_a_failing_job_is_tried_again_but_not_for_ever(working, failures, attempts):
    seen = []

    async def job(delivery):
        seen.append(delivery.attempts)
        if len(seen) <= failures:
            raise ConnectionError

    async with working(job) as queue:
        await queue.submit(delivery("a"))
    assert seen == attempts


async def test_a_rate_limited_job_waits_in_the_inbox(inbox, working):
    async def job(_delivery):
        raise gidgethub.BadRequest(HTTPStatus(429), headers={"retry-after": "7200"})

    async with working(job) as queue:
        await queue.submit(delivery("a"))
    assert [each.attempts for each in await inbox.waiting()] == [1]
