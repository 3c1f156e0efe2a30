"""Storage in one SQLite file, for an installation without Redis and for the command line."""

from __future__ import annotations

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rules_store.batching import Batcher
from rules_store.storage import StorageError

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS entries (
    collection TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (collection, key)
) WITHOUT ROWID;
"""


_Call = tuple[str, tuple[str, ...]]  # a statement and its parameters


class SqliteStorage:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._connection.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"{path}: {error}") from error
        # One thread: statements never overlap, and a slow disk does not stall the event loop.
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._batcher = Batcher[_Call](
            lambda calls: asyncio.wrap_future(self._thread.submit(self._transact, calls))
        )

    async def get(self, collection: str, key: str) -> str | None:
        rows = await self._execute(
            "SELECT value FROM entries WHERE collection = ? AND key = ?", collection, key
        )
        return rows[0][0] if rows else None

    async def put(self, collection: str, key: str, value: str) -> None:
        await self._execute("REPLACE INTO entries VALUES (?, ?, ?)", collection, key, value)

    async def add(self, collection: str, key: str, value: str) -> bool:
        statement = "INSERT OR IGNORE INTO entries VALUES (?, ?, ?) RETURNING key"
        return bool(await self._execute(statement, collection, key, value))

    async def delete(self, collection: str, key: str) -> bool:
        statement = "DELETE FROM entries WHERE collection = ? AND key = ? RETURNING key"
        return bool(await self._execute(statement, collection, key))

    async def swap(self, collection: str, key: str, expected: str, value: str | None) -> bool:
        where = "WHERE collection = ? AND key = ? AND value = ? RETURNING key"
        row = collection, key, expected
        if value is None:
            return bool(await self._execute(f"DELETE FROM entries {where}", *row))
        return bool(await self._execute(f"UPDATE entries SET value = ? {where}", value, *row))

    async def count(self, collection: str) -> int:
        rows = await self._execute("SELECT count(*) FROM entries WHERE collection = ?", collection)
        return int(rows[0][0])

    async def items(self, collection: str) -> dict[str, str]:
        statement = "SELECT key, value FROM entries WHERE collection = ?"
        return dict(await self._execute(statement, collection))

    async def share_used(self) -> float:
        return 0.0

    async def incarnation(self) -> str:
        return ""  # each write is on the disk before it returns

    async def close(self) -> None:
        await self._batcher.finish()
        await asyncio.wrap_future(self._thread.submit(self._connection.close))
        self._thread.shutdown()

    async def _execute(self, statement: str, *parameters: str) -> list[Any]:
        try:
            rows: list[Any] = await self._batcher.send((statement, parameters))
        except sqlite3.Error as error:
            raise StorageError(f"{self._path}: {error}") from error
        return rows

    def _transact(self, calls: list[_Call]) -> list[list[Any]]:
        with self._connection:
            if not all(statement.startswith("SELECT") for statement, _ in calls):
                self._connection.execute("BEGIN IMMEDIATE")
            return [self._connection.execute(*call).fetchall() for call in calls]
