"""Examines the App as GitHub has it: key, permissions, events, webhook and installations."""

from __future__ import annotations

import hmac
import time
import uuid
from collections.abc import AsyncIterator, Iterator, Mapping
from http import HTTPStatus
from typing import Any

import aiohttp
import gidgethub

from bot.github.app import GitHubApp
from bot.github.manifest import EVENTS, ONLY_FOR_MERGE_QUEUES, PERMISSIONS, allows
from bot.proxy import proxy_for
from bot.service.operator.verdicts import Verdict
from bot.service.settings import Settings, safe_for_secrets
from bot.service.web import WEBHOOK_PATH

_PERMISSIONS_PAGE = "In the App's settings on GitHub, under Permissions & events,"
_GENERAL_PAGE = "In the App's settings on GitHub, under General,"
_SET_URL = f"{_GENERAL_PAGE} activate the webhook with the URL https://YOUR-HOST{WEBHOOK_PATH}."
_SET_SECRET = f"{_GENERAL_PAGE} set the webhook's secret to the value of GITHUB_WEBHOOK_SECRET."
_WEBHOOK_TIMEOUT = aiohttp.ClientTimeout(total=10)  # as long as GitHub waits
_RECENT_SECONDS = 3600


async def examine_app(app: GitHubApp, settings: Settings) -> AsyncIterator[Verdict]:
    try:
        registration = await app.registration()
        yield Verdict("ok", "key", f"GitHub knows it as the App {registration['slug']}")
        yield _permissions(registration["permissions"])
        yield _events(registration["events"])
        yield await _webhook(await app.webhook_settings(), settings)
        yield await _deliveries(app)
        installations = await app.installations()
        for verdict in _installations(installations, registration):
            yield verdict
        yield _merge_queues(registration, installations)
    except gidgethub.BadRequest as error:
        yield Verdict(
            "error",
            "key",
            f"GitHub refused it: {error}",
            "Check that GITHUB_APP_ID and GITHUB_PRIVATE_KEY are of the same App, that the key "
            "has not been deleted there, and that this machine's clock is right.",
        )
    except (gidgethub.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        finding = f"no answer from {settings.github_api_url}: {str(error) or 'timed out'}"
        yield Verdict("error", "GitHub", finding, "Check GITHUB_API_URL and the network.")


def _lacking(granted: Mapping[str, str]) -> str:
    return ", ".join(
        f"{each.title}: {each.level}"
        for key, each in PERMISSIONS.items()
        if not allows(granted, key, each.level) and key not in ONLY_FOR_MERGE_QUEUES
    )


def _permissions(granted: Mapping[str, str]) -> Verdict:
    if lacking := _lacking(granted):
        return Verdict(
            "error", "permissions", f"it lacks {lacking}", f"{_PERMISSIONS_PAGE} add them."
        )
    needed = {key: each.level for key, each in PERMISSIONS.items()}
    if extra := [f"{k}: {level}" for k, level in granted.items() if not allows(needed, k, level)]:
        finding = f"it does not need {', '.join(extra)}"
        return Verdict("warning", "permissions", finding, f"{_PERMISSIONS_PAGE} lower them.")
    return Verdict("ok", "permissions", "exactly those that it needs")


def _events(subscribed: list[str]) -> Verdict:
    needed = {name: title for name, title in EVENTS.items() if name not in ONLY_FOR_MERGE_QUEUES}
    if lacking := [title for name, title in needed.items() if name not in subscribed]:
        finding = f"it does not get {', '.join(lacking)}"
        return Verdict("error", "events", finding, f"{_PERMISSIONS_PAGE} subscribe to them.")
    return Verdict("ok", "events", "it gets all that it needs")


def _merge_queues(registration: Any, installations: list[Any]) -> Verdict:
    permission, event = ONLY_FOR_MERGE_QUEUES
    finding = "a queue that requires this check would wait in vain"
    if event not in registration["events"]:
        grant = f"{PERMISSIONS[permission].title}: {PERMISSIONS[permission].level}"
        remedy = f"{_PERMISSIONS_PAGE} add {grant}, and subscribe to {EVENTS[event]}."
        return Verdict("warning", "merge queues", finding, remedy)
    for each in installations:
        if permission not in each["permissions"]:
            remedy = f"An owner accepts the new permission at {each['html_url']}."
            return Verdict("warning", "merge queues", finding, remedy)
    return Verdict("ok", "merge queues", "they get an answer")


async def _webhook(hook: Any, settings: Settings) -> Verdict:
    if not (url := (hook or {}).get("url")):
        return Verdict("error", "webhook", "it has no URL", _SET_URL)
    try:
        safe_for_secrets(url, f"https://HOST{WEBHOOK_PATH}")
        status = await _ping(url, settings.github_webhook_secret.get_secret_value())
    except ValueError as error:
        return Verdict("error", "webhook", f"{url} {error}", _SET_URL)
    except (aiohttp.ClientError, TimeoutError):
        finding = f"no answer from {url}"
        return Verdict("error", "webhook", finding, f"Start `superpattern serve`. {_SET_URL}")
    if not hook.get("secret"):
        return Verdict("error", "webhook", "GitHub signs nothing, as it has no secret", _SET_SECRET)
    if status == HTTPStatus.UNAUTHORIZED:
        finding = f"{url} has another secret than the one here"
        return Verdict("error", "webhook", finding, "Restart it with this GITHUB_WEBHOOK_SECRET.")
    if status != HTTPStatus.OK:
        return Verdict("error", "webhook", f"{url} answers {status}", _SET_URL)
    if str(hook.get("insecure_ssl", 0)) != "0":
        finding = "GitHub does not verify its certificate"
        return Verdict("warning", "webhook", finding, f"{_GENERAL_PAGE} enable SSL verification.")
    return Verdict("ok", "webhook", f"{url} accepts a signed ping")


async def _ping(url: str, secret: str) -> int:
    body = b"{}"
    headers = {
        "Content-Type": "application/json",
        "X-GitHub-Event": "ping",
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }
    async with aiohttp.request(
        "POST",
        url,
        data=body,
        headers=headers,
        allow_redirects=False,
        proxy=proxy_for(url),
        timeout=_WEBHOOK_TIMEOUT,
    ) as response:
        return response.status


async def _deliveries(app: GitHubApp) -> Verdict:
    """GitHub never shows its copy of the secret, so only its own deliveries can prove that."""
    recent = await app.deliveries_since(time.time() - _RECENT_SECONDS)
    if not recent or recent[0].was_accepted:
        failed = sum(not each.was_accepted for each in recent)
        return Verdict("ok", "deliveries", f"{len(recent)} in the last hour, {failed} failed")
    finding = f"the latest got {recent[0].status_code or 'no answer'}"
    if recent[0].status_code == HTTPStatus.UNAUTHORIZED:
        return Verdict("error", "deliveries", finding, _SET_SECRET)
    remedy = "If the service was down then, it catches up by itself. Otherwise see its log."
    return Verdict("warning", "deliveries", finding, remedy)


def _installations(installations: list[Any], registration: Any) -> Iterator[Verdict]:
    if not installations:
        remedy = f"Install it at {registration['html_url']}/installations/new."
        yield Verdict("error", "installations", "there is none", remedy)
    for each in installations:
        account = each["account"] or {}  # an enterprise has a slug in place of a login
        subject = f"installation on {account.get('login') or account.get('slug')}"
        if each["suspended_at"]:
            yield Verdict("warning", subject, "suspended", f"Unsuspend it at {each['html_url']}.")
        elif lacking := _lacking(each["permissions"]):
            remedy = f"Once the App asks for them, an owner accepts at {each['html_url']}."
            yield Verdict("error", subject, f"it lacks {lacking}", remedy)
        else:
            yield Verdict("ok", subject, "active")
