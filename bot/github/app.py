"""The App's identity on GitHub: the only code that uses its private key."""

from __future__ import annotations

import aiohttp
from cachetools import TTLCache

from bot.github.api import USER_AGENT, Api
from bot.github.client import AppIdentity, RepositoryClient
from bot.github.facts import Repository

PERMISSION_CACHE_SECONDS = 60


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

    async def client_for(self, installation_id: int, repository_id: int) -> RepositoryClient:
        """With a new token for that one repository. It lasts an hour, longer than any job."""
        grant = await self._api.post(
            "/app/installations/{installation_id}/access_tokens",
            {"installation_id": installation_id},
            data={"repository_ids": [repository_id]},
        )
        token = grant["token"]
        api = Api(self._session, USER_AGENT, oauth_token=token, base_url=self._api.base_url)
        # Looked up by id, because the repository may have been renamed since the event.
        [found] = (await api.getitem("/installation/repositories"))["repositories"]
        repository = Repository(
            id=found["id"],
            node_id=found["node_id"],
            owner=found["owner"]["login"],
            name=found["name"],
            default_branch=found["default_branch"],
            html_url=found["html_url"],
            clone_url=found["clone_url"],
        )
        return RepositoryClient(api, token, repository, await self.identity(), self._may_write)

    async def identity(self) -> AppIdentity:
        if self._identity is None:
            app = await self._api.getitem("/app")
            self._identity = AppIdentity(app["id"], app["slug"])
        return self._identity
