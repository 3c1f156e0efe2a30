"""The hidden marker that ends each review: which commits it is about, and what it reported.

It lives on GitHub, written in the same call as the review, so neither a crash nor an emptied
store can make the App repeat itself.
"""

from __future__ import annotations

import base64
import binascii
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from bot.engine.results import Finding
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
MOST_MARKER_BYTES = 15_000  # about a thousand places
_MOST_UNPACKED_BYTES = 1_000_000

# Only at the very end: quoted code further up may hold a look-alike.
_MARKER = re.compile(r"<!-- superpattern:([A-Za-z0-9+/=]+) -->\s*\Z")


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
        text = stamped({**vars(self), "places": rows}, FORMAT_VERSION).encode()
        marker = f"<!-- superpattern:{base64.b64encode(zlib.compress(text)).decode()} -->"
        if len(marker) <= MOST_MARKER_BYTES and len(text) <= _MOST_UNPACKED_BYTES:
            return marker
        return replace(self, places=self.places[: len(rows) // 2], complete=False).marker()

    @classmethod
    def read(cls, body: str) -> Ledger | None:
        """None if the body has no marker, or one that an edit by hand has damaged."""
        if not (match := _MARKER.search(body)):
            return None
        try:
            text = zlib.decompressobj().decompress(base64.b64decode(match[1]), _MOST_UNPACKED_BYTES)
            fields = unstamped(text.decode(), FORMAT_VERSION, "a review's marker")
        except (binascii.Error, zlib.error, UnicodeDecodeError, json.JSONDecodeError):
            return None
        return cls(**{**fields, "places": [ReportedPlace(*row) for row in fields["places"]]})
