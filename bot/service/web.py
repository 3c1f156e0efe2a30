"""The HTTP side: verify, store, answer. No request waits for GitHub or for a review."""

from __future__ import annotations

import asyncio
import time

import gidgethub
import structlog
from aiohttp import web
from gidgethub.sansio import Event
from pydantic import ValidationError

from bot.service import metrics
from bot.service.events import deliveries_for
from bot.service.queue import JobQueue
from rules_store.storage import StorageError

WEBHOOK_PATH = "/webhook"
MOST_PAYLOAD_BYTES = 25 * 1024 * 1024  # GitHub's own limit; aiohttp's default is 1 MiB

log = structlog.get_logger()


def webhook_route(queue: JobQueue, secret: str) -> web.RouteDef:
    async def webhook(request: web.Request) -> web.Response:
        try:
            with metrics.WEBHOOK_SECONDS.time():
                response = await _accept(await _verified_event(request, secret), queue)
        except web.HTTPException as refusal:
            metrics.WEBHOOKS.labels(refusal.status).inc()
            raise
        metrics.WEBHOOKS.labels(response.status).inc()
        return response

    return web.post(WEBHOOK_PATH, webhook)


async def _accept(event: Event, queue: JobQueue) -> web.Response:
    try:
        deliveries = deliveries_for(event, time.time())
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        log.warning("delivery malformed", delivery=event.delivery_id, field=field)
        raise web.HTTPBadRequest(text=f"the payload has no valid {field}") from None
    if not deliveries:
        return web.Response(text="nothing to do")
    try:
        await asyncio.gather(*map(queue.submit, deliveries))
    except StorageError as error:
        log.error("delivery not stored", delivery=event.delivery_id, cause=str(error))
        raise web.HTTPServiceUnavailable(text="the event could not be stored") from None
    log.info("accepted", delivery=event.delivery_id, job=deliveries[0].job)
    return web.Response(status=202, text="accepted")


async def _verified_event(request: web.Request, secret: str) -> Event:
    # Without this header gidgethub would settle for SHA-1, and it crashes on one that is not ASCII.
    signature = request.headers.get("x-hub-signature-256", "")
    if not (signature.startswith("sha256=") and signature.isascii()):
        raise web.HTTPUnauthorized(text="X-Hub-Signature-256 is missing or malformed")
    try:
        event = Event.from_http(request.headers, await request.read(), secret=secret)
    except gidgethub.ValidationFailure:
        raise web.HTTPUnauthorized(text="the signature does not match the secret") from None
    except KeyError:
        raise web.HTTPBadRequest(text="X-GitHub-Event or X-GitHub-Delivery is missing") from None
    except (gidgethub.BadRequest, LookupError):  # the latter for an unknown charset
        raise web.HTTPBadRequest(text="the body is not JSON") from None
    if not isinstance(event.data, dict):
        raise web.HTTPBadRequest(text="the body is not a JSON object")
    return event
