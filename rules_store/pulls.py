"""One entry for each pull request. Only the job that has its turn writes it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rules_store.storage import Storage
from rules_store.turns import TurnLost
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
KEPT_AFTER_CLOSING_SECONDS = 4 * 24 * 3600  # an event can come again for three days


class PullEntry:
    def __init__(self, storage: Storage, repository_key: str, name: str) -> None:
        self._storage = storage
        self._collection = _collection(repository_key)
        self._name = name
        self._text: str | None = None

    async def read(self) -> dict[str, Any] | None:
        self._text = await self._storage.get(self._collection, self._name)
        return None if self._text is None else _fields(self._text)

    async def write(self, fields: Mapping[str, Any]) -> None:
        """Raises TurnLost if another job has written it since it was read."""
        text, where = stamped(fields, FORMAT_VERSION), (self._collection, self._name)
        is_swapped = self._text and await self._storage.swap(*where, self._text, text)
        if not (is_swapped or await self._storage.add(*where, text)):
            raise TurnLost(self._name)
        self._text = text


async def drop_long_closed(storage: Storage, repository_key: str, now: float) -> None:
    """An entry named `NUMBER/…` goes with its pull request's."""
    texts = await storage.items(collection := _collection(repository_key))
    oldest = now - KEPT_AFTER_CLOSING_SECONDS
    over = {name for name, text in texts.items() if 0 < _fields(text)["closed_at"] < oldest}
    for name, text in texts.items():
        if name.partition("/")[0] in over:
            await storage.swap(collection, name, text, None)


def _collection(repository_key: str) -> str:
    return f"pulls:{repository_key}"


def _fields(text: str) -> dict[str, Any]:
    return unstamped(text, FORMAT_VERSION, "a pull request's record")
