import asyncio
import time
from http import HTTPStatus

import gidgethub
import pytest

from bot.service.jobs import JOBS
from bot.service.queue import JobQueue
from rules_store.inbox import Delivery, Inbox
from rules_store.turns import Turn, TurnLost, turns_in_force


def delivery(guid, pull_number=1, job="obey", installation=1):
    return Delivery(guid, job, installation, installation, pull_number, received=time.time())


@pytest.fixture
def work_off(storage):
    """Runs the deliveries until the inbox has none left, or until `stop` is set."""

    async def work_off(job, deliveries, slots=2, stop=None):
        queue = JobQueue(storage, JOBS, lambda delivery, _turn: job(delivery))
        for each in deliveries:
            await queue.submit(each)
        work = asyncio.create_task(queue.work_forever(slots))
        while await queue.inbox.all_waiting() and not (stop and stop.is_set()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        work.cancel()
        await asyncio.wait([work])

    return work_off


@pytest.fixture
def ran():
    return []


@pytest.fixture
def note(ran):
    async def note(delivery):
        ran.append(delivery.guid)

    return note


async def test_one_pull_request_has_one_job_at_a_time_and_others_do_not_wait(work_off):
    other_ran, steps = asyncio.Event(), []

    async def job(delivery):
        if delivery.pull_number == 2:
            other_ran.set()
            return
        steps.append(delivery.guid)
        await other_ran.wait()
        steps.append("end")

    await work_off(job, [delivery("c"), delivery("b"), delivery("a"), delivery("d", pull_number=2)])
    assert steps == ["c", "end", "b", "end", "a", "end"]


async def test_a_quick_job_runs_while_every_slot_is_busy(work_off, ran):
    both_busy, reacted = asyncio.Barrier(3), asyncio.Event()

    async def job(delivery):
        await both_busy.wait()
        reacted.set() if delivery.job == "admit" else await reacted.wait()
        ran.append(delivery.guid)

    await work_off(job, [delivery("a"), delivery("b", 2), delivery("quick", job="admit")])
    assert ran.index("quick") < min(ran.index("a"), ran.index("b"))


async def test_a_busy_installation_does_not_starve_the_others(work_off, note, ran):
    busy = [delivery(f"busy-{number}", number) for number in range(30)]
    await work_off(note, [*busy, delivery("x", installation=2), delivery("y", installation=3)], 1)
    assert ran[:4] == ["busy-0", "x", "y", "busy-1"]


async def test_rechecks_wait_for_reviews_unless_one_is_behind_them(work_off, note, ran):
    jobs = [("recheck", 1), ("recheck", 2), ("review", 2), ("review", 3)]
    await work_off(note, [delivery(f"{job} {n}", n, job) for job, n in jobs], 1)
    assert ran == ["recheck 2", "review 2", "review 3", "recheck 1"]


async def test_one_review_does_for_those_right_behind_it_but_not_past_a_command(
    work_off, note, ran
):
    jobs = ("review", "review", "review", "obey", "review", "review")
    await work_off(note, [delivery(str(n), job=job) for n, job in enumerate(jobs)])
    assert ran == ["0", "3", "4"]


@pytest.mark.parametrize(
    ("error", "failures", "reasons"),
    [
        (KeyError(), 1, [""] * 2),
        (KeyError(), 4, [""] * 4 + ["it crashed 4 times"]),
        (KeyError(), 99, [""] * 4 + ["it crashed 4 times"] * 4),
        (TimeoutError(), 5, [""] * 6),
        (TimeoutError(), 99, [""] * 6 + ["GitHub or the store kept failing"] * 6),
    ],
)
async def test_a_failing_job_is_tried_again_then_given_up(
    work_off, monkeypatch, error, failures, reasons
):
    monkeypatch.setattr("bot.service.retries.RETRY_WAITS", (0.0,))
    monkeypatch.setattr("bot.service.retries.MOST_SETBACKS", 6)
    seen = []

    async def job(delivery):
        seen.append(delivery.failure)
        if len(seen) <= failures:
            raise error

    await work_off(job, [delivery("a")])
    assert seen == reasons


async def test_a_rate_limit_rests_the_whole_installation_and_no_other(storage, work_off, ran):
    other_ran = asyncio.Event()

    async def job(delivery):
        ran.append(delivery.guid)
        if delivery.installation_id == 1:
            raise gidgethub.BadRequest(HTTPStatus(429), headers={"retry-after": "7200"})
        if delivery.guid == "y":
            other_ran.set()

    limited = [delivery("a"), delivery("b", 2)]
    others = [delivery("x", installation=2), delivery("y", installation=2)]
    await work_off(job, limited + others, 1, stop=other_ran)
    assert ran == ["a", "x", "y"]
    assert [each.attempts for each in await Inbox(storage).all_waiting()] == [0, 0]


async def test_a_job_that_is_stopped_gets_its_attempt_back(storage, work_off, monkeypatch):
    monkeypatch.setattr("bot.service.queue.STOP_GRACE_SECONDS", 0)
    started, waiting = asyncio.Event(), delivery("a")

    async def hang(_delivery):
        started.set()
        await asyncio.Event().wait()

    await work_off(hang, [waiting], stop=started)
    assert await Inbox(storage).all_waiting() == [waiting]


async def test_a_turn_has_one_holder_and_one_that_ran_out_cannot_be_renewed(storage):
    first, second = Turn(storage, "lane"), Turn(storage, "lane")
    assert (await first.take(seconds=-1), await second.take()) == (True, False)
    assert await turns_in_force(storage) == set()
    assert await second.take()
    with pytest.raises(TurnLost):
        await first.renew()
    async with second.kept():
        assert await turns_in_force(storage) == {"lane"}
    assert await turns_in_force(storage) == set()
