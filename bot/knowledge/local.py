"""What the command line has stored for one clone: in SQLite, or in Redis if REDIS_URL is set."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pygit2

from bot.engine.model.snapshot import Comparison
from bot.errors import UserError
from bot.git.history import Ancestry
from bot.knowledge.recall import applicable, words_changed_in
from rules_store.record import NewerFormatError, PatternRecord
from rules_store.storage import Storage, StorageError, default_data_dir, open_storage

if TYPE_CHECKING:
    from rules_store.memory import Learnt
    from rules_store.patterns import PatternStore

_Result = TypeVar("_Result")


class CloneStore:
    """Nothing is written inside the clone, and its linked work trees share the store."""

    def __init__(self, repository: pygit2.Repository) -> None:
        self._repository = repository
        digest = hashlib.sha256(os.fsencode(_common_directory(repository))).hexdigest()
        self.key = f"clone-{digest[:16]}"
        data_dir = os.environ.get("SUPERPATTERN_DATA_DIR") or default_data_dir()
        self._folder = Path(data_dir, "stores", self.key)

    def applicable_to(
        self, base: pygit2.Commit, comparison: Comparison | None = None
    ) -> Iterable[PatternRecord]:
        """The records that hold at `base`, each with its citation. Read when first iterated.

        With a comparison, only those whose words are in the files that it changes; without
        one, only those that need no edit beside them.
        """

        def read() -> list[PatternRecord]:
            if not self._folder.is_dir():
                return []
            could_occur = words_changed_in(comparison).issuperset if comparison else None
            records = self.run(lambda storage: self._patterns(storage).all(could_occur))
            if comparison is None:
                records = [record for record in records if not record.needs_context]
            return applicable(records, Ancestry(self._repository, base).includes, base.commit_time)

        return _Lazy(read)

    def all(self) -> list[PatternRecord]:
        """Those that mean something by themselves, retired ones included."""
        # The folder is made by the first write, on Redis too, so most reviews open no store.
        if not self._folder.is_dir():
            return []
        records = self.run(lambda storage: self._patterns(storage).all())
        return [record for record in records if not record.needs_context]

    def learn(self, records: Iterable[PatternRecord]) -> Learnt:
        return self.run(lambda storage: self._patterns(storage).learn(records))

    def remove(self, pattern_id: str) -> bool:
        if not self._folder.is_dir():
            return False
        return self.run(lambda storage: self._patterns(storage).remove(pattern_id))

    def run(self, work: Callable[[Storage], Awaitable[_Result]]) -> _Result:
        """Opens the storage for one piece of work."""
        import asyncio  # slow to load

        async def with_storage() -> _Result:
            async with open_storage(os.environ.get("REDIS_URL"), self._folder) as storage:
                return await work(storage)

        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return asyncio.run(with_storage())
        except (OSError, StorageError, NewerFormatError) as error:
            raise UserError(f"cannot use the store of known patterns: {error}") from error

    def _patterns(self, storage: Storage) -> PatternStore:
        from rules_store.patterns import PatternStore

        return PatternStore(storage, self.key)


class _Lazy:
    def __init__(self, read: Callable[[], list[PatternRecord]]) -> None:
        self._read = cache(read)

    def __iter__(self) -> Iterator[PatternRecord]:
        yield from self._read()


def _common_directory(repository: pygit2.Repository) -> Path:
    own = Path(repository.path)
    pointer = own / "commondir"
    return (own / pointer.read_text().strip() if pointer.is_file() else own).resolve()
