"""How far GitHub's log of deliveries has been read. A store without this mark is a new one."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
_MARK, _KEY, _RECOVERED = "catch-up", "mark", "recovered"


@dataclass(frozen=True)
class Mark:
    checked_at: float  # by this service's clock
    newest_delivery_at: float  # by GitHub's


class CatchUpStore:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def mark(self) -> Mark | None:
        text = await self._storage.get(_MARK, _KEY)
        return (
            None if text is None else Mark(**unstamped(text, FORMAT_VERSION, "the catch-up mark"))
        )

    async def set_mark(self, mark: Mark) -> None:
        await self._storage.put(_MARK, _KEY, stamped(asdict(mark), FORMAT_VERSION))

    async def recovered_since(self, moment: float) -> set[str]:
        """The GUIDs that were already fetched from the log. Older ones are dropped."""
        guids = set()
        for guid, text in (await self._storage.items(_RECOVERED)).items():
            if unstamped(text, FORMAT_VERSION, "a recovered delivery")["at"] >= moment:
                guids.add(guid)
            else:
                await self._storage.delete(_RECOVERED, guid)
        return guids

    async def note_recovered(self, guid: str, delivered_at: float) -> None:
        await self._storage.put(_RECOVERED, guid, stamped({"at": delivered_at}, FORMAT_VERSION))
