"""What every job is given."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from bot.github.client import RepositoryClient
from rules_store.inbox import Delivery
from rules_store.patterns import PatternStore
from rules_store.storage import Storage


@dataclass(frozen=True)
class JobContext:
    delivery: Delivery
    github: RepositoryClient
    storage: Storage
    data_dir: Path

    @property
    def patterns(self) -> PatternStore:
        return PatternStore(self.storage, f"github:{self.delivery.repository_id}")
