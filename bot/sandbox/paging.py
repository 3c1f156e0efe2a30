"""Lists in pages, as GitHub gives them."""

from __future__ import annotations

from collections.abc import Sequence

from aiohttp import web

from bot.sandbox.hosting import JsonObject


def page_of(request: web.Request, items: Sequence[JsonObject], under: str = "") -> web.Response:
    size = min(int(request.query.get("per_page", 30)), 100)
    number = int(request.query.get("page", 1))
    page = items[(number - 1) * size : number * size]
    response = web.json_response({"total_count": len(items), under: page} if under else page)
    if number * size < len(items):
        response.headers["Link"] = f'<{request.url.update_query(page=number + 1)}>; rel="next"'
    return response
