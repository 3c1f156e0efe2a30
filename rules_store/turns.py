"""Turns: named leases that keep two processes from doing the same work at once."""

from __future__ import annotations

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from rules_store.storage import Storage, StorageError
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
# A dead holder's last request is over by then: GitHub cuts every request off after 10 s.
LEASE_SECONDS = 30.0
_COLLECTION = "turns"


class TurnLost(Exception):
    """The lease ran out or the store was emptied, so another process may be doing this work."""


class Turn:
    def __init__(self, storage: Storage, name: str) -> None:
        self._storage = storage
        self._name = name
        self._holder = uuid.uuid4().hex
        self._changing = asyncio.Lock()

    async def take(self, seconds: float | None = None) -> bool:
        """False if someone has it. A lease that has run out is cleared by `turns_in_force`."""
        return await self._storage.add(_COLLECTION, self._name, self._lease(seconds))

    async def renew(self) -> None:
        if not await self._change_to(self._lease()):
            raise TurnLost(self._name)

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Renews it meanwhile. After an interruption it is left to run out, as after a crash."""
        renewing = asyncio.create_task(self._renew_until_lost())
        try:
            yield
        finally:
            renewing.cancel()
        await self._change_to(None)

    async def _renew_until_lost(self) -> None:
        with suppress(TurnLost):
            while True:
                await asyncio.sleep(LEASE_SECONDS / 4)
                with suppress(StorageError):
                    await self.renew()

    async def _change_to(self, lease: str | None) -> bool:
        # Read each time: a renewal that timed out may have been stored all the same.
        async with self._changing:
            text = await self._storage.get(_COLLECTION, self._name)
            if text is None or unstamped(text, FORMAT_VERSION, "a turn")["holder"] != self._holder:
                return False
            return await self._storage.swap(_COLLECTION, self._name, text, lease)

    def _lease(self, seconds: float | None = None) -> str:
        until = time.time() + (seconds or LEASE_SECONDS)
        return stamped({"holder": self._holder, "until": until}, FORMAT_VERSION)


async def turns_in_force(storage: Storage) -> set[str]:
    """Their names. Those that have run out are cleared."""
    return {
        name
        for name, text in (await storage.items(_COLLECTION)).items()
        if unstamped(text, FORMAT_VERSION, "a turn")["until"] > time.time()
        or not await storage.swap(_COLLECTION, name, text, None)
    }
