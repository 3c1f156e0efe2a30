"""Runs each delivery's job at least once, and one at a time in each lane.

The inbox is the queue. A worker takes a lane's turn, runs its oldest delivery, and only then
removes it. If the worker dies, the turn runs out and another one finds the delivery still there.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import structlog
from cachetools import LRUCache

from bot.github.api import rate_limit_wait
from bot.service import metrics
from bot.service.job import JobKind
from bot.service.lag import TooSoon, standing_for
from bot.service.retries import after_failure, is_hopeless, reason_to_give_up
from bot.service.scheduling import lane_of, next_lane, rest_of
from rules_store.inbox import PACES, Delivery, Inbox, Pace
from rules_store.record import NewerFormatError
from rules_store.storage import Storage, StorageError
from rules_store.turns import Turn, turns_in_force

POLL_SECONDS = 1.0  # how soon an idle worker sees what another process has stored
STOP_GRACE_SECONDS = 20.0  # Heroku and Render kill a process 30 s after asking it to stop
QUICK_JOBS_AT_ONCE = 8
_STORE_RETRY_POLLS = 3

RunJob = Callable[[Delivery, Turn], Awaitable[None]]

log = structlog.get_logger()


class JobQueue:
    def __init__(self, storage: Storage, kinds: Mapping[str, JobKind], run_job: RunJob) -> None:
        self.inbox = Inbox(storage)
        self._storage = storage
        self._kinds = kinds
        self._run_job = run_job
        self._has_news = {pace: asyncio.Event() for pace in PACES}
        self._served_at = {pace: LRUCache[int, float](10_000) for pace in PACES}
        self._is_stopping = False

    async def submit(self, delivery: Delivery) -> None:
        """Once this returns, the job will run. Raises StorageError if that cannot be promised."""
        pace = self._kinds[delivery.job].pace
        await self.inbox.accept(replace(delivery, pace=pace))
        self._has_news[pace].set()

    async def work_forever(self, jobs_at_once: int) -> None:
        """When cancelled, it gives the running jobs a while to finish and hands the rest back."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._dispatch("main", slots=jobs_at_once))
            tasks.create_task(self._dispatch("quick", slots=QUICK_JOBS_AT_ONCE))
            tasks.create_task(self._dispatch("background", slots=1))

    async def _dispatch(self, pace: Pace, slots: int) -> None:
        running: set[asyncio.Task[None]] = set()
        has_news = self._has_news[pace]
        try:
            while True:
                has_news.clear()
                running = {job for job in running if not job.done()}
                if len(running) < slots and (job := await self._start_next(pace)):
                    job.add_done_callback(lambda _: has_news.set())
                    running.add(job)
                    continue
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await has_news.wait()
        finally:
            self._is_stopping = True
            with suppress(TimeoutError):
                async with asyncio.timeout(STOP_GRACE_SECONDS):
                    await asyncio.gather(*running, return_exceptions=True)

    async def _start_next(self, pace: Pace) -> asyncio.Task[None] | None:
        try:
            # During a deploy, a newer process may store a kind of job that this one lacks.
            waiting = [d for d in await self.inbox.waiting(pace) if d.job in self._kinds]
            turns = await turns_in_force(self._storage) if waiting else set()
            while lane := next_lane(waiting, turns, self._served_at[pace], time.time()):
                turn = Turn(self._storage, lane_of(lane[0]))
                if await turn.take():
                    self._served_at[pace][lane[0].installation_id] = time.monotonic()
                    return asyncio.create_task(self._serve(lane, turn))
                turns.add(lane_of(lane[0]))
        except (StorageError, NewerFormatError) as error:
            log.warning("inbox not read", cause=str(error))
            await asyncio.sleep(POLL_SECONDS * _STORE_RETRY_POLLS)
        return None

    async def _serve(self, lane: list[Delivery], turn: Turn) -> None:
        first = lane[0]
        with structlog.contextvars.bound_contextvars(
            delivery=first.guid,
            job=first.job,
            repository=first.repository_id,
            pull_request=first.pull_number,
        ):
            try:
                async with turn.kept():
                    await self._attempt(first, lane[1:], turn)
            except Exception:
                log.exception("job left in the inbox")

    async def _attempt(self, delivery: Delivery, behind: list[Delivery], turn: Turn) -> None:
        if is_hopeless(delivery):
            log.error("job dropped")
            metrics.JOBS.labels(delivery.job, "dropped").inc()
            await self.inbox.finish(delivery)
            return
        failure, repeats = reason_to_give_up(delivery), []
        if self._kinds[delivery.job].absorbs_repeats and not failure:
            now = time.time()
            repeats = list(takewhile(lambda d: d.job == delivery.job and d.due <= now, behind))
        waiting = standing_for(delivery, repeats)
        # Counted beforehand, so that a job that kills its worker also runs out of attempts.
        started = replace(waiting, attempts=delivery.attempts + 1, failure=failure)
        if not await self.inbox.update(delivery, started):
            return  # another worker dealt with it since the inbox was read
        try:
            await asyncio.gather(*map(self.inbox.finish, repeats))
            with metrics.JOB_SECONDS.labels(delivery.job).time():
                await self._run_job(started, turn)
        except asyncio.CancelledError:
            await self.inbox.update(started, waiting)
            raise
        except TooSoon as too_soon:
            await self.inbox.update(started, replace(waiting, due=too_soon.until))
        except Exception as error:
            await self._put_off(started, error)
        else:
            metrics.JOBS.labels(delivery.job, "abandoned" if started.failure else "done").inc()
            await self.inbox.finish(started)

    async def _put_off(self, started: Delivery, error: Exception) -> None:
        now = time.time()
        later = after_failure(started, error, now)
        if self._is_stopping:  # a platform's stop signal also reaches the children
            later = replace(later, attempts=started.attempts - 1)
        log.exception("job failed", attempts=later.attempts, wait_seconds=max(0, later.due - now))
        metrics.JOBS.labels(started.job, "failed").inc()
        if wait := rate_limit_wait(error, now):
            await Turn(self._storage, rest_of(started.installation_id)).take(wait)
        await self.inbox.update(started, later)
