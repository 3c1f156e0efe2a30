"""Where jobs touch a repository's code: its cached clone, and a child that stays warm for it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.git.fetch import fetch_commits, has_fetched
from bot.service.children import Bounds, Child
from bot.service.clones import CloneCache
from bot.service.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Clone:
    path: Path
    _child: Child
    _workspace: Workspace

    async def run(
        self,
        function: Callable[Concatenate[Path, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """In this repository's child, with the clone's path as the first argument."""
        return await self._child.run(partial(function, self.path, *args, **kwargs))

    async def fetch(self, url: str, token: str, commits: Sequence[str]) -> None:
        """In a child of its own, so that the one that parses code never has a token."""
        if missing := [each for each in commits if not has_fetched(self.path, each)]:
            await self._workspace.fetch(self.path, url, token, missing)


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bounds = Bounds(settings.superpattern_review_seconds, settings.superpattern_review_mb)
        self._cache = CloneCache(
            settings.superpattern_data_dir / "clones", settings.superpattern_cache_mb
        )
        self._idle: dict[int, Child] = {}  # by repository, the one used longest ago first
        self._busy = 0

    @asynccontextmanager
    async def clone_of(self, repository_id: int) -> AsyncIterator[Clone]:
        """A child only ever serves one repository, so none sees another's code."""
        async with self._cache.using(repository_id) as path:
            child = self._idle.pop(repository_id, None) or Child(self._bounds)
            self._busy += 1
            if self._idle and len(self._idle) + self._busy > self._settings.superpattern_jobs:
                self._idle.pop(next(iter(self._idle))).close()
            try:
                yield Clone(path, child, self)
            finally:
                self._busy -= 1
                self._idle[repository_id] = child

    async def fetch(self, path: Path, url: str, token: str, commits: Sequence[str]) -> None:
        megabytes = self._settings.superpattern_fetch_mb
        try:
            with self._cache.fetching_into(path), closing(Child(self._bounds)) as child:
                await child.run(partial(fetch_commits, path, url, token, commits, megabytes))
        finally:
            await asyncio.to_thread(self._cache.trim)

    async def forget(self, repository_id: int) -> None:
        await self._cache.forget(repository_id)
        if child := self._idle.pop(repository_id, None):
            child.close()

    def close(self) -> None:
        for child in self._idle.values():
            child.close()
