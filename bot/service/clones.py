"""The cache of bare clones on disk, bounded in size."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import filelock

MOST_PACKS = 50  # each fetch adds one, and libgit2 cannot repack: past this, it starts afresh
_LOCK_POLL_SECONDS = 0.05


class CloneCache:
    """Several processes may share the folder. Losing any of it costs only a fetch."""

    def __init__(self, folder: Path, megabytes: int) -> None:
        self._folder = folder
        self._most_bytes = megabytes * 2**20

    @asynccontextmanager
    async def using(self, name: str) -> AsyncIterator[Path]:
        """The same path every time, for one job at a time. It may not hold a repository yet."""
        home = self._folder / name
        while True:
            with _locked(home) as is_ours:
                if is_ours:
                    home.mkdir(mode=0o700, parents=True, exist_ok=True)
                    clone = home / "clone.git"
                    await asyncio.to_thread(_clear_if_unfit, clone)
                    yield clone
                    break
            await asyncio.sleep(_LOCK_POLL_SECONDS)

    @contextmanager
    def fetching_into(self, clone: Path) -> Iterator[None]:
        """A fetch that does not end well may leave lock files and half a pack."""
        _unfit_sign(clone).touch()
        try:
            yield
        except Exception:
            _clear_if_unfit(clone)  # after a kill, the next job does
            raise
        _unfit_sign(clone).unlink()

    def names(self) -> set[str]:
        return {home.name for home in self._folder.glob("*")}

    async def forget(self, name: str) -> None:
        async with self.using(name) as clone:
            await asyncio.to_thread(shutil.rmtree, clone.parent)

    def trim(self) -> None:
        """Removes the clones that were used longest ago, until the rest fit."""
        homes = []
        for home in self._folder.iterdir():
            with suppress(FileNotFoundError):  # another process removed it meanwhile
                homes.append((home.stat().st_mtime, _bytes_in(home), home))
        total = sum(size for _, size, _ in homes)
        for _, size, home in sorted(homes):
            if total <= self._most_bytes:
                break
            with _locked(home) as is_ours:
                if is_ours and home.exists():
                    shutil.rmtree(home)
                    total -= size


@contextmanager
def _locked(home: Path) -> Iterator[bool]:
    """False if the folder is in use. The system frees a dead process's lock."""
    # Outside the cache, since a lock must outlast the removal of what it guards.
    lock = filelock.FileLock(Path(f"{home.parent}.locks", home.name), blocking=False)
    with suppress(filelock.Timeout):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _unfit_sign(clone: Path) -> Path:
    return clone.with_name("unfit")


def _clear_if_unfit(clone: Path) -> None:
    os.utime(clone.parent)  # says when it was last used
    if len(list(clone.glob("objects/pack/*.pack"))) > MOST_PACKS:
        _unfit_sign(clone).touch()
    if _unfit_sign(clone).exists():
        with suppress(FileNotFoundError):
            shutil.rmtree(clone)
        _unfit_sign(clone).unlink()


def _bytes_in(folder: Path) -> int:
    files = (path.stat() for path in folder.rglob("*"))
    return sum(each.st_blocks * 512 if os.name == "posix" else each.st_size for each in files)
