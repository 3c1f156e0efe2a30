"""Joins the store, the queue, GitHub and the web server into a running service."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import aiohttp
from aiohttp import web

from bot.errors import UserError
from bot.github.app import GitHubApp
from bot.service.admit_job import admit_request
from bot.service.close_job import close_pull_request
from bot.service.job import Job, JobContext
from bot.service.obey_job import obey_request
from bot.service.queue import JobQueue, open_docket
from bot.service.review_job import review_pull_request
from bot.service.settings import Settings
from bot.service.web import web_application
from rules_store.inbox import Delivery, Inbox
from rules_store.record import NewerFormatError
from rules_store.storage import Storage, StorageError, open_storage

JOBS: Mapping[str, Callable[[JobContext], Awaitable[None]]] = {
    Job.REVIEW: review_pull_request,
    Job.REVIEW_AGAIN: review_pull_request,
    Job.ADMIT: admit_request,
    Job.OBEY: obey_request,
    Job.CLOSE: close_pull_request,
}

_GITHUB_TIMEOUT = aiohttp.ClientTimeout(total=30)
_REQUEST_DRAIN_SECONDS = 10  # no webhook is waited for longer


@dataclass(frozen=True)
class Service:
    settings: Settings
    storage: Storage
    inbox: Inbox
    queue: JobQueue

    @asynccontextmanager
    async def listening(self, host: str | None) -> AsyncIterator[int]:
        """Yields the port. With no host, it listens on every interface."""
        secret = self.settings.github_webhook_secret.get_secret_value()
        runner = web.AppRunner(
            web_application(self.queue, secret), shutdown_timeout=_REQUEST_DRAIN_SECONDS
        )
        await runner.setup()
        try:
            await _bind(runner, host, self.settings.port)
            yield runner.addresses[0][1]
        finally:
            await runner.cleanup()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Runs jobs meanwhile, and lets those under way finish on leaving."""
        owner = asyncio.current_task()
        assert owner is not None
        work = asyncio.create_task(self.queue.work_forever())
        # A process that accepts events but no longer works on them must not look healthy.
        work.add_done_callback(lambda _: work.cancelled() or owner.cancel())
        try:
            yield
        finally:
            work.cancel()
            await asyncio.wait([work])
            if not work.cancelled():
                work.result()


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Service]:
    data_dir = settings.superpattern_data_dir
    async with AsyncExitStack() as stack:
        storage = await _open_usable_storage(stack, settings)
        app = GitHubApp(
            await stack.enter_async_context(aiohttp.ClientSession(timeout=_GITHUB_TIMEOUT)),
            settings.github_api_url,
            settings.github_app_id,
            settings.github_private_key.get_secret_value(),
        )

        async def run_job(delivery: Delivery) -> None:
            github = await app.client_for(delivery.installation_id, delivery.repository_id)
            await JOBS[delivery.job](JobContext(delivery, github, storage, data_dir, queue.submit))

        inbox = Inbox(storage)
        docket = await stack.enter_async_context(open_docket(settings.redis_url))
        queue = JobQueue(inbox, docket, run_job)
        yield Service(settings, storage, inbox, queue)


async def _open_usable_storage(stack: AsyncExitStack, settings: Settings) -> Storage:
    data_dir = settings.superpattern_data_dir
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"SUPERPATTERN_DATA_DIR: {data_dir}: {error.strerror}") from error
    if not os.access(data_dir, os.W_OK):
        raise UserError(f"SUPERPATTERN_DATA_DIR: {data_dir} is not writable")
    try:
        storage = await stack.enter_async_context(open_storage(settings.redis_url, data_dir))
        await Inbox(storage).waiting()
    except (StorageError, NewerFormatError) as error:
        variable = "REDIS_URL" if settings.redis_url else "SUPERPATTERN_DATA_DIR"
        raise UserError(f"{variable}: {error}") from error
    return storage


async def _bind(runner: web.AppRunner, host: str | None, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise UserError(f"PORT: cannot listen on {port}: {error.strerror}") from error
