"""How far GitHub's log of deliveries has been read into this store."""

from __future__ import annotations

import uuid
from dataclasses import asdict, dataclass, field

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
_MARK, _KEY, _RECOVERED = "catch-up", "mark", "recovered"


@dataclass(frozen=True)
class Mark:
    checked_at: float = 0.0  # by this service's clock; 0 until the log has been read once
    newest_delivery_at: float = 0.0  # by GitHub's
    # New whenever the store is, so that what was noted for an emptied store does not count.
    store_id: str = field(default_factory=lambda: uuid.uuid4().hex)


class CatchUpStore:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def mark(self) -> Mark:
        """A new or emptied store gets its first one here."""
        while (text := await self._storage.get(_MARK, _KEY)) is None:
            await self._storage.add(_MARK, _KEY, _text(Mark()))
        return Mark(**unstamped(text, FORMAT_VERSION, "the catch-up mark"))

    async def advance(self, old: Mark, new: Mark) -> None:
        """Does nothing if the store was emptied meanwhile, which calls for a new start."""
        await self._storage.swap(_MARK, _KEY, _text(old), _text(new))

    async def recovered_since(self, moment: float, mark: Mark) -> set[str]:
        """The GUIDs that were already fetched from the log. Older ones are dropped."""
        guids = set()
        for guid, text in (await self._storage.items(_RECOVERED)).items():
            note = unstamped(text, FORMAT_VERSION, "a recovered delivery")
            if note["at"] >= moment and note["store_id"] == mark.store_id:
                guids.add(guid)
            else:
                await self._storage.delete(_RECOVERED, guid)
        return guids

    async def note_recovered(self, guid: str, delivered_at: float, mark: Mark) -> None:
        note = {"at": delivered_at, "store_id": mark.store_id}
        await self._storage.put(_RECOVERED, guid, stamped(note, FORMAT_VERSION))


def _text(mark: Mark) -> str:
    return stamped(asdict(mark), FORMAT_VERSION)
