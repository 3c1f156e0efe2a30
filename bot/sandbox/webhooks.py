"""The signed events that the stand-in sends."""

from __future__ import annotations

import hmac
import json
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from bot.sandbox.hosting import HostedPull, HostedRepository, JsonObject
from bot.sandbox.site import Site, iso_time, user_json

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_FIRST_DELIVERY_ID = 2**60  # they have 64 bits
NO_ANSWER = 0


@dataclass(frozen=True)
class LogEntry:
    summary: JsonObject
    payload: JsonObject


class Webhooks:
    def __init__(self, site: Site) -> None:
        self.url = ""
        self.log: list[LogEntry] = []  # oldest first
        self._site = site

    def event(
        self, repository: HostedRepository, action: str, sender: str, **fields: object
    ) -> JsonObject:
        return {
            "action": action,
            "repository": self._site.repository_json(repository),
            "installation": {"id": repository.installation_id},
            "sender": user_json(sender),
            **fields,
        }

    def pull_request_event(
        self, repository: HostedRepository, pull: HostedPull, action: str
    ) -> JsonObject:
        pull_json = self._site.pull_json(repository, pull)
        pull.announced.append((time.time(), pull_json))
        return self.event(
            repository, action, pull.author, number=pull.number, pull_request=pull_json
        )

    def merge_group_event(
        self, repository: HostedRepository, pull: HostedPull, commit: str
    ) -> JsonObject:
        """The queue tries the pull request on a commit of its own."""
        base = repository.tip(pull.base_branch)
        group = {
            "head_sha": commit,
            "head_ref": f"refs/heads/gh-readonly-queue/{pull.base_branch}/pr-{pull.number}-{base}",
            "base_sha": base,
            "base_ref": f"refs/heads/{pull.base_branch}",
        }
        return self.event(repository, "checks_requested", pull.author, merge_group=group)

    def installation_event(
        self, installation_id: int, action: str, repositories: Sequence[HostedRepository] = ()
    ) -> tuple[str, JsonObject]:
        """The event's name and its payload, which has no `repository`."""
        payload: JsonObject = {"action": action, "installation": {"id": installation_id}}
        listed = [{"id": each.id, "full_name": each.full_name} for each in repositories]
        if action not in ("added", "removed"):
            return "installation", payload | ({"repositories": listed} if listed else {})
        lists = {
            "repositories_added": [],
            "repositories_removed": [],
            f"repositories_{action}": listed,
        }
        return "installation_repositories", payload | lists

    def comment_event(
        self, repository: HostedRepository, pull: HostedPull, comment: JsonObject
    ) -> tuple[str, JsonObject]:
        """The event's name and its payload."""
        payload = self.event(repository, "created", comment["user"]["login"], comment=comment)
        pull_json = self._site.pull_json(repository, pull)
        if "path" in comment:
            del pull_json["merged"]  # this event has a shorter form
            return "pull_request_review_comment", payload | {"pull_request": pull_json}
        issue = {"number": pull.number, "pull_request": {"html_url": pull_json["html_url"]}}
        return "issue_comment", payload | {"issue": issue}

    def headers(self, event: str, body: bytes, guid: str | None = None) -> dict[str, str]:
        digest = hmac.new(self._site.app.webhook_secret.encode(), body, "sha256").hexdigest()
        return {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": guid or str(uuid.uuid4()),
            "X-Hub-Signature-256": f"sha256={digest}",
        }

    async def deliver(self, event: str, payload: JsonObject, guid: str | None = None) -> int:
        """Returns the answer's status, or NO_ANSWER. Like GitHub, it never retries."""
        body, status = json.dumps(payload).encode(), NO_ANSWER
        headers = self.headers(event, body, guid)
        with suppress(aiohttp.ClientError, TimeoutError):
            async with aiohttp.request(
                "POST", self.url, data=body, headers=headers, timeout=_TIMEOUT
            ) as response:
                status = response.status
        summary = {
            "id": _FIRST_DELIVERY_ID + len(self.log),
            "guid": headers["X-GitHub-Delivery"],
            "delivered_at": iso_time(time.time()),
            "event": event,
            "action": payload.get("action"),
            "status_code": status,
        }
        self.log.append(LogEntry(summary, json.loads(body)))
        return status

    async def echo(self, event: str, payload: JsonObject) -> None:
        """The App's own writes come back to it as events, if it is listening."""
        if self.url:
            await self.deliver(event, payload)
