"""Webhook deliveries that were accepted and are not yet dealt with."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Literal

from rules_store.storage import Storage, StorageError
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 2
# About 5 MB. A store that the inbox had filled would have no room to work it off.
MOST_WAITING = 20_000

# A quick job needs no clone; one in the background may take minutes. None waits for another pace.
Pace = Literal["quick", "main", "background"]
PACES: tuple[Pace, ...] = ("quick", "main", "background")


@dataclass(frozen=True)
class Request:
    """What someone asked for, kept as it was sent: a later edit of the comment is no command."""

    id: str  # the same when the event is delivered again
    sender: str
    source: Literal["conversation", "thread", "check"]
    text: str  # only the lines that may be commands
    comment_id: int = 0
    thread_id: int = 0  # the id of the thread's first comment
    commit: str = ""  # of a re-run check suite, which names no pull request
    asked_at: str = ""  # when the comment was made, in ISO form


@dataclass(frozen=True)
class Delivery:
    """An event is a hint: its job reads the facts from GitHub."""

    guid: str
    job: str
    installation_id: int
    repository_id: int  # 0 for a job about each of the installation's
    pull_number: int  # 0 for a job about the repository as a whole
    received: float  # seconds since the epoch
    request: Request | None = None
    pace: Pace = "main"
    due: float = 0.0  # after a failure, when to try again
    attempts: int = 0
    setbacks: int = 0  # attempts that failed through no fault of the job, and are not counted above
    failure: str = ""  # why it was given up; what is left is to say so
    commit: str = ""  # of a merge queue
    announced: str = ""  # a digest of the pull request as the event showed it
    announced_at: float = 0.0
    is_replayed: bool = False  # it comes from GitHub's log, and may have run before

    def next_round(self) -> Delivery:
        """The same job once more, as another delivery."""
        first, _, round = self.guid.rpartition("+")
        guid = f"{first}+{int(round) + 1}" if first and round.isdecimal() else f"{self.guid}+1"
        return replace(self, guid=guid, attempts=0, setbacks=0)


class Inbox:
    """Each pace is kept apart, so that looking for one job does not read another's backlog."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._counted_at = dict.fromkeys(PACES, 0)
        self._count = dict.fromkeys(PACES, 0)

    async def accept(self, delivery: Delivery) -> bool:
        """False if the same delivery is already waiting; that one is left as it is."""
        await self._require_room(delivery.pace)
        collection = _collection(delivery.pace)
        return await self._storage.add(collection, delivery.guid, _text(delivery))

    async def update(self, old: Delivery, new: Delivery) -> bool:
        """False, with nothing changed, if the inbox no longer holds `old`."""
        collection = _collection(old.pace)
        text = await self._storage.get(collection, old.guid)
        if text is None or _delivery(text) != old:
            return False
        return await self._storage.swap(collection, old.guid, text, _text(new))

    async def finish(self, delivery: Delivery) -> None:
        await self._storage.delete(_collection(delivery.pace), delivery.guid)

    async def waiting(self, pace: Pace) -> list[Delivery]:
        """Oldest first."""
        texts = await self._storage.items(_collection(pace))
        return sorted(map(_delivery, texts.values()), key=lambda each: (each.received, each.guid))

    async def all_waiting(self) -> list[Delivery]:
        # In this order, a job that a quick one hands on meanwhile is not overlooked.
        return [each for pace in PACES for each in await self.waiting(pace)]

    async def prove_writable(self) -> None:
        """Raises StorageError if a delivery would be refused now."""
        await self._require_room("main")
        await self._storage.put("probe", "probe", stamped({}, FORMAT_VERSION))

    async def _require_room(self, pace: Pace) -> None:
        """Counts once a second, to save a round trip on most webhooks."""
        if self._counted_at[pace] != (second := int(time.time())):
            self._counted_at[pace] = second
            self._count[pace] = await self._storage.count(_collection(pace))
        if self._count[pace] >= MOST_WAITING:
            raise StorageError(f"the inbox is full: {MOST_WAITING:,} jobs are waiting")


def longest_wait(waiting: Iterable[Delivery], now: float) -> float:
    """In seconds. Work in the background may rightly wait for hours, and does not count."""
    return now - min((each.received for each in waiting if each.pace != "background"), default=now)


def _collection(pace: Pace) -> str:
    return "inbox" if pace == "main" else f"inbox:{pace}"


def _text(delivery: Delivery) -> str:
    return stamped(asdict(delivery), FORMAT_VERSION)


@lru_cache(maxsize=4096)  # a worker reads the same backlog before each job
def _delivery(text: str) -> Delivery:
    fields = unstamped(text, FORMAT_VERSION, "a delivery in the inbox")
    request = fields.pop("request")
    return Delivery(**fields, request=request and Request(**request))
