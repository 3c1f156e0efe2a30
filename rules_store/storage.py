"""The few operations that every store is built on. Redis and SQLite each provide them."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Protocol

SQLITE_FILE_NAME = "store.sqlite3"


class StorageError(Exception):
    """The store could not be reached, or refused the operation."""


class Storage(Protocol):
    """Named collections of text values by key. Each operation is atomic."""

    async def get(self, collection: str, key: str) -> str | None: ...

    async def put(self, collection: str, key: str, value: str) -> None: ...

    async def add(self, collection: str, key: str, value: str) -> bool:
        """Stores the value only if the key is new, and says whether it was."""

    async def delete(self, collection: str, key: str) -> bool:
        """Says whether the key was there."""

    async def swap(self, collection: str, key: str, expected: str, value: str | None) -> bool:
        """Replaces the value only if it is `expected`, and says whether it was. None deletes."""

    async def items(self, collection: str) -> dict[str, str]: ...

    async def count(self, collection: str) -> int: ...

    async def share_used(self) -> float:
        """Of the room that it has, from 0 to 1; 0 if it knows of no limit."""

    async def incarnation(self) -> str:
        """Changes whenever the store may have lost its latest writes."""

    async def close(self) -> None: ...


def default_data_dir() -> Path:
    return Path.home() / ".local" / "share" / "superpattern"


@asynccontextmanager
async def open_storage(redis_url: str | None, data_dir: Path) -> AsyncIterator[Storage]:
    """Redis if there is a URL; otherwise a SQLite file in `data_dir`."""
    # Imported here because the command line seldom needs redis, which is slow to load.
    storage: Storage
    if redis_url:
        from rules_store.redis_storage import RedisStorage

        storage = await RedisStorage.connect(redis_url)
    else:
        from rules_store.sqlite_storage import SqliteStorage

        storage = SqliteStorage(data_dir / SQLITE_FILE_NAME)
    try:
        yield storage
    finally:
        await storage.close()
