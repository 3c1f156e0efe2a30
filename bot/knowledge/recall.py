"""Which stored records hold for a review, and how each is cited."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.engine.model import limits
from bot.engine.model.snapshot import Comparison
from bot.engine.syntax.nodes import words_in
from bot.languages import all_languages
from rules_store.record import Landing, PatternRecord

# A change that needs context is a piece of work in progress, and no rule for ever.
_CONTEXT_LASTS_SECONDS = 30 * 24 * 60 * 60
_SHORT_ID = 7  # as GitHub shows a commit


def applicable(
    records: Iterable[PatternRecord], is_in_base: Callable[[str], bool], base_time: int
) -> list[PatternRecord]:
    """Each record as the base's own history knows it.

    `is_in_base` is given a commit's id, and `base_time` is the base commit's own.
    """
    found = []
    for record in records:
        since = base_time - _CONTEXT_LASTS_SECONDS if record.needs_context else -math.inf
        landings = tuple(e for e in record.landings if e.time >= since and is_in_base(e.commit))
        if not (landings or record.holds_on_every_branch):
            continue
        reversals = tuple(each for each in record.reversals if is_in_base(each.commit))
        origin = _citation(landings) if landings else record.origin
        elsewhere = {each.commit for each in record.landings} - {each.commit for each in landings}
        instances = tuple(each for each in record.instances if each.commit not in elsewhere)
        here = replace(
            record, landings=landings, reversals=reversals, instances=instances, origin=origin
        )
        if not here.is_retired:
            found.append(here)
    return found


def _citation(landings: Sequence[Landing]) -> str:
    largest = max(landings, key=lambda each: (each.count, each.time))
    where = f"#{largest.pull_number}" if largest.pull_number else largest.commit[:_SHORT_ID]
    others = sum(each.count for each in landings) - largest.count
    elsewhere = f", and {_times(others)} elsewhere" if others else ""
    return f"also made {_times(largest.count)} in {where}{elsewhere}"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


def words_changed_in(comparison: Comparison) -> set[str]:
    """A record that needs another word is neither made nor undone by this comparison."""
    suffixes = tuple(suffix for language in all_languages() for suffix in language.suffixes)
    contents = (
        snapshot.read(path)
        for change in comparison.changes
        for snapshot, path in (
            (comparison.base, change.old_path),
            (comparison.head, change.new_path),
        )
        if path and path.endswith(suffixes)
    )
    small = (text for text in contents if text and len(text) <= limits.FILE_BYTES)
    return {word.decode() for word in {word for text in small for word in words_in(text)}}
