"""The hidden marker that ends each review: which commits it is about, and what it reported.

The store has it too. This copy is written in the same call as the review, so neither a crash nor
an emptied store can make the App repeat itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from bot.engine.model.results import Finding
from bot.github.markers import Marker

_MARKER = Marker("superpattern", version=1)  # has room for about a thousand places


@dataclass(frozen=True)
class ReportedPlace:
    finding_id: str
    pattern_id: str
    path: str
    unit: str

    @classmethod
    def of(cls, finding: Finding) -> ReportedPlace:
        return cls(finding.id, finding.pattern_id, finding.place.path, finding.place.unit)


@dataclass(frozen=True)
class Ledger:
    kind: Literal["summary", "addition"]
    merge_base: str
    head: str
    places: Sequence[ReportedPlace]
    complete: bool = True  # False once places were left out for lack of room

    def marker(self) -> str:
        rows = [astuple(place) for place in self.places]
        return (
            _MARKER.holding({**vars(self), "places": rows})
            or replace(self, places=self.places[: len(rows) // 2], complete=False).marker()
        )

    @classmethod
    def read(cls, body: str) -> Ledger | None:
        if (fields := _MARKER.read(body)) is None:
            return None
        return cls(**{**fields, "places": [ReportedPlace(*row) for row in fields["places"]]})
