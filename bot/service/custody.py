"""Keeps data only while the App is installed on its repository.

An event is only a reason to ask: data goes once GitHub refuses a token for the repository.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

import structlog

from bot.service.job import Job
from bot.service.workspace import Workspace
from rules_store.erasing import erase_repository
from rules_store.holdings import Holding, HoldingStore
from rules_store.inbox import Delivery
from rules_store.storage import Storage

ROUND_SECONDS = 60.0
# Not every loss has an event: that of a transfer goes only to the new owner.
UNCONFIRMED_SECONDS = 24 * 3600.0

log = structlog.get_logger()


@dataclass(frozen=True)
class Custody:
    storage: Storage
    workspace: Workspace
    submit: Callable[[Delivery], Awaitable[None]]

    @property
    def _holdings(self) -> HoldingStore:
        return HoldingStore(self.storage)

    async def claim(self, holding: Holding) -> None:
        """Before any write. Another installation that has the same repository has lost it."""
        if await self._holdings.confirmed_at(holding) is None:
            for other in await self._holdings.all():
                if other.repository_id == holding.repository_id and other != holding:
                    await self._verify(other)
        await self._holdings.confirm(holding, time.time())

    async def verify_if_released(self, holding: Holding) -> None:
        """A job that was under way during an erasure may have written since."""
        if await self._holdings.confirmed_at(holding) is None:
            await self._verify(holding)

    async def keep_for_now(self, holding: Holding) -> None:
        await self._holdings.confirm(holding, time.time())

    async def erase(self, holding: Holding) -> None:
        await self._holdings.release(holding)
        await erase_repository(self.storage, holding.key)
        await self.workspace.forget(holding.name)
        log.info("repository erased")

    async def spread(self, delivery: Delivery) -> None:
        """Queues a job about a whole installation for each repository that it has data about."""
        for id, installation_id in await self._holdings.all():
            if installation_id == delivery.installation_id:
                guid = f"{delivery.guid}/{id}"
                await self.submit(replace(delivery, guid=guid, repository_id=id, attempts=0))

    async def watch_forever(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            try:
                await self._make_a_round()
            except Exception:
                log.exception("holdings not checked")

    async def _make_a_round(self) -> None:
        """The worker that erased a repository could not reach the other workers' disks."""
        cloned = self.workspace.cloned()  # first, since a job claims before it clones
        holdings = await self._holdings.all()
        for name in cloned - {holding.name for holding in holdings}:
            await self.workspace.forget(name)
        for holding, confirmed_at in holdings.items():
            if time.time() - confirmed_at > UNCONFIRMED_SECONDS:
                await self._verify(holding, occasion=confirmed_at)

    async def _verify(self, holding: Holding, occasion: float | None = None) -> None:
        now = time.time()
        guid = f"{Job.VERIFY}/{holding.name}/{occasion or now}"
        await self.submit(
            Delivery(guid, Job.VERIFY.value, holding.installation_id, holding.repository_id, 0, now)
        )
