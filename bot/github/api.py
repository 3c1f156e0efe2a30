"""gidgethub's client, with the manners that GitHub asks of an App."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from http import HTTPStatus
from typing import Any

import aiohttp
import gidgethub
import gidgethub.aiohttp
from yarl import URL

from bot.git.fetch import TOKEN_REFUSALS
from bot.proxy import proxy_for

API_VERSION = "2022-11-28"
USER_AGENT = "superpattern"
TIMEOUT_SECONDS = 30.0  # GitHub itself cuts a request off after 10
SECONDS_BETWEEN_WRITES = 1.0
TOKEN_WAITS = (1.0, 3.0, 10.0, 30.0)  # GitHub's advice for a new token that it refuses
_LEAST_RATE_LIMIT_WAIT = 60.0
_REFUSALS = (
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_FOUND,
    HTTPStatus.NOT_ACCEPTABLE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)
_ONLY_READS = "x-only-reads"  # marks a GraphQL query for `_request`, and is not sent

_Answer = tuple[int, Mapping[str, str], bytes]


class Refused(Exception):
    """GitHub will not do this, and trying again would not help."""


class ForeignHost(Exception):
    """An answer pointed at another host than the configured one, which must get no token."""


# How a call that makes a diff ends when that is too large.
DIFF_FAILURES = (Refused, gidgethub.GitHubBroken, TimeoutError)


@contextmanager
def raising_refusals() -> Iterator[None]:
    """Tells a lasting "no" from a rate limit, which GitHub also answers with 403."""
    try:
        yield
    except gidgethub.BadRequest as error:
        if _is_rate_limit(error) or error.status_code not in _REFUSALS:
            raise
        raise Refused(str(error)) from error


class Api(gidgethub.aiohttp.GitHubAPI):
    _next_write_at = 0.0
    token_probe = ""  # the path of something that the token can surely read

    @cached_property
    def before_write(self) -> list[Callable[[], Awaitable[None]]]:
        """Each may raise to prevent the write."""
        return []

    async def find(self, url: str, variables: dict[str, Any]) -> Any:
        """None if there is no such thing."""
        try:
            return await self.getitem(url, variables)
        except gidgethub.BadRequest as error:
            if error.status_code != HTTPStatus.NOT_FOUND:
                raise
            return None

    async def query(self, document: str, **variables: Any) -> Any:
        return await self._graphql(document, variables, {_ONLY_READS: ""})

    async def mutate(self, document: str, **variables: Any) -> Any:
        return await self._graphql(document, variables, {})

    async def _graphql(self, document: str, variables: Any, headers: dict[str, str]) -> Any:
        """gidgethub's `graphql` ignores the base URL, and raises other errors than REST calls."""
        endpoint = self.base_url.rstrip("/").removesuffix("/v3") + "/graphql"
        data = {"query": document, "variables": variables}
        with raising_refusals():
            answer = await self.post(endpoint, data=data, extra_headers=headers)
        for error in answer.get("errors", ()):
            if error.get("type") in ("RATE_LIMITED", "RATE_LIMIT"):
                raise gidgethub.BadRequest(HTTPStatus.TOO_MANY_REQUESTS, error["message"])
            if error["message"].startswith("Something went wrong"):  # its own time-outs
                raise gidgethub.GitHubBroken(HTTPStatus.BAD_GATEWAY, error["message"])
            raise Refused(error["message"])
        return answer["data"]

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> _Answer:
        """A refusal stands only if it is repeated once the token is known to work."""
        answer = await self._send(method, url, headers, body)
        if not (self.token_probe and _may_refuse_the_token(answer)):
            return answer
        probe = self.base_url.rstrip("/") + self.token_probe
        for wait in token_waits():
            await self.sleep(wait)
            if not _may_refuse_the_token(await self._send("GET", probe, headers)):
                return await self._send(method, url, headers, body)
        raise gidgethub.BadRequest(HTTPStatus.UNAUTHORIZED, "the token is still refused")

    async def _send(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> _Answer:
        if URL(url).origin() != URL(self.base_url).origin():  # a `Link` header can name any
            raise ForeignHost(URL(url).host)
        sent = {**headers, "x-github-api-version": API_VERSION}
        if method == "GET":
            sent.pop("content-length", None)  # a probe has the headers of the refused request
        is_read = sent.pop(_ONLY_READS, None) is not None or method == "GET"
        # Calls made with the App's own key only ask for tokens; they create no content.
        if not is_read and self.oauth_token:
            await self.sleep(max(0.0, self._next_write_at - time.monotonic()))
            self._next_write_at = time.monotonic() + SECONDS_BETWEEN_WRITES
            for prepare in self.before_write:
                await prepare()
        async with self._session.request(
            method,
            url,
            headers=sent,
            data=body,
            proxy=proxy_for(url),
            # aiohttp turns a redirected POST into a GET, which would pass for a successful write.
            allow_redirects=method == "GET",
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
        ) as response:
            if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:  # gidgethub fails on a 520
                raise gidgethub.GitHubBroken(HTTPStatus.BAD_GATEWAY, f"HTTP {response.status}")
            return response.status, response.headers, await response.read()


def token_waits() -> tuple[float, ...]:
    return TOKEN_WAITS


def _may_refuse_the_token(answer: _Answer) -> bool:
    status, headers, body = answer
    return status in TOKEN_REFUSALS and not _says_rate_limit(status, headers, repr(body[:1000]))


def web_url_of(api_url: str) -> URL:
    """Where the pages and the git repositories are: api.github.com serves github.com."""
    url = URL(api_url)
    is_subdomain = (url.host or "").startswith("api.") and url.path == "/"
    return (url.with_host((url.host or "").removeprefix("api.")) if is_subdomain else url).origin()


def is_passing(error: Exception) -> bool:
    """An outage, a rate limit, an expired token or a renamed repository: a new start mends it."""
    if isinstance(error, gidgethub.BadRequest):
        return error.status_code == HTTPStatus.UNAUTHORIZED or _is_rate_limit(error)
    return isinstance(error, gidgethub.HTTPException | aiohttp.ClientError | TimeoutError)


def rate_limit_wait(error: Exception, now: float) -> float:
    """The seconds that GitHub wants to be left alone; 0 if the error is no rate limit."""
    if not (isinstance(error, gidgethub.BadRequest) and _is_rate_limit(error)):
        return 0.0
    headers = error.headers or {}
    if "retry-after" in headers:
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return max(0.0, float(headers["x-ratelimit-reset"]) - now)
    return _LEAST_RATE_LIMIT_WAIT


def _is_rate_limit(error: gidgethub.BadRequest) -> bool:
    return _says_rate_limit(error.status_code, error.headers or {}, str(error))


def _says_rate_limit(status: int, headers: Mapping[str, str], message: str) -> bool:
    return status == HTTPStatus.TOO_MANY_REQUESTS or (
        status == HTTPStatus.FORBIDDEN
        and (
            "retry-after" in headers
            or headers.get("x-ratelimit-remaining") == "0"
            or "rate limit" in message.lower()
        )
    )
