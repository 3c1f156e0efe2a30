"""Git's smart HTTP protocol, for fetching only, answered by the real `git upload-pack`."""

from __future__ import annotations

import asyncio
import base64
from subprocess import PIPE

from aiohttp import web

from bot.sandbox.hosting import HostedRepository
from bot.sandbox.site import Site

_ADVERTISEMENT_HEADER = b"001e# service=git-upload-pack\n0000"


class GitHttp:
    def __init__(self, site: Site) -> None:
        self._site = site

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/{owner}/{name}.git/info/refs", self._advertise),
            web.post("/{owner}/{name}.git/git-upload-pack", self._send_pack),
        ]

    async def _advertise(self, request: web.Request) -> web.Response:
        refs = await _upload_pack(self._readable_repository(request), b"", "--advertise-refs")
        return web.Response(
            body=_ADVERTISEMENT_HEADER + refs,
            content_type="application/x-git-upload-pack-advertisement",
        )

    async def _send_pack(self, request: web.Request) -> web.Response:
        pack = await _upload_pack(self._readable_repository(request), await request.read())
        return web.Response(body=pack, content_type="application/x-git-upload-pack-result")

    def _readable_repository(self, request: web.Request) -> HostedRepository:
        if "authorization" not in request.headers:
            named = "{owner}/{name}".format_map(request.match_info)
            for each in self._site.repositories:
                if each.is_public and each.full_name == named:
                    raise web.HTTPTooManyRequests  # no challenge, and in the end a throttle
        encoded = request.headers.get("authorization", "").removeprefix("Basic ")
        user, _, token = base64.b64decode(encoded).decode().partition(":")
        try:
            grant = self._site.app.known_grant_of(token if user == "x-access-token" else "")
        except web.HTTPUnauthorized as error:
            error.headers["WWW-Authenticate"] = 'Basic realm="GitHub"'
            raise
        repository = self._site.repository_in(request, grant)
        grant.require("contents", "read")
        return repository


async def _upload_pack(repository: HostedRepository, wants: bytes, *options: str) -> bytes:
    process = await asyncio.create_subprocess_exec(
        *("git", "-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc"),
        *options,
        repository.directory,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,  # a client that has its answer hangs up, and git complains of that
    )
    output, _ = await process.communicate(wants)
    return output
