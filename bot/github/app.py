"""The App's identity on GitHub: the only code that uses its private key."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Any

import aiohttp
from cachetools import TTLCache
from gidgethub.sansio import Event
from yarl import URL

from bot.github.api import (
    USER_AGENT,
    Api,
    ForeignHost,
    Refused,
    raising_refusals,
    token_waits,
    web_url_of,
)
from bot.github.client import AppIdentity, RepositoryClient
from bot.github.facts import Repository

PERMISSION_CACHE_SECONDS = 60


class OutOfReach(Exception):
    """The repository was deleted or transferred, or the App was removed or suspended there."""

    def __init__(self, message: str, is_gone: bool) -> None:
        super().__init__(message)
        self.is_gone = is_gone  # as against suspended, or barred by a list of addresses


def _says_gone(refusal: Refused) -> bool:
    """The installation is, or else the repository. Data is erased on this, so doubt means no."""
    status = getattr(refusal.__cause__, "status_code", None)
    is_lost = status == HTTPStatus.UNPROCESSABLE_ENTITY and "not accessible" in str(refusal)
    return is_lost or status == HTTPStatus.NOT_FOUND


@dataclass(frozen=True)
class LoggedDelivery:
    """One attempt by GitHub to send an event."""

    id: int
    guid: str
    at: float
    event: str
    action: str | None
    status_code: int

    @property
    def was_accepted(self) -> bool:
        return 200 <= self.status_code < 300


class GitHubApp:
    def __init__(
        self, session: aiohttp.ClientSession, api_url: str, app_id: int, private_key: str
    ) -> None:
        self._session = session
        self._api = Api(
            session, USER_AGENT, app_id=str(app_id), private_key=private_key, base_url=api_url
        )
        self._identity: AppIdentity | None = None
        self._may_write: TTLCache[tuple[int, str], bool] = TTLCache(1000, PERMISSION_CACHE_SECONDS)

    async def client_for(
        self,
        installation_id: int,
        repository_id: int,
        before_write: Callable[[], Awaitable[None]] | None = None,
    ) -> RepositoryClient:
        """With a new token for that one repository. It lasts an hour, longer than any job."""
        identity = await self.identity()
        try:
            grant = await self._grant(installation_id, repository_id)
        except OutOfReach as error:
            if not error.is_gone:
                raise
            await self._api.sleep(token_waits()[0])  # a new installation can lag too
            grant = await self._grant(installation_id, repository_id)
        # The grant has its present name: the repository may have been renamed since the event.
        [found] = grant["repositories"]
        if URL(found["clone_url"]).origin() != web_url_of(self._api.base_url):
            raise ForeignHost(URL(found["clone_url"]).host)
        repository = Repository(
            id=found["id"],
            node_id=found["node_id"],
            owner=found["owner"]["login"],
            name=found["name"],
            default_branch=found["default_branch"],
            html_url=found["html_url"],
            clone_url=found["clone_url"],
        )
        token = grant["token"]
        api = Api(self._session, USER_AGENT, oauth_token=token, base_url=self._api.base_url)
        api.before_write.extend(filter(None, [before_write]))
        api.token_probe = repository.api_path
        return RepositoryClient(api, token, repository, identity, self._may_write)

    async def _grant(self, installation_id: int, repository_id: int) -> Any:
        try:
            with raising_refusals():
                return await self._api.post(
                    "/app/installations/{installation_id}/access_tokens",
                    {"installation_id": installation_id},
                    data={"repository_ids": [repository_id]},
                )
        except Refused as refusal:
            raise OutOfReach(str(refusal), _says_gone(refusal)) from refusal

    async def identity(self) -> AppIdentity:
        if self._identity is None:
            app = await self.registration()
            self._identity = AppIdentity(app["id"], app["slug"])
        return self._identity

    async def registration(self) -> Any:
        return await self._api.getitem("/app")

    async def webhook_settings(self) -> Any:
        """None if the App has no webhook."""
        return await self._api.find("/app/hook/config", {})

    async def installations(self) -> list[Any]:
        return [each async for each in self._api.getiter("/app/installations?per_page=100")]

    async def deliveries_since(self, moment: float) -> list[LoggedDelivery]:
        """Newest first. GitHub keeps three days of them."""
        deliveries = []
        async for each in self._api.getiter("/app/hook/deliveries?per_page=100"):
            if (at := datetime.fromisoformat(each["delivered_at"]).timestamp()) < moment:
                break
            deliveries.append(
                LoggedDelivery(
                    each["id"], each["guid"], at, each["event"], each["action"], each["status_code"]
                )
            )
        return deliveries

    async def event_of(self, delivery: LoggedDelivery) -> Event | None:
        """None if the log no longer has its payload."""
        found = await self._api.find("/app/hook/deliveries/{id}", {"id": delivery.id})
        if not (found and (payload := found["request"]["payload"])):
            return None
        return Event(payload, event=delivery.event, delivery_id=delivery.guid)
