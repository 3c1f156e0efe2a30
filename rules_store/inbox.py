"""Webhook deliveries that were accepted and are not yet dealt with."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Literal

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 2
_COLLECTION = "inbox"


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


@dataclass(frozen=True)
class Delivery:
    """An event is a hint: its job reads the facts from GitHub."""

    guid: str
    job: str
    installation_id: int
    repository_id: int
    pull_number: int
    due: float  # seconds since the epoch
    attempts: int = 0
    lane: str = ""  # a pull request runs one job at a time in each lane
    request: Request | None = None


class Inbox:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def accept(self, delivery: Delivery) -> bool:
        """False if the same delivery is already waiting; that one is left as it is."""
        return await self._storage.add(_COLLECTION, delivery.guid, _text(delivery))

    async def update(self, delivery: Delivery) -> None:
        await self._storage.put(_COLLECTION, delivery.guid, _text(delivery))

    async def get(self, guid: str) -> Delivery | None:
        text = await self._storage.get(_COLLECTION, guid)
        return None if text is None else _delivery(text)

    async def finish(self, delivery: Delivery) -> None:
        await self._storage.delete(_COLLECTION, delivery.guid)

    async def waiting(self) -> list[Delivery]:
        texts = await self._storage.items(_COLLECTION)
        return sorted(map(_delivery, texts.values()), key=lambda delivery: delivery.due)


def _text(delivery: Delivery) -> str:
    return stamped(asdict(delivery), FORMAT_VERSION)


def _delivery(text: str) -> Delivery:
    fields = unstamped(text, FORMAT_VERSION, "a delivery in the inbox")
    request = fields.pop("request", None)
    return Delivery(**fields, request=request and Request(**request))
