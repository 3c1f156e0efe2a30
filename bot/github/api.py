"""gidgethub's client, with the manners that GitHub asks of an App."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import gidgethub
import gidgethub.aiohttp

API_VERSION = "2022-11-28"
USER_AGENT = "superpattern"
SECONDS_BETWEEN_WRITES = 1.0
_LEAST_RATE_LIMIT_WAIT = 60.0
_REFUSALS = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.UNPROCESSABLE_ENTITY)


class Refused(Exception):
    """GitHub will not do this, and trying again would not help."""


@contextmanager
def raising_refusals() -> Iterator[None]:
    """Tells a lasting "no" from a rate limit, which GitHub also answers with 403."""
    try:
        yield
    except gidgethub.BadRequest as error:
        is_rate_limit = "retry-after" in (error.headers or {}) or "rate limit" in str(error).lower()
        if is_rate_limit or error.status_code not in _REFUSALS:
            raise
        raise Refused(str(error)) from error


class Api(gidgethub.aiohttp.GitHubAPI):
    _next_write_at = 0.0

    async def find(self, url: str, variables: dict[str, Any]) -> Any:
        """None if there is no such thing."""
        try:
            return await self.getitem(url, variables)
        except gidgethub.BadRequest as error:
            if error.status_code != HTTPStatus.NOT_FOUND:
                raise
            return None

    async def run_graphql(self, query: str, **variables: Any) -> Any:
        """gidgethub's `graphql` ignores the base URL, and raises other errors than REST calls."""
        endpoint = self.base_url.rstrip("/").removesuffix("/v3") + "/graphql"
        with raising_refusals():
            answer = await self.post(endpoint, data={"query": query, "variables": variables})
        for error in answer.get("errors", ()):
            if error.get("type") == "RATE_LIMITED":
                raise gidgethub.BadRequest(HTTPStatus.TOO_MANY_REQUESTS, error["message"])
            raise Refused(error["message"])
        return answer["data"]

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> tuple[int, Mapping[str, str], bytes]:
        is_read = method == "GET"
        # Calls made with the App's own key only ask for tokens; they create no content.
        if not is_read and self.oauth_token:
            await self.sleep(max(0.0, self._next_write_at - time.monotonic()))
            self._next_write_at = time.monotonic() + SECONDS_BETWEEN_WRITES
        async with self._session.request(
            method,
            url,
            headers={**headers, "x-github-api-version": API_VERSION},
            data=body,
            # aiohttp turns a redirected POST into a GET, which would pass for a successful write.
            allow_redirects=is_read,
        ) as response:
            return response.status, response.headers, await response.read()


def rate_limit_wait(error: Exception, now: float) -> float:
    """The seconds that GitHub wants to be left alone; 0 if the error is no rate limit."""
    if not isinstance(error, gidgethub.HTTPException):
        return 0.0
    if error.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return 0.0
    headers = error.headers or {}
    if "retry-after" in headers:
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return max(0.0, float(headers["x-ratelimit-reset"]) - now)
    return _LEAST_RATE_LIMIT_WAIT
