"""What every job is given, and the names by which one job calls for another."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from bot.github.client import RepositoryClient
from rules_store.feedback import FeedbackStore
from rules_store.ignores import IgnoreStore
from rules_store.inbox import Delivery
from rules_store.patterns import PatternStore
from rules_store.storage import Storage


class Job(StrEnum):
    REVIEW = "review"
    REVIEW_AGAIN = "review-again"  # even if these commits have been reviewed
    ADMIT = "admit"
    OBEY = "obey"
    CLOSE = "close"


@dataclass(frozen=True)
class JobContext:
    delivery: Delivery
    github: RepositoryClient
    storage: Storage
    data_dir: Path
    submit: Callable[[Delivery], Awaitable[None]]

    @property
    def repository_key(self) -> str:
        return f"github:{self.delivery.repository_id}"

    @property
    def patterns(self) -> PatternStore:
        return PatternStore(self.storage, self.repository_key)

    @property
    def ignores(self) -> IgnoreStore:
        return IgnoreStore(self.storage, self.repository_key)

    @property
    def feedback(self) -> FeedbackStore:
        return FeedbackStore(self.storage, self.repository_key)

    async def hand_on(self, job: Job, pull_number: int) -> None:
        """Queues a job in the pull request's main lane, with the same request."""
        guid = f"{self.delivery.guid}/{job}/{pull_number}"
        fresh = replace(self.delivery, guid=guid, due=time.time(), attempts=0, lane="")
        await self.submit(replace(fresh, job=job.value, pull_number=pull_number))
