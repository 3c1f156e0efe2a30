"""What people have decided on one pull request, and its copy in the marker of each answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from bot.github.facts import OwnComment
from bot.github.markers import Marker
from rules_store.ignores import Ignore

_MARKER = Marker("superpattern-answer", version=2)


@dataclass(frozen=True)
class FollowUp:
    requested_by: str
    ids: tuple[str, ...]  # empty means every fix


@dataclass(frozen=True)
class Waiver:
    """Lets the check pass on one commit, although that was not reviewed in full."""

    commit: str
    by: str


@dataclass(frozen=True)
class Decisions:
    is_paused: bool = False
    was_review_asked: bool = False  # then it is reviewed although the settings would skip it
    ignores: tuple[Ignore, ...] = ()
    follow_up: FollowUp | None = None
    waiver: Waiver | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Decisions:
        wish, waiver = data["follow_up"], data.get("waiver")
        return cls(
            data["is_paused"],
            data["was_review_asked"],
            tuple(Ignore(**each) for each in data["ignores"]),
            wish and FollowUp(wish["requested_by"], tuple(wish["ids"])),
            waiver and Waiver(**waiver),
        )

    def waived_by(self, commit: str) -> str:
        return self.waiver.by if self.waiver and self.waiver.commit == commit else ""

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
        decisions = Decisions.from_data(fields["decisions"])
        asked, topics = tuple(fields["asked"]), tuple(fields["topics"])
        return cls(fields["cause"], fields["serial"], decisions, asked, topics)


def receipts_in(comments: Iterable[OwnComment]) -> list[Receipt]:
    """Oldest first."""
    in_order = sorted(comments, key=lambda each: each.id)
    receipts = [receipt for each in in_order if (receipt := Receipt.read(each.body))]
    return sorted(receipts, key=lambda each: each.serial)


def ignore_topic(id: str) -> str:
    return f"ignore {id}"


def decisions_in(receipts: Sequence[Receipt]) -> Decisions:
    """The latest one's. In format 1, that can lack an ignore which was confirmed just before."""
    last_word = {topic: each for each in receipts for topic in each.topics}
    confirmed = [
        ignore
        for each in receipts
        for ignore in each.decisions.ignores
        if last_word.get(ignore_topic(ignore.id)) is each
    ]
    latest = receipts[-1].decisions
    by_id = {each.id: each for each in (*confirmed, *latest.ignores)}
    return replace(latest, ignores=tuple(by_id.values()))
