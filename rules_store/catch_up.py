"""How far GitHub's log of deliveries has been read into this store."""

from __future__ import annotations

import time
import uuid
from dataclasses import asdict, dataclass, field, replace

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 2
_MARK, _KEY, _RECOVERED = "catch-up", "mark", "recovered"


@dataclass(frozen=True)
class Mark:
    checked_at: float = 0.0  # by this service's clock; 0 until the log has been read once
    newest_delivery_at: float = 0.0  # by GitHub's
    # New whenever the store is, so that what was noted for an emptied store does not count.
    store_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    incarnation: str = ""  # of the store, when this mark was begun
    lost_at: float = 0.0  # when it was found that writes may have been lost


class CatchUpStore:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def mark(self) -> Mark:
        """A store that is new or emptied, or may have gone back in time, gets a new one here."""
        while True:
            text, incarnation = (
                await self._storage.get(_MARK, _KEY),
                await self._storage.incarnation(),
            )
            fresh = Mark(incarnation=incarnation, lost_at=time.time())
            if text is None:
                await self._storage.add(_MARK, _KEY, _text(fresh))
            elif (mark := _mark(text)).incarnation == incarnation:
                return mark
            else:  # what came before its last look at the log is still there
                fresh = replace(fresh, newest_delivery_at=mark.newest_delivery_at)
                await self._storage.swap(_MARK, _KEY, text, _text(fresh))

    async def advance(self, old: Mark, new: Mark) -> None:
        """Does nothing if the store was emptied meanwhile, which calls for a new start."""
        text = await self._storage.get(_MARK, _KEY)
        if text and _mark(text) == old:
            await self._storage.swap(_MARK, _KEY, text, _text(new))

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


def _mark(text: str) -> Mark:
    return Mark(**unstamped(text, FORMAT_VERSION, "the catch-up mark"))
