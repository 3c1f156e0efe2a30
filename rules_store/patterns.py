"""The patterns that each repository knows."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rules_store.memory import Learnt, Memory
from rules_store.merging import canonical_id, merged
from rules_store.record import PatternRecord
from rules_store.storage import Storage

_WORDS_KEY = '{"words": '
_DECODER = json.JSONDecoder()

WordTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class StoredPatterns:
    """Records that are not yet built, and so are cheap to hand to another process."""

    texts: tuple[str, ...]  # in the order of their ids, so that the storage makes no difference

    def records(self, could_occur: WordTest | None = None) -> list[PatternRecord]:
        """`could_occur` is asked about each record's words, and spares building most of them."""
        return [
            _record(text)
            for text in self.texts
            if could_occur is None or could_occur(_words_in(text))
        ]

    def mentioning(self, *commits: str) -> StoredPatterns:
        return StoredPatterns(tuple(t for t in self.texts if any(each in t for each in commits)))

    def digest(self) -> str:
        return hashlib.sha256("".join(self.texts).encode()).hexdigest()


class PatternStore:
    """One repository's patterns. `repository_key` must outlast a rename: an id, not a name."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"patterns:{repository_key}"

    async def save(self, record: PatternRecord) -> None:
        await self._storage.put(self._collection, record.id, _text(record))

    async def learn(self, records: Iterable[PatternRecord]) -> Learnt:
        """Merges each into the record of the same change, whose id stays.

        A new record keeps its own id, unless that is empty or another change has it.
        """
        learnt = Memory(await self.all()).add(records)
        await self.merge(learnt)
        return learnt

    async def merge(self, learnt: Learnt) -> None:
        """Keeps what another job has added to these records since they were read."""
        for record in (*learnt.new.values(), *learnt.extended.values()):
            while not await self._merge_unless_raced(record):
                pass

    async def _merge_unless_raced(self, record: PatternRecord) -> bool:
        text = await self._storage.get(self._collection, record.id)
        if text is None:
            return await self._storage.add(self._collection, record.id, _text(record))
        stored, change = _record(text), canonical_id(record)
        if canonical_id(stored) != change and record.id != change:  # another has taken its id
            return await self._merge_unless_raced(replace(record, id=change))
        together = _text(merged(stored, record))
        return await self._storage.swap(self._collection, record.id, text, together)

    async def get(self, pattern_id: str) -> PatternRecord | None:
        text = await self._storage.get(self._collection, pattern_id)
        return None if text is None else _record(text)

    async def remove(self, pattern_id: str) -> bool:
        return await self._storage.delete(self._collection, pattern_id)

    async def all(self, could_occur: WordTest | None = None) -> list[PatternRecord]:
        return (await self.stored()).records(could_occur)

    async def stored(self) -> StoredPatterns:
        texts = await self._storage.items(self._collection)
        return StoredPatterns(tuple(texts[pattern_id] for pattern_id in sorted(texts)))


def _text(record: PatternRecord) -> str:
    return json.dumps({"words": record.words, **record.to_data()})


def _record(text: str) -> PatternRecord:
    return PatternRecord.from_data(json.loads(text))


def _words_in(text: str) -> list[str]:
    """Reads only the start of the record. If the words are not there, none rules it out."""
    is_first = text.startswith(_WORDS_KEY)
    words: list[str] = _DECODER.raw_decode(text, len(_WORDS_KEY))[0] if is_first else []
    return words
