"""What concerns the App itself: its registration, installations, tokens and log of deliveries."""

from __future__ import annotations

import html
import re
import secrets

from aiohttp import web
from pydantic import ValidationError
from yarl import URL

from bot.sandbox import bodies
from bot.sandbox.hosting import JsonObject
from bot.sandbox.paging import page_of
from bot.sandbox.refusals import not_found, refusal
from bot.sandbox.site import API_PREFIX, Site, iso_time
from bot.sandbox.webhooks import Webhooks


class AppApi:
    def __init__(self, site: Site, webhooks: Webhooks) -> None:
        self._site = site
        self._app = site.app
        self._webhooks = webhooks
        self._manifests: dict[str, bodies.Manifest] = {}  # by code

    def routes(self) -> list[web.RouteDef]:
        app = API_PREFIX + "/app"
        return [
            web.get(app, self._get_app),
            web.get(app + "/installations", self._list_installations),
            web.post(app + r"/installations/{id:\d+}/access_tokens", self._create_token),
            web.get(app + "/hook/config", self._get_hook),
            web.get(app + "/hook/deliveries", self._list_deliveries),
            web.get(app + r"/hook/deliveries/{id:\d+}", self._get_delivery),
            web.post("/settings/apps/new", self._offer_registration),
            web.post("/organizations/{organization}/settings/apps/new", self._offer_registration),
            web.post(API_PREFIX + "/app-manifests/{code}/conversions", self._register),
            web.get("/github-apps/{slug}/installations/new", self._offer_installation),
        ]

    def _app_json(self) -> JsonObject:
        app = self._app
        return {
            "id": app.id,
            "slug": app.slug,
            "html_url": f"{self._site.url}/github-apps/{app.slug}",
            "permissions": app.permissions,
            "events": app.events,
        }

    async def _get_app(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        return web.json_response(self._app_json())

    async def _list_installations(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        owners = {each.installation_id: each.owner for each in self._site.repositories}
        installations = [
            {
                "id": id,
                "account": {"login": owner},
                "html_url": f"{self._site.url}/organizations/{owner}/settings/installations/{id}",
                "permissions": self._app.accepted_permissions or self._app.permissions,
                "events": self._app.events,
                "suspended_at": iso_time(0) if id in self._app.suspended else None,
            }
            for id, owner in owners.items()
        ]
        return page_of(request, installations)

    async def _create_token(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        id = int(request.match_info["id"])
        installed = {
            each.id: each for each in self._site.repositories if each.installation_id == id
        }
        if not installed:
            raise not_found()
        if id in self._app.suspended:
            raise refusal(web.HTTPForbidden, "This installation has been suspended")
        wanted = await bodies.read_body(request, bodies.TokenRequest)
        if not installed.keys() >= set(wanted.repository_ids):
            raise refusal(
                web.HTTPUnprocessableEntity,
                "There is at least one repository that does not exist or is not accessible to the "
                "parent installation.",
            )
        token = self._app.issue_token(
            frozenset(wanted.repository_ids or installed), wanted.permissions
        )
        grant: JsonObject = {
            "token": token,
            "expires_at": iso_time(self._app.grant_of(token).expires_at),
        }
        if chosen := [installed[id] for id in wanted.repository_ids]:
            grant["repositories"] = list(map(self._site.repository_json, chosen))
        return web.json_response(grant, status=201)

    async def _get_hook(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        if not self._webhooks.url:
            raise not_found()
        hook = {"url": self._webhooks.url, "content_type": "json", "insecure_ssl": "0"}
        return web.json_response(
            hook | ({"secret": "********"} if self._app.webhook_secret else {})
        )

    async def _list_deliveries(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        size = min(int(request.query.get("per_page", 30)), 100)
        end = int(request.query.get("cursor", len(self._webhooks.log)))
        page = self._webhooks.log[max(0, end - size) : end]
        response = web.json_response([each.summary for each in reversed(page)])
        if end > size:
            response.headers["Link"] = (
                f'<{request.url.update_query(cursor=end - size)}>; rel="next"'
            )
        return response

    async def _get_delivery(self, request: web.Request) -> web.Response:
        self._app.require_jwt(request)
        for each in self._webhooks.log:
            if each.summary["id"] == int(request.match_info["id"]):
                return web.json_response({**each.summary, "request": {"payload": each.payload}})
        raise not_found()

    async def _offer_registration(self, request: web.Request) -> web.Response:
        form = await request.post()
        try:
            manifest = bodies.Manifest.model_validate_json(str(form["manifest"]))
        except ValidationError as error:
            raise web.HTTPUnprocessableEntity(text=str(error)) from None
        manifest = manifest.model_copy(update={"name": form.get("name", manifest.name)})
        if _slug_of(manifest.name) == self._app.slug:
            return _asking_for_another_name(manifest)
        code = secrets.token_hex(20)
        self._manifests[code] = manifest
        back = URL(manifest.redirect_url).update_query(code=code, state=request.query["state"])
        owner = html.escape(request.match_info.get("organization", "you"))
        page = f'<a href="{html.escape(str(back))}">Create GitHub App for {owner}</a>'
        return web.Response(text=page, content_type="text/html")

    async def _register(self, request: web.Request) -> web.Response:
        if (manifest := self._manifests.pop(request.match_info["code"], None)) is None:
            raise not_found()
        self._app.slug = _slug_of(manifest.name)
        self._app.permissions = dict(manifest.default_permissions)
        self._app.events = manifest.default_events
        self._webhooks.url = manifest.hook_attributes.url
        keys = {"pem": self._app.private_key, "webhook_secret": self._app.webhook_secret}
        return web.json_response(self._app_json() | keys, status=201)

    async def _offer_installation(self, request: web.Request) -> web.Response:
        if request.match_info["slug"] != self._app.slug:
            raise not_found()
        return web.Response(text=f"<h1>Install {self._app.slug}</h1>", content_type="text/html")


def _slug_of(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))


def _asking_for_another_name(manifest: bodies.Manifest) -> web.Response:
    page = (
        '<form method="post"><label>Name is already taken <input name="name"></label>'
        f'<input type="hidden" name="manifest" value="{html.escape(manifest.model_dump_json())}">'
        "</form>"
    )
    return web.Response(text=page, content_type="text/html")
