"""GitHub's manifest flow, through two pages on the operator's own machine."""

from __future__ import annotations

import asyncio
import base64
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import gidgethub
import jinja2
from aiohttp import web

from bot.errors import UserError
from bot.github.api import web_url_of
from bot.github.manifest import PERMISSIONS, CreatedApp, create_app, manifest
from bot.service.settings import GITHUB_COM_API_URL
from bot.service.web import WEBHOOK_PATH

_LOOPBACK = "127.0.0.1"
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_SECONDS_FOR_A_RELOAD = 3
_SECONDS_BETWEEN_BEATS = 0.5


@dataclass(frozen=True)
class Wish:
    name: str
    service_url: str
    api_url: str
    organization: str | None


class Registration:
    def __init__(self, wish: Wish) -> None:
        self.created: asyncio.Future[CreatedApp] = asyncio.get_running_loop().create_future()
        self._wish = wish
        # In the first page's address too, so that no other page or local user can learn it.
        self._state = secrets.token_urlsafe(24)
        self._origin = ""
        self._converting = asyncio.Lock()  # the code works once, and a reload may come meanwhile
        self._page_seen = asyncio.Event()
        self._is_serving = True
        page = Path(__file__).with_name("registration.html").read_text("utf-8")
        self._page = jinja2.Template(page, autoescape=True)

    @asynccontextmanager
    async def serving(self, port: int) -> AsyncIterator[str]:
        """Yields the address to open."""
        application = web.Application()
        routes = {"/": self._offer, "/created": self._finish, "/open": self._beat_while_open}
        application.add_routes(web.get(path, handler) for path, handler in routes.items())
        runner = web.AppRunner(application)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, _LOOPBACK, port).start()
            except (OSError, OverflowError) as error:
                raise UserError(f"--port: cannot listen on {port}: {error}") from error
            self._origin = f"http://{_LOOPBACK}:{runner.addresses[0][1]}"
            yield f"{self._origin}/?state={self._state}"
        finally:
            self._is_serving = False
            await runner.cleanup()

    async def page_closed(self) -> None:
        """Until then the last page is served, so that it survives a reload."""
        with suppress(TimeoutError):
            while True:
                self._page_seen.clear()
                await asyncio.wait_for(self._page_seen.wait(), _SECONDS_FOR_A_RELOAD)

    def settings_of(self, app: CreatedApp) -> str:
        """One line each and no quotes, which a shell, a .env file and a dashboard all take."""
        settings = {
            "GITHUB_APP_ID": app.id,
            "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
            "GITHUB_PRIVATE_KEY": base64.b64encode(app.private_key.encode()).decode(),
        }
        if self._wish.api_url != GITHUB_COM_API_URL:
            settings["GITHUB_API_URL"] = self._wish.api_url
        return "\n".join(f"{name}={value}" for name, value in settings.items())

    async def _offer(self, request: web.Request) -> web.Response:
        self._require_state(request)
        wish, github = self._wish, web_url_of(self._wish.api_url)
        owner = github / "organizations" / wish.organization if wish.organization else github
        webhook_url = wish.service_url + WEBHOOK_PATH
        asked = manifest(wish.name, wish.service_url, webhook_url, f"{self._origin}/created")
        return self._show(
            form_url=(owner / "settings/apps/new").with_query(state=self._state),
            manifest=json.dumps(asked),
            permissions=PERMISSIONS.values(),
            webhook_url=webhook_url,
        )

    async def _finish(self, request: web.Request) -> web.Response:
        self._require_state(request)
        async with self._converting:
            if not self.created.done():
                try:
                    app = await create_app(self._wish.api_url, request.query.get("code", ""))
                except (gidgethub.GitHubException, aiohttp.ClientError, TimeoutError) as error:
                    return self._show_problem(str(error) or "no answer")
                except (ValueError, TypeError, KeyError):
                    return self._show_problem("not one of GitHub's. A proxy may be in the way.")
                self.created.set_result(app)
        self._page_seen.set()
        app = self.created.result()
        return self._show(settings=self.settings_of(app), install_url=app.install_url)

    async def _beat_while_open(self, request: web.Request) -> web.StreamResponse:
        """A stream, because a browser slows the timers of a tab in the background."""
        self._require_state(request)
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            while self._is_serving:
                await response.write(b":\n\n")
                self._page_seen.set()
                await asyncio.sleep(_SECONDS_BETWEEN_BEATS)
        return response

    def _show_problem(self, problem: str) -> web.Response:
        return self._show(502, problem=problem, again=f"/?state={self._state}")

    def _require_state(self, request: web.Request) -> None:
        given = request.query.get("state", "").encode(errors="replace")
        if not secrets.compare_digest(given, self._state.encode()):
            raise web.HTTPForbidden(text="Open the address that `superpattern setup` printed.")

    def _show(self, status: int = 200, **values: object) -> web.Response:
        text = self._page.render(wish=self._wish, **values)
        return web.Response(status=status, text=text, content_type="text/html", headers=_HEADERS)
