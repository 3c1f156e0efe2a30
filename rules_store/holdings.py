"""Which installation has data about which repository, so that all of it can be found again."""

from __future__ import annotations

from typing import NamedTuple

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
_COLLECTION = "holdings"
_PRECISION_SECONDS = 3600  # spares most jobs a write


class Holding(NamedTuple):
    """Ids outlast a rename. After a transfer the installation differs, and so does every key."""

    repository_id: int
    installation_id: int

    @property
    def name(self) -> str:
        return f"{self.repository_id}-{self.installation_id}"

    @property
    def key(self) -> str:
        return f"github:{self.name}"


class HoldingStore:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def confirm(self, holding: Holding, now: float) -> None:
        if now - (await self.confirmed_at(holding) or 0) > _PRECISION_SECONDS:
            text = stamped({"confirmed_at": now}, FORMAT_VERSION)
            await self._storage.put(_COLLECTION, holding.name, text)

    async def confirmed_at(self, holding: Holding) -> float | None:
        text = await self._storage.get(_COLLECTION, holding.name)
        return None if text is None else _time_in(text)

    async def release(self, holding: Holding) -> None:
        await self._storage.delete(_COLLECTION, holding.name)

    async def all(self) -> dict[Holding, float]:
        """With the time at which GitHub last confirmed each."""
        texts = await self._storage.items(_COLLECTION)
        return {Holding(*map(int, name.split("-"))): _time_in(text) for name, text in texts.items()}


def _time_in(text: str) -> float:
    return float(unstamped(text, FORMAT_VERSION, "a holding")["confirmed_at"])
