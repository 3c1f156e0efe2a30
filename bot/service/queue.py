"""Runs each delivery's job at least once, and one at a time in each lane of a pull request.

The inbox is the record, and the queue only wakes workers: whatever the queue loses, a sweep of
the inbox puts back.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import structlog
from docket import ConcurrencyLimit, Docket, Worker
from redis import RedisError

from bot.github.api import rate_limit_wait
from rules_store.inbox import Delivery, Inbox
from rules_store.storage import StorageError

RETRY_WAITS = (2.0, 15.0, 60.0, 300.0, 900.0)  # seconds after each failure; one more ends the job
SWEEP_SECONDS = 60.0
_JOBS_AT_ONCE = 2  # each has a child process, and a small dyno has 512 MB
_DEAD_WORKER_TIMEOUT = timedelta(seconds=30)  # a live worker renews its claim on a job
_WAKE_TIMEOUT_SECONDS = 2.0
_TASK_NAME = "deliver"
_ONE_PER_PULL_REQUEST = ConcurrencyLimit("pull_request", max_concurrent=1)

log = structlog.get_logger()


def open_docket(redis_url: str | None) -> Docket:
    return Docket("superpattern:queue", redis_url or "memory://", execution_ttl=timedelta(0))


class JobQueue:
    def __init__(
        self, inbox: Inbox, docket: Docket, run_job: Callable[[Delivery], Awaitable[None]]
    ) -> None:
        self._inbox = inbox
        self._docket = docket
        self._run_job = run_job
        self._waking = asyncio.Lock()  # docket opens a connection for each concurrent call
        docket.register(self._deliver, names=[_TASK_NAME])

    async def submit(self, delivery: Delivery) -> None:
        """Once this returns, the job will run. Raises StorageError if that cannot be promised."""
        if await self._inbox.accept(delivery):
            await self._wake(delivery)

    async def work_forever(self) -> None:
        worker = Worker(
            self._docket, concurrency=_JOBS_AT_ONCE, redelivery_timeout=_DEAD_WORKER_TIMEOUT
        )
        async with worker, asyncio.TaskGroup() as tasks:
            tasks.create_task(worker.run_forever())
            tasks.create_task(self._sweep_forever())

    async def _sweep_forever(self) -> None:
        while True:
            try:
                for delivery in await self._inbox.waiting():
                    await self._wake(delivery)
            except StorageError as error:
                log.warning("inbox not swept", cause=str(error))
            await asyncio.sleep(SWEEP_SECONDS)

    async def _wake(self, delivery: Delivery) -> None:
        # Adding a key that is waiting or running does nothing, so each due time gets its own.
        schedule = self._docket.add(
            _TASK_NAME,
            when=datetime.fromtimestamp(delivery.due, UTC),
            key=f"{delivery.guid}@{delivery.due}",
        )
        pull_request = f"{delivery.repository_id}/{delivery.pull_number}"
        if delivery.lane:
            pull_request += f"/{delivery.lane}"
        try:
            async with asyncio.timeout(_WAKE_TIMEOUT_SECONDS), self._waking:
                await schedule(delivery.guid, delivery.due, pull_request)
        except (RedisError, TimeoutError) as error:
            log.warning("left for the next sweep", delivery=delivery.guid, cause=repr(error))

    async def _deliver(
        self,
        guid: str,
        due: float,
        pull_request: str,
        limit: ConcurrencyLimit = _ONE_PER_PULL_REQUEST,
    ) -> None:
        delivery = await self._inbox.get(guid)
        if delivery is None or delivery.due != due:
            return  # finished or put off since this wake-up was sent
        with structlog.contextvars.bound_contextvars(delivery=guid, pull_request=pull_request):
            if delivery.attempts > len(RETRY_WAITS):
                log.error("job abandoned", attempts=delivery.attempts)
                await self._inbox.finish(delivery)
            else:
                await self._attempt(replace(delivery, attempts=delivery.attempts + 1))

    async def _attempt(self, delivery: Delivery) -> None:
        # Counted beforehand, so that a job that kills its worker also runs out of attempts.
        await self._inbox.update(delivery)
        try:
            await self._run_job(delivery)
        except Exception as error:
            wait = (*RETRY_WAITS, 0.0)[delivery.attempts - 1]
            wait = max(wait, rate_limit_wait(error, time.time()))
            log.exception("job failed", attempt=delivery.attempts, wait_seconds=wait)
            later = replace(delivery, due=time.time() + wait)
            await self._inbox.update(later)
            await self._wake(later)
        else:
            await self._inbox.finish(delivery)
