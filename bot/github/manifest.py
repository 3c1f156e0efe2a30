"""What the App asks of GitHub: `setup` registers it so, and `doctor` checks it against this."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import aiohttp

from bot.github.api import USER_AGENT, Api

_LEVELS = ("none", "read", "write", "admin")


@dataclass(frozen=True)
class Permission:
    title: str  # as GitHub's settings page has it
    level: str
    purpose: str


PERMISSIONS = {
    "metadata": Permission("Metadata", "read", "finding a repository, and who may write to it"),
    "contents": Permission("Contents", "write", "fetching, committing fixes, resolving threads"),
    "issues": Permission("Issues", "read", "receiving the conversation's comments"),
    "pull_requests": Permission("Pull requests", "write", "the review, answers and follow-ups"),
    "checks": Permission("Checks", "write", "the check run and its buttons"),
    "merge_queues": Permission("Merge queues", "read", "answering a merge queue"),
}
# Events about checks come with that permission, and those about installations always come.
EVENTS = {
    "pull_request": "Pull request",
    "issue_comment": "Issue comment",
    "pull_request_review_comment": "Pull request review comment",
    "repository": "Repository",
    "merge_group": "Merge group",
}
ONLY_FOR_MERGE_QUEUES = ("merge_queues", "merge_group")  # a permission, and its event


@dataclass(frozen=True)
class CreatedApp:
    id: int
    install_url: str
    private_key: str
    webhook_secret: str


def allows(granted: Mapping[str, str], permission: str, level: str) -> bool:
    return _LEVELS.index(granted.get(permission, "none")) >= _LEVELS.index(level)


def manifest(name: str, homepage: str, webhook_url: str, redirect_url: str) -> dict[str, Any]:
    return {
        "name": name,
        "url": homepage,
        "description": "Finds the places that a pull request's repeated change has missed.",
        "hook_attributes": {"url": webhook_url},
        "redirect_url": redirect_url,
        "public": False,
        "default_permissions": {key: each.level for key, each in PERMISSIONS.items()},
        "default_events": list(EVENTS),
    }


async def create_app(api_url: str, code: str) -> CreatedApp:
    """The last step of the manifest flow. `code` works once, within an hour."""
    async with aiohttp.ClientSession() as session:
        api = Api(session, USER_AGENT, base_url=api_url)
        app = await api.post("/app-manifests/{code}/conversions", {"code": code}, data=b"")
    install_url = f"{app['html_url']}/installations/new"
    return CreatedApp(app["id"], install_url, app["pem"], app["webhook_secret"])
