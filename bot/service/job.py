"""What a job is, what it is given, and the names by which one job calls for another."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum

from bot.github.client import RepositoryClient
from bot.github.facts import PullRequest
from bot.service.lag import second_look
from bot.service.workspace import Workspace
from rules_store.ancestry import AncestryStore
from rules_store.deferred import DeferredStore
from rules_store.feedback import FeedbackStore
from rules_store.holdings import Holding, HoldingStore
from rules_store.ignores import IgnoreStore
from rules_store.inbox import Delivery, Pace
from rules_store.patterns import PatternStore
from rules_store.storage import Storage


class Job(StrEnum):
    REVIEW = "review"
    ADMIT = "admit"
    OBEY = "obey"
    CLOSE = "close"
    RECHECK = "recheck"
    LEARN = "learn"
    VERIFY = "verify"
    MERGE_QUEUE = "merge-queue"


@dataclass(frozen=True)
class JobKind:
    """`run` may be stopped anywhere and run again, so it checks what is already done."""

    run: Callable[[JobContext], Awaitable[None]]
    # Tells the pull request that the job was given up, and why. It too may run twice.
    apologise: Callable[[JobContext, str], Awaitable[None]] | None = None
    pace: Pace = "main"
    absorbs_repeats: bool = False  # one run does for the same jobs queued right behind it


@dataclass(frozen=True)
class JobContext:
    delivery: Delivery
    github: RepositoryClient
    storage: Storage
    workspace: Workspace
    submit: Callable[[Delivery], Awaitable[None]]

    @property
    def holding(self) -> Holding:
        return holding_of(self.delivery)

    @property
    def repository_key(self) -> str:
        return self.holding.key

    @property
    def ancestry(self) -> AncestryStore:
        return AncestryStore(self.storage, self.repository_key)

    @property
    def deferred(self) -> DeferredStore:
        return DeferredStore(self.storage, self.repository_key)

    @property
    def patterns(self) -> PatternStore:
        return PatternStore(self.storage, self.repository_key)

    @property
    def ignores(self) -> IgnoreStore:
        return IgnoreStore(self.storage, self.repository_key)

    @property
    def feedback(self) -> FeedbackStore:
        return FeedbackStore(self.storage, self.repository_key)

    async def is_still_held(self) -> bool:
        return await HoldingStore(self.storage).confirmed_at(self.holding) is not None

    async def go_on_later(self) -> None:
        """Queues this job again, in the place that it has among its installation's."""
        await self.submit(self.delivery.next_round())

    async def announced_pull(self) -> PullRequest:
        """Queues this job again if the read may be older than the event."""
        read_at, pull = time.time(), await self.github.pull_request(self.delivery.pull_number)
        if again := second_look(self.delivery, read_at, pull.digest):
            await self.submit(again)
        return pull

    async def hand_on(self, job: Job, pull_number: int) -> None:
        """Queues a job with the same request. In this job's own lane, it runs after this one."""
        own = self.delivery
        await self.submit(
            Delivery(
                f"{own.guid}/{job}/{pull_number}",
                job.value,
                own.installation_id,
                own.repository_id,
                pull_number,
                received=max(time.time(), own.received),
                request=own.request,
                announced_at=own.announced_at,
                is_replayed=own.is_replayed,
            )
        )


def holding_of(delivery: Delivery) -> Holding:
    return Holding(delivery.repository_id, delivery.installation_id)
