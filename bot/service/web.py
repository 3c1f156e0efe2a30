"""The HTTP side: verify, store, answer. No request waits for GitHub or for a review."""

from __future__ import annotations

import time

import gidgethub
import structlog
from aiohttp import web
from gidgethub.sansio import Event
from pydantic import ValidationError

from bot.service.events import delivery_for
from bot.service.queue import JobQueue
from rules_store.storage import StorageError

_MOST_PAYLOAD_BYTES = 25 * 1024 * 1024  # GitHub's own limit; aiohttp's default is 1 MiB

log = structlog.get_logger()


def web_application(queue: JobQueue, webhook_secret: str) -> web.Application:
    async def webhook(request: web.Request) -> web.Response:
        event = await _verified_event(request, webhook_secret)
        try:
            delivery = delivery_for(event, time.time())
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise web.HTTPBadRequest(text=f"the payload has no valid {field}") from None
        if delivery is None:
            return web.Response(text="nothing to do")
        try:
            await queue.submit(delivery)
        except StorageError as error:
            log.error("delivery not stored", delivery=delivery.guid, cause=str(error))
            raise web.HTTPServiceUnavailable(text="the event could not be stored") from None
        return web.Response(status=202, text="accepted")

    async def health(_: web.Request) -> web.Response:
        return web.Response(text="ok")

    application = web.Application(client_max_size=_MOST_PAYLOAD_BYTES)
    application.add_routes([web.post("/webhook", webhook), web.get("/healthz", health)])
    return application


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
