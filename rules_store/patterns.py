"""The patterns that each repository knows."""

from __future__ import annotations

import json

from rules_store.record import PatternRecord
from rules_store.storage import Storage


class PatternStore:
    """One repository's patterns. `repository_key` must outlast a rename: an id, not a name."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"patterns:{repository_key}"

    async def save(self, record: PatternRecord) -> None:
        await self._storage.put(self._collection, record.id, json.dumps(record.to_data()))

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
