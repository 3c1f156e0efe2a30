"""Where jobs touch a repository's code: its cached clone, and a child that stays warm for it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.git.fetch import FetchRefused, fetch_commits, has_fetched
from bot.github.api import token_waits
from bot.service.child_memory import ChildMemory
from bot.service.children import Bounds, Child
from bot.service.clones import CloneCache
from bot.service.settings import Settings
from rules_store.holdings import Holding

_HISTORY = "-history"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Clone:
    path: Path
    _child: Child
    _workspace: Workspace
    _is_background: bool = False

    async def run(
        self,
        function: Callable[Concatenate[Path, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """In this repository's child, with the clone's path as the first argument."""
        return await self._child.run(partial(function, self.path, *args, **kwargs))

    def free_memory(self) -> None:
        """The next call gets a new child."""
        self._child.close()

    async def fetch(self, url: str, token: str, commits: Sequence[str], depth: int = 1) -> None:
        """In a child of its own, so that the one that parses code never has a token."""
        if missing := [each for each in commits if not has_fetched(self.path, each)]:
            fetch = partial(fetch_commits, self.path, url, token, missing, depth=depth)
            for wait in token_waits():
                with suppress(FetchRefused):
                    await self._workspace.fetch(self.path, fetch, self._is_background)
                    return
                await asyncio.sleep(wait)
            await self._workspace.fetch(self.path, fetch, self._is_background)


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bounds = Bounds(settings.superpattern_review_seconds, settings.superpattern_review_mb)
        self._cache = CloneCache(
            settings.superpattern_data_dir / "clones", settings.superpattern_cache_mb
        )
        self._memory = ChildMemory(settings.superpattern_jobs * self._bounds.megabytes)
        self._idle: dict[str, Child] = {}  # by repository, the one used longest ago first
        self._busy: set[Child] = set()  # those that jobs hold

    @asynccontextmanager
    async def clone_of(self, holding: Holding) -> AsyncIterator[Clone]:
        """A child only ever serves one repository, so none sees another's code."""
        async with self._cache.using(holding.name) as path:
            child = self._idle.pop(holding.name, None) or self._new_child()
            self._busy.add(child)
            if self._idle and len(self._idle) + len(self._busy) > self._settings.superpattern_jobs:
                self._idle.pop(next(iter(self._idle))).close()
            try:
                yield Clone(path, child, self)
            finally:
                self._busy.remove(child)
                self._idle[holding.name] = child

    @asynccontextmanager
    async def history_of(self, holding: Holding) -> AsyncIterator[Clone]:
        """A clone and a child apart from those of reviews, which so never wait for them."""
        async with self._cache.using(holding.name + _HISTORY) as path:
            with closing(self._new_child(is_background=True)) as child:
                yield Clone(path, child, self, _is_background=True)

    async def fetch(self, path: Path, fetch: Callable[[int], None], is_background: bool) -> None:
        child = self._new_child(is_background)
        try:
            with self._cache.fetching_into(path), closing(child):
                await child.run(partial(fetch, self._settings.superpattern_fetch_mb))
        finally:
            await asyncio.to_thread(self._cache.trim)

    def cloned(self) -> set[str]:
        """The names of the holdings."""
        return {name.removesuffix(_HISTORY) for name in self._cache.names()}

    async def forget(self, holding_name: str) -> None:
        await self._cache.forget(holding_name)
        if child := self._idle.pop(holding_name, None):
            child.close()
        await self._cache.forget(holding_name + _HISTORY)

    async def forget_history(self, holding: Holding) -> None:
        await self._cache.forget(holding.name + _HISTORY)

    def close(self) -> None:
        for child in self._idle.values():
            child.close()

    def _new_child(self, is_background: bool = False) -> Child:
        return Child(self._bounds, self._memory.make_room, is_background=is_background)
