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

_WATCH_SECONDS = 0.02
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

    def __init__(
        self,
        bounds: Bounds,
        make_room: Callable[[Child], bool] = lambda _: True,
        *,
        is_background: bool = False,
    ) -> None:
        """`make_room` is called while it works. If that fails, one in the background stops."""
        self.is_working = False
        self._bounds = bounds
        self._make_room = make_room
        self._is_background = is_background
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
        self.is_working = True
        try:
            if not (self._pool and self._process):
                self._pool = _new_pool(self._is_background)
                # The first child waits for the fork server to load, and the event loop must not.
                started = await asyncio.to_thread(self._pool.submit, os.getpid)
                self._process = psutil.Process(await asyncio.wrap_future(started))
            self._make_room(self)
            result = asyncio.wrap_future(self._pool.submit(in_child.call, function))
            try:
                await self._watch(result, self._process)
            finally:
                result.cancel()
            return result.result()
        except BaseException:
            self.close()
            raise
        finally:
            self.is_working = False

    async def _watch(self, result: asyncio.Future[Result], process: psutil.Process) -> None:
        seconds, megabytes = self._bounds.seconds, self._bounds.megabytes
        deadline = time.monotonic() + seconds
        while not (await asyncio.wait([result], timeout=_WATCH_SECONDS))[0]:
            if time.monotonic() > deadline:
                raise LimitExceeded(f"it takes over {seconds} seconds")
            if process.memory_info().rss > megabytes * 2**20:
                raise _OutOfMemory(f"it needs over {megabytes} MB of memory")
            if not self._make_room(self) and self._is_background:
                raise GaveWay


class _OutOfMemory(LimitExceeded):
    pass


def _new_pool(is_background: bool) -> ProcessPoolExecutor:
    context: multiprocessing.context.BaseContext
    if "forkserver" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
    else:  # on Windows, where only the demo runs
        context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, initializer=partial(in_child.prepare, is_background))
