"""What the App has decided and written on one pull request. Pure: the store keeps it as data.

GitHub's lists can be seconds old, and its texts can be edited or deleted. So this is the record,
and the markers only bring back what the store lacks.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bot.github.decisions import Decisions, Receipt, decisions_in
from bot.github.facts import PostedCheck, PostedReview
from bot.github.ledger import Ledger

_CHECKS_KEPT = 20


class KeptReview(NamedTuple):
    """Without its text, which quotes code."""

    id: int
    html_url: str
    node_id: str
    marker: str
    digest: str


class FixAttempt(NamedTuple):
    request_id: str
    parent: str
    commit: str
    has_landed: bool = False


@dataclass(frozen=True)
class PullRecord:
    serial: int = 0  # of the latest answer
    decisions: Decisions = field(default_factory=Decisions)
    decided_at: Mapping[str, tuple[str, int]] = field(default_factory=dict)  # by topic
    answered: tuple[str, ...] = ()  # causes
    reviews: tuple[KeptReview, ...] = ()
    checks: tuple[PostedCheck, ...] = ()
    last_fix: FixAttempt | None = None
    unsure_since: float = 0.0  # a write was sent then, and may or may not have taken effect
    store_id: str = ""  # as it was when the markers were last read
    closed_at: float = 0.0

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> PullRecord:
        rebuilt = {
            "decisions": Decisions.from_data(data["decisions"]),
            "decided_at": {topic: tuple(asked) for topic, asked in data["decided_at"].items()},
            "answered": tuple(data["answered"]),
            "reviews": tuple(KeptReview(*each) for each in data["reviews"]),
            "checks": tuple(PostedCheck(*each) for each in data["checks"]),
            "last_fix": data["last_fix"] and FixAttempt(*data["last_fix"]),
        }
        return cls(**{**data, **rebuilt})

    def recovered(
        self, receipts: Sequence[Receipt], listed: Iterable[PostedReview], store_id: str
    ) -> PullRecord:
        """With what the markers add. After a loss in the store, a review's own is the newer."""
        record = self._with_topics(receipts)
        if receipts and receipts[-1].serial > self.serial:
            record = replace(record, serial=receipts[-1].serial, decisions=decisions_in(receipts))
        trusted = {each.id for each in self.reviews if store_id == self.store_id}
        for review in listed:
            record = record if review.id in trusted else record.with_review(review)
        return replace(record, store_id=store_id)

    def with_answer(self, receipt: Receipt) -> PullRecord:
        record = replace(self._with_topics([receipt]), answered=(*self.answered, receipt.cause))
        if receipt.serial <= self.serial:
            return record
        return replace(record, serial=receipt.serial, decisions=receipt.decisions)

    def with_review(self, review: PostedReview) -> PullRecord:
        if (ledger := Ledger.read(review.body)) is None:
            return self
        marker, digest = ledger.marker(), _digest(review.body)
        kept = KeptReview(review.id, review.html_url, review.node_id, marker, digest)
        others = (each for each in self.reviews if each.id != review.id)
        return replace(self, reviews=tuple(sorted((*others, kept))))

    def with_check(self, check: PostedCheck) -> PullRecord:
        return replace(self, checks=(*self.checks, check)[-_CHECKS_KEPT:])

    def reviews_given(self, listed: Iterable[PostedReview]) -> tuple[PostedReview, ...]:
        """One that GitHub does not show as it was written has only its marker for a body."""
        bodies = {_digest(each.body): each.body for each in listed}
        return tuple(
            PostedReview(each.id, each.html_url, bodies.get(each.digest, each.marker), each.node_id)
            for each in self.reviews
        )

    def was_decided_after(self, topic: str, asked: tuple[str, int]) -> bool:
        return self.decided_at.get(topic, asked) > asked

    def _with_topics(self, receipts: Iterable[Receipt]) -> PullRecord:
        decided_at = dict(self.decided_at)
        for each in receipts:
            decided_at |= {t: max(each.asked, decided_at.get(t, each.asked)) for t in each.topics}
        return replace(self, decided_at=decided_at)


def _digest(body: str) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest()[:16]
