"""What people have decided on one pull request. It is kept in the markers of the App's answers.

So a decision and its answer are one write: neither a crash nor an emptied store can part them.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from bot.github.facts import OwnComment
from bot.github.markers import Marker
from rules_store.ignores import Ignore

_MARKER = Marker("superpattern-answer", version=1)


@dataclass(frozen=True)
class FollowUp:
    requested_by: str
    ids: tuple[str, ...]  # empty means every fix


@dataclass(frozen=True)
class Decisions:
    is_paused: bool = False
    was_review_asked: bool = False  # then it is reviewed although the settings would skip it
    ignores: tuple[Ignore, ...] = ()
    follow_up: FollowUp | None = None

    @property
    def fit_in_a_marker(self) -> bool:
        room_for_the_rest = "".join(map(chr, range(0x100, 0x400)))
        return bool(Receipt(room_for_the_rest, 1, self).marker())


@dataclass(frozen=True)
class Receipt:
    """Names what an answer answers, and carries the decisions as they stood after it."""

    cause: str
    serial: int = 0  # the highest has the decisions in force; a refusal's is 0
    decisions: Decisions = Decisions()
    asked: tuple[str, int] = ("", 0)  # the time and id of the comment that it answers
    topics: tuple[str, ...] = ()  # what that comment's commands switched on or off

    def marker(self) -> str:
        return _MARKER.holding(asdict(self))

    @classmethod
    def read(cls, body: str) -> Receipt | None:
        if (fields := _MARKER.read(body)) is None:
            return None
        decided, wish = fields["decisions"], fields["decisions"]["follow_up"]
        decided["ignores"] = tuple(Ignore(**each) for each in decided["ignores"])
        decided["follow_up"] = wish and FollowUp(wish["requested_by"], tuple(wish["ids"]))
        asked, topics = tuple(fields["asked"]), tuple(fields["topics"])
        return cls(fields["cause"], fields["serial"], Decisions(**decided), asked, topics)


class Receipts:
    def __init__(self, comments: Iterable[OwnComment]) -> None:
        self._all = [receipt for each in comments if (receipt := Receipt.read(each.body))]
        self.latest = max(self._all, key=lambda each: each.serial, default=Receipt(""))

    def has_answered(self, cause: str) -> bool:
        return any(receipt.cause == cause for receipt in self._all)

    def was_decided_after(self, topic: str, asked: tuple[str, int]) -> bool:
        return any(topic in receipt.topics and receipt.asked > asked for receipt in self._all)
