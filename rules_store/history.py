"""Which commits of a repository have been mined, and what was seen in them only once."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import Collection, Sequence
from typing import Any

from rules_store.memory import Learnt, Memory, recurs
from rules_store.patterns import PatternStore
from rules_store.record import PatternRecord
from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1


class HistoryStore:
    """Reads the store once and then follows its own writes, so each job makes its own."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._patterns = PatternStore(storage, repository_key)
        self._commits = f"mined-commits:{repository_key}"
        self._sightings = f"sightings:{repository_key}"
        self._memory: Memory | None = None

    async def mined_commits(self) -> set[str]:
        texts = (await self._storage.items(self._commits)).values()
        return {id for text in texts for id in _read(text)}

    async def keep(self, commits: Collection[str], records: Sequence[PatternRecord]) -> Learnt:
        """The commits are marked last, so a run that is cut short only mines them again."""
        learnt, batch = Learnt(), hashlib.sha256(" ".join(sorted(commits)).encode()).hexdigest()
        if records:
            learnt = (await self._recalled()).observe(records)
            await self._patterns.merge(learnt)
        if lone := [record.to_data() for record in records if not recurs(record)]:
            await self._storage.put(self._sightings, batch, _written(lone))
        await self._storage.put(self._commits, batch, _written(sorted(commits)))
        return learnt

    async def keep_merge(
        self, commits: Collection[str], records: Sequence[PatternRecord]
    ) -> Learnt:
        """For a pull request mined as a whole, whose commits may have been counted one by one."""
        if len(commits) > 1 and not (await self.mined_commits()).isdisjoint(commits):
            return Learnt()
        return await self.keep(commits, records)

    async def _recalled(self) -> Memory:
        if self._memory is None:
            texts = await self._storage.items(self._sightings)
            stored = (data for batch in sorted(texts) for data in _read(texts[batch]))
            patterns = await self._patterns.stored()
            # It can take a second or two, during which a service must go on answering.
            self._memory = await asyncio.to_thread(
                lambda: Memory(patterns.records(), map(PatternRecord.from_data, stored))
            )
        return self._memory


def _written(items: Sequence[object]) -> str:
    return stamped({"items": items}, FORMAT_VERSION)


def _read(text: str) -> list[Any]:
    return list(unstamped(text, FORMAT_VERSION, "mined history")["items"])
