"""The patterns that each repository knows."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rules_store.merging import canonical_id, merged
from rules_store.record import PatternRecord
from rules_store.storage import Storage


@dataclass
class Learnt:
    """The records that were given to the store, as it now holds them, by id."""

    new: dict[str, PatternRecord] = field(default_factory=dict)
    extended: dict[str, PatternRecord] = field(default_factory=dict)
    unchanged: dict[str, PatternRecord] = field(default_factory=dict)


class PatternStore:
    """One repository's patterns. `repository_key` must outlast a rename: an id, not a name."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"patterns:{repository_key}"

    async def save(self, record: PatternRecord) -> None:
        await self._storage.put(self._collection, record.id, json.dumps(record.to_data()))

    async def learn(self, records: Iterable[PatternRecord]) -> Learnt:
        """Merges each into the record of the same change, whose id stays.

        A new record keeps its own id, unless that is empty or another change has it.
        """
        stored = {record.id: record for record in await self.all()}
        by_change = {canonical_id(record): record for record in stored.values()}
        taken, given = set(stored), set()
        for record in records:
            change = canonical_id(record)
            if change not in by_change:
                is_free = record.id and record.id not in taken
                by_change[change] = replace(record, id=record.id if is_free else change)
                taken.add(by_change[change].id)
            by_change[change] = merged(by_change[change], record)
            given.add(change)
        learnt = Learnt()
        for record in (by_change[change] for change in sorted(given)):
            if record == stored.get(record.id):
                learnt.unchanged[record.id] = record
            else:
                (learnt.extended if record.id in stored else learnt.new)[record.id] = record
                await self.save(record)
        return learnt

    async def get(self, pattern_id: str) -> PatternRecord | None:
        text = await self._storage.get(self._collection, pattern_id)
        return None if text is None else _record(text)

    async def remove(self, pattern_id: str) -> bool:
        return await self._storage.delete(self._collection, pattern_id)

    async def all(self) -> list[PatternRecord]:
        """In the order of their ids, so that a review does not depend on the storage."""
        texts = await self._storage.items(self._collection)
        return [_record(texts[pattern_id]) for pattern_id in sorted(texts)]


def _record(text: str) -> PatternRecord:
    return PatternRecord.from_data(json.loads(text))
