"""The shipped migrations. They are written in the pattern files beside this one.

`index.json` is made from those, without the examples, so that a review loads no YAML.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rules_store.record import CATALOG_ORIGIN, PatternRecord

INDEX = Path(__file__).with_name("index.json")
INDEXED_FIELDS = ("id", "language", "before", "after", "imports", "words", "reason")


def shipped_patterns() -> Iterator[PatternRecord]:
    """Lazy, so that a review with no edits reads nothing."""
    yield from _records()


@cache
def _records() -> list[PatternRecord]:
    rows = json.loads(INDEX.read_bytes())
    return [
        PatternRecord(**row | {"words": tuple(row["words"])}, origin=CATALOG_ORIGIN) for row in rows
    ]
