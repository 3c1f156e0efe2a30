"""The places and patterns that people have silenced."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Ignore:
    id: str  # of a finding or a pattern
    subject: str  # the place or the change, for a reader
    by: str
    date: str
    reason: str
    pull_number: int  # where it was asked for


class IgnoreStore:
    """Those that hold for a whole repository."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"ignores:{repository_key}"

    async def save(self, ignore: Ignore) -> None:
        text = stamped(asdict(ignore), FORMAT_VERSION)
        await self._storage.put(self._collection, ignore.id, text)

    async def remove(self, id: str) -> None:
        await self._storage.delete(self._collection, id)

    async def all(self) -> list[Ignore]:
        texts = (await self._storage.items(self._collection)).values()
        ignores = (Ignore(**unstamped(text, FORMAT_VERSION, "an ignore")) for text in texts)
        return sorted(ignores, key=lambda each: (each.date, each.id))
