"""A repository's settings file as it last was without a mistake."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
_KEY = "last-good"


class LastSettingsStore:
    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"settings:{repository_key}"

    async def get(self) -> dict[str, Any] | None:
        text = await self._storage.get(self._collection, _KEY)
        return dict(unstamped(text, FORMAT_VERSION, "stored settings")["values"]) if text else None

    async def set(self, values: Mapping[str, Any] | None) -> None:
        """None says that there is no file."""
        if values == await self.get():
            return
        if values is None:
            await self._storage.delete(self._collection, _KEY)
        else:
            text = stamped({"values": values}, FORMAT_VERSION)
            await self._storage.put(self._collection, _KEY, text)
