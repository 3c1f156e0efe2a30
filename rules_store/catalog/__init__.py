"""The shipped migrations, as YAML files beside this one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rules_store.record import Example, PatternRecord

ORIGIN = "a known library migration"


def shipped_patterns() -> Iterator[PatternRecord]:
    """Lazy, so that a review with no edits never loads YAML."""
    yield from _records()


@cache
def _records() -> list[PatternRecord]:
    import yaml

    return [
        PatternRecord(
            id=entry["id"],
            language=entry["language"],
            before=entry["before"],
            after=entry["after"],
            imports=entry.get("imports", ""),
            words=tuple(entry["words"]),
            reason=entry["reason"],
            origin=ORIGIN,
            examples=tuple(Example(**each) for each in entry["examples"]),
            counter_examples=tuple(entry["counter_examples"]),
        )
        for file in sorted(Path(__file__).parent.glob("*.yml"))
        for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader)
    ]
