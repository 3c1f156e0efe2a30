"""The places that were left when each pull request was merged."""

from __future__ import annotations

from collections.abc import Collection

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
PULL_REQUESTS_KEPT = 500  # of those that left any


class DeferredStore:
    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._collection = f"deferred:{repository_key}"

    async def save(self, pull_number: int, ids: Collection[str]) -> None:
        if not ids:
            return
        text = stamped({"ids": sorted(ids)}, FORMAT_VERSION)
        await self._storage.put(self._collection, str(pull_number), text)
        numbers = sorted(await self._storage.items(self._collection), key=int)
        for number in numbers[:-PULL_REQUESTS_KEPT]:
            await self._storage.delete(self._collection, number)

    async def all(self, except_by: int | None = None) -> set[str]:
        by_number = await self._storage.items(self._collection)
        texts = (text for number, text in by_number.items() if int(number) != except_by)
        lists = (unstamped(text, FORMAT_VERSION, "a list of deferred places") for text in texts)
        return {id for each in lists for id in each["ids"]}
