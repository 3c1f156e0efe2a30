"""The life of a `serve` or `worker` process, from its settings to its stop signal."""

from __future__ import annotations

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

import structlog

from bot.service.assembly import open_service
from bot.service.logs import configure_logs
from bot.service.settings import take_settings

log = structlog.get_logger()


async def run_until_stopped(*, listens: bool, works: bool, host: str | None = None) -> None:
    settings = take_settings(shares_store=not (listens and works))
    configure_logs(logging.INFO)
    if settings.accepts_any_redis_certificate:
        log.warning("Redis's certificate is not verified")
    stop = asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    async with open_service(settings) as service, AsyncExitStack() as roles:
        if works:
            await roles.enter_async_context(service.working())
        port = None
        if listens or settings.superpattern_metrics_token:
            port = await roles.enter_async_context(service.listening(host, receives=listens))
        store = "redis" if settings.redis_url else "embedded"
        log.info("started", port=port, works=works, store=store)
        await stop.wait()
        log.info("stopping")
