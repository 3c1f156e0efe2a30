"""Joins the store, the queue, GitHub and the web server into a running service."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

import aiohttp
from aiohttp import web

from bot.errors import UserError
from bot.github.app import GitHubApp
from bot.service import metrics
from bot.service.catch_up import CatchUp
from bot.service.custody import Custody
from bot.service.jobs import JOBS, run_job
from bot.service.monitoring import monitoring_routes
from bot.service.queue import JobQueue
from bot.service.settings import Settings
from bot.service.web import MOST_PAYLOAD_BYTES, webhook_route
from bot.service.workspace import Workspace
from rules_store.inbox import Delivery, Inbox
from rules_store.record import NewerFormatError
from rules_store.storage import Storage, StorageError, open_storage
from rules_store.turns import Turn

_REQUEST_DRAIN_SECONDS = 5  # with the jobs' grace, within the 30 that a platform gives


@dataclass(frozen=True)
class Service:
    settings: Settings
    storage: Storage
    queue: JobQueue
    catch_up: CatchUp
    custody: Custody

    @asynccontextmanager
    async def listening(self, host: str | None, *, receives: bool = True) -> AsyncIterator[int]:
        """Yields the port. With no host, it listens on every interface."""
        settings = self.settings
        application = web.Application(client_max_size=MOST_PAYLOAD_BYTES)
        routes = monitoring_routes(self.queue.inbox, settings.superpattern_metrics_token)
        if receives:
            secret = settings.github_webhook_secret.get_secret_value()
            routes.append(webhook_route(self.queue, secret))
        application.add_routes(routes)
        runner = web.AppRunner(application, shutdown_timeout=_REQUEST_DRAIN_SECONDS)
        await runner.setup()
        try:
            await _bind(runner, host, settings.port)
            yield runner.addresses[0][1]
        finally:
            await runner.cleanup()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Runs jobs meanwhile, and lets those under way finish on leaving."""
        owner = asyncio.current_task()
        assert owner is not None
        work = asyncio.create_task(self._work_forever())
        # A process that accepts events but no longer works on them must not look healthy.
        work.add_done_callback(lambda _: work.cancelled() or owner.cancel())
        try:
            yield
        finally:
            work.cancel()
            await asyncio.wait([work])
            if not work.cancelled():
                work.result()

    async def _work_forever(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.queue.work_forever(self.settings.superpattern_jobs))
            tasks.create_task(self.catch_up.run_forever())
            tasks.create_task(self.custody.watch_forever())


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Service]:
    async with AsyncExitStack() as stack:
        storage = await open_usable_storage(stack, settings)
        app = await stack.enter_async_context(open_app(settings))
        workspace = stack.enter_context(closing(Workspace(settings)))

        async def run(delivery: Delivery, turn: Turn) -> None:
            await run_job(delivery, turn, app, custody)

        queue = JobQueue(storage, JOBS, run)
        custody = Custody(storage, workspace, queue.submit)
        yield Service(settings, storage, queue, CatchUp(app, storage, queue.submit), custody)


@asynccontextmanager
async def open_app(settings: Settings) -> AsyncIterator[GitHubApp]:
    async def count(_: object, __: object, call: aiohttp.TraceRequestEndParams) -> None:
        metrics.GITHUB_CALLS.labels(call.response.status).inc()

    counting = aiohttp.TraceConfig()
    counting.on_request_end.append(count)
    key = settings.github_private_key.get_secret_value()
    async with aiohttp.ClientSession(trace_configs=[counting]) as session:
        yield GitHubApp(session, settings.github_api_url, settings.github_app_id, key)


async def open_usable_storage(stack: AsyncExitStack, settings: Settings) -> Storage:
    data_dir = settings.superpattern_data_dir
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"SUPERPATTERN_DATA_DIR: {data_dir}: {error.strerror}") from error
    if not os.access(data_dir, os.W_OK):
        raise UserError(f"SUPERPATTERN_DATA_DIR: {data_dir} is not writable")
    try:
        storage = await stack.enter_async_context(open_storage(settings.store_url, data_dir))
        await Inbox(storage).all_waiting()
    except (StorageError, NewerFormatError) as error:
        variable = "REDIS_URL" if settings.redis_url else "SUPERPATTERN_DATA_DIR"
        is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        hint = " For a self-signed certificate, set REDIS_VERIFY_TLS=false." if is_untrusted else ""
        raise UserError(f"{variable}: {error}{hint}") from error
    return storage


async def _bind(runner: web.AppRunner, host: str | None, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise UserError(f"PORT: cannot listen on {port}: {error.strerror}") from error
