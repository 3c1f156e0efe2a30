"""The real service, installed on the stand-in."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from bot.errors import UserError
from bot.sandbox.comments import add_comment
from bot.sandbox.hosting import HostedPull, HostedRepository, JsonObject
from bot.sandbox.stand_in import LOOPBACK, StandIn
from bot.service.assembly import Service, open_service
from bot.service.settings import Settings
from rules_store.catch_up import CatchUpStore

_POLL_SECONDS = 0.02
_MOST_SETBACKS_AWAITED = 3


@dataclass(frozen=True)
class Installation:
    github: StandIn
    service: Service

    async def announce(self, repository: HostedRepository, pull: HostedPull, action: str) -> None:
        """Sends the signed `pull_request` event, and waits until it has been dealt with."""
        await self.send(
            "pull_request", self.github.webhooks.pull_request_event(repository, pull, action)
        )

    async def comment(
        self,
        repository: HostedRepository,
        pull: HostedPull,
        author: str,
        body: str,
        thread: JsonObject | None = None,
    ) -> JsonObject:
        """Someone comments, in the conversation or under a thread's first comment."""
        comment = add_comment(self.github.site, pull, author, body, thread)
        await self.send(*self.github.webhooks.comment_event(repository, pull, comment))
        return comment

    async def send(self, event: str, payload: JsonObject) -> None:
        if not 200 <= (status := await self.github.webhooks.deliver(event, payload)) < 300:
            raise UserError(f"the service answered the webhook with {status}")
        await self.settle()

    async def settle(self) -> None:
        while waiting := await self.service.queue.inbox.all_waiting():
            if any(delivery.setbacks > _MOST_SETBACKS_AWAITED for delivery in waiting):
                raise UserError("the job keeps failing; the log above gives the cause")
            await asyncio.sleep(_POLL_SECONDS)


class _GivenSettings(Settings):
    """Nothing comes from the caller's environment."""

    model_config = SettingsConfigDict(env_prefix="NO SUCH VARIABLE ")


def settings_for(github: StandIn, data_dir: Path, redis_url: str | None = None) -> Settings:
    app = github.site.app
    return _GivenSettings(
        github_app_id=app.id,
        github_private_key=SecretStr(app.private_key),
        github_webhook_secret=SecretStr(app.webhook_secret),
        github_api_url=github.site.api_url,
        redis_url=redis_url,
        port=0,
        superpattern_data_dir=data_dir,
    )


@asynccontextmanager
async def installed(github: StandIn, settings: Settings) -> AsyncIterator[Installation]:
    async with (
        open_service(settings) as service,
        service.working(),
        service.listening(LOOPBACK) as port,
    ):
        # Otherwise the first events could also be replayed, as into an emptied store.
        while not (await CatchUpStore(service.storage).mark()).checked_at:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        github.webhooks.url = f"http://{LOOPBACK}:{port}/webhook"
        yield Installation(github, service)
