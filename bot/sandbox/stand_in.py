"""The stand-in's server on loopback."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from ssl import SSLContext

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.app_api import AppApi
from bot.sandbox.comments import CommentsApi
from bot.sandbox.git_data import GitDataApi
from bot.sandbox.git_http import GitHttp
from bot.sandbox.graphql_api import GraphQLApi
from bot.sandbox.hosting import HostedRepository
from bot.sandbox.refusals import refusal
from bot.sandbox.rest import RestApi
from bot.sandbox.site import API_PREFIX, Site
from bot.sandbox.webhooks import Webhooks

LOOPBACK = "127.0.0.1"
_API_VERSIONS = (None, "2022-11-28")

# Takes a request's place. It may call the real handler, and then answer something else.
Interceptor = Callable[[web.Request, Handler], Awaitable[web.StreamResponse]]


class StandIn:
    def __init__(self, directory: Path) -> None:
        self.site = Site()
        self.webhooks = Webhooks(self.site)
        self.around_every_request: list[Interceptor] = []  # the first is the innermost
        self._directory = directory
        self._interceptors: list[tuple[str, str, bytes, Interceptor]] = []

    @asynccontextmanager
    async def serving(self, tls: SSLContext | None = None) -> AsyncIterator[None]:
        application = web.Application(middlewares=[self._front_door], client_max_size=2**25)
        application.add_routes([*RestApi(self.site).routes(), *GitHttp(self.site).routes()])
        for api in (AppApi, CommentsApi, GitDataApi, GraphQLApi):
            application.add_routes(api(self.site, self.webhooks).routes())
        runner = web.AppRunner(application)
        await runner.setup()
        try:
            await web.TCPSite(runner, LOOPBACK, 0, ssl_context=tls).start()
            self.site.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{runner.addresses[0][1]}"
            yield
        finally:
            await runner.cleanup()

    def create_repository(self, owner: str, name: str) -> HostedRepository:
        repository_id = next(self.site.ids)
        directory = self._directory / f"{repository_id}.git"
        repository = HostedRepository(repository_id, owner, name, directory)
        self.site.repositories.append(repository)
        return repository

    def intercept_next(
        self, method: str, path_ending: str, interceptor: Interceptor, body_part: bytes = b""
    ) -> None:
        self._interceptors.append((method, path_ending, body_part, interceptor))

    @web.middleware
    async def _front_door(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(API_PREFIX):
            if "user-agent" not in request.headers:
                raise refusal(web.HTTPForbidden, "Your request needs a User-Agent header")
            if request.headers.get("x-github-api-version") not in _API_VERSIONS:
                raise refusal(web.HTTPBadRequest, "Unsupported X-GitHub-Api-Version")
        for around in self.around_every_request:
            handler = partial(_through, around, handler)
        body = await request.read()
        for position, (method, path_ending, body_part, interceptor) in enumerate(
            self._interceptors
        ):
            if (
                request.method == method
                and request.path.endswith(path_ending)
                and body_part in body
            ):
                del self._interceptors[position]
                return await interceptor(request, handler)
        return await handler(request)


async def _through(
    around: Interceptor, handler: Handler, request: web.Request
) -> web.StreamResponse:
    return await around(request, handler)
