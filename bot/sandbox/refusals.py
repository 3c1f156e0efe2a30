"""Error answers in GitHub's shape."""

from __future__ import annotations

import json

from aiohttp import web


def refusal(kind: type[web.HTTPError], message: str, *errors: str) -> web.HTTPError:
    body = {"message": message, **({"errors": errors} if errors else {})}
    return kind(text=json.dumps(body), content_type="application/json")


def not_found() -> web.HTTPError:
    return refusal(web.HTTPNotFound, "Not Found")


def unprocessable(*errors: str) -> web.HTTPError:
    return refusal(web.HTTPUnprocessableEntity, "Unprocessable Entity", *errors)
