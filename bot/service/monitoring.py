"""The routes for a platform's probes and for Prometheus."""

from __future__ import annotations

import hmac
import time
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import SecretStr

from bot.service import metrics
from rules_store.inbox import Inbox, longest_wait
from rules_store.storage import StorageError


def monitoring_routes(inbox: Inbox, metrics_token: SecretStr | None) -> list[web.RouteDef]:
    async def health(_: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def readiness(_: web.Request) -> web.Response:
        try:
            await inbox.prove_writable()
        except StorageError:
            raise web.HTTPServiceUnavailable(text="the store takes no events") from None
        return web.Response(text="ready")

    async def scrape(request: web.Request) -> web.Response:
        if metrics_token is None:
            raise web.HTTPNotFound
        given = request.headers.get("authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {metrics_token.get_secret_value()}".encode()):
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        with suppress(StorageError):  # the other figures matter most when the store is away
            waiting, now = await inbox.all_waiting(), time.time()
            metrics.WAITING.set(len(waiting))
            metrics.OLDEST_SECONDS.set(longest_wait(waiting, now))
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    return [web.get("/healthz", health), web.get("/readyz", readiness), web.get("/metrics", scrape)]
