"""GitHub's manifest flow, through two pages on the operator's own machine."""

from __future__ import annotations

import asyncio
import base64
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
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
        page = Path(__file__).with_name("registration.html").read_text()
        self._page = jinja2.Template(page, autoescape=True)

    @asynccontextmanager
    async def serving(self, port: int) -> AsyncIterator[str]:
        """Yields the address to open."""
        application = web.Application()
        application.add_routes([web.get("/", self._offer), web.get("/created", self._finish)])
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
            await runner.cleanup()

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
        if not self.created.done():
            try:
                app = await create_app(self._wish.api_url, request.query.get("code", ""))
            except (gidgethub.HTTPException, aiohttp.ClientError, TimeoutError) as error:
                again = f"/?state={self._state}"
                return self._show(502, problem=str(error) or "no answer", again=again)
            self.created.set_result(app)
        app = self.created.result()
        return self._show(settings=self.settings_of(app), install_url=app.install_url)

    def _require_state(self, request: web.Request) -> None:
        given = request.query.get("state", "").encode(errors="replace")
        if not secrets.compare_digest(given, self._state.encode()):
            raise web.HTTPForbidden(text="Open the address that `superpattern setup` printed.")

    def _show(self, status: int = 200, **values: object) -> web.Response:
        text = self._page.render(wish=self._wish, **values)
        return web.Response(status=status, text=text, content_type="text/html", headers=_HEADERS)
