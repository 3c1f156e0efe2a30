"""Child processes for untrusted code and data, each bounded in time and memory.

They come from a fork server: a fresh interpreter that has loaded the engine and has never held a
secret. So a new child costs milliseconds.
"""

from __future__ import annotations

import asyncio
import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import psutil

from bot.service import in_child

_WATCH_SECONDS = 0.05
_PRELOADED = [
    in_child.__name__,
    "bot.service.recalling",
    "bot.git.fetch",
    "bot.git.trees",
    "libcst",
]

Result = TypeVar("Result")


class LimitExceeded(Exception):
    """The message is a clause that names the limit."""


class GaveWay(Exception):
    """Work in the background was stopped, because reviews needed its memory."""


@dataclass(frozen=True)
class Bounds:
    seconds: int
    megabytes: int


class Child:
    """Started by its first call, and kept for later ones with whatever it has cached."""

    def __init__(self, bounds: Bounds, has_room: Callable[[int], bool] | None = None) -> None:
        """With `has_room`, which is asked about its size in bytes, it works in the background."""
        self._bounds = bounds
        self._has_room = has_room
        self._pool: ProcessPoolExecutor | None = None
        self._process: psutil.Process | None = None

    async def run(self, function: Callable[[], Result]) -> Result:
        """A crash or an excess fails this call alone."""
        if self._pool:
            # It may have been killed while idle, or be full of what earlier calls left.
            with suppress(BrokenProcessPool, psutil.NoSuchProcess, _OutOfMemory):
                return await self._run(function)
        return await self._run(function)

    @property
    def size(self) -> int:
        """In bytes."""
        with suppress(psutil.NoSuchProcess):
            return int(self._process.memory_info().rss) if self._process else 0
        return 0

    def close(self) -> None:
        if self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = self._process = None

    async def _run(self, function: Callable[[], Result]) -> Result:
        try:
            if not (self._pool and self._process):
                self._pool = _new_pool(is_background=self._has_room is not None)
                # The first child waits for the fork server to load, and the event loop must not.
                started = await asyncio.to_thread(self._pool.submit, os.getpid)
                self._process = psutil.Process(await asyncio.wrap_future(started))
            result = asyncio.wrap_future(self._pool.submit(in_child.call, function))
            try:
                await self._watch(result, self._process)
            finally:
                result.cancel()
            return result.result()
        except BaseException:
            self.close()
            raise

    async def _watch(self, result: asyncio.Future[Result], process: psutil.Process) -> None:
        seconds, megabytes = self._bounds.seconds, self._bounds.megabytes
        deadline = time.monotonic() + seconds
        while not (await asyncio.wait([result], timeout=_WATCH_SECONDS))[0]:
            if time.monotonic() > deadline:
                raise LimitExceeded(f"it takes over {seconds} seconds")
            if (size := process.memory_info().rss) > megabytes * 2**20:
                raise _OutOfMemory(f"it needs over {megabytes} MB of memory")
            if self._has_room and not self._has_room(size):
                raise GaveWay


class _OutOfMemory(LimitExceeded):
    pass


def _new_pool(is_background: bool) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return ProcessPoolExecutor(1, context, initializer=partial(in_child.prepare, is_background))
