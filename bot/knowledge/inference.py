"""Makes patterns of before/after snippets, as a review makes them of a pull request's edits."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from bot.engine.diff.differ import diff_files
from bot.engine.diff.edits import Edit
from bot.engine.patterns.grouping import is_learnable, repeated_patterns, single_patterns
from bot.engine.patterns.records import record_of
from bot.engine.syntax.nodes import Source
from rules_store.record import PatternRecord


def edits_between(before: Source, after: Source) -> list[Edit]:
    return [edit for edit in diff_files(before, after).edits if is_learnable(edit)]


def records_explaining(wanted: Collection[Edit], edits: Sequence[Edit]) -> Iterator[PatternRecord]:
    """The patterns that make every one of the wanted smallest edits, the most general first."""
    singles = (p for edit in sorted(edits, key=lambda e: e.size) for p in single_patterns(edit))
    for pattern in (*repeated_patterns(edits), *singles):
        if pattern.parts.issuperset(wanted) and (record := record_of(pattern, ())):
            yield record
