"""Calls that arrive while one is under way go out together, and share its wait."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

Call = TypeVar("Call")


class Batcher(Generic[Call]):
    """`run` gives a result or an exception for each call; if it raises, they all fail."""

    def __init__(self, run: Callable[[list[Call]], Awaitable[Sequence[Any]]]) -> None:
        self._run = run
        self._pending: list[tuple[Call, asyncio.Future[Any]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def send(self, call: Call) -> Any:
        answer = asyncio.get_running_loop().create_future()
        self._pending.append((call, answer))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await answer

    async def finish(self) -> None:
        if self._draining:
            await self._draining

    async def _drain(self) -> None:
        while batch := [each for each in self._pending if not each[1].cancelled()]:
            self._pending = []
            try:
                results = await self._run([call for call, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, answer), result in zip(batch, results, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)
