"""What a review says and in which order, whether on GitHub or in a terminal. All is plain text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.engine.model.results import Fact, Finding, PatternSummary, Place, Review
from bot.words import clipped, counted, listed

_MOST_SIDE_CHARACTERS = 60


@dataclass(frozen=True)
class Change:
    """The places that are reported on one ground. Several patterns may give their fixes."""

    entries: tuple[Finding, ...]
    patterns: tuple[PatternSummary, ...]

    @property
    def fact(self) -> Fact:
        return self.entries[0].fact

    @property
    def doubt(self) -> str:
        return self.entries[0].doubt

    @property
    def is_broken(self) -> bool:
        return any(each.is_broken for each in self.entries)


def changes_among(entries: Iterable[Finding], review: Review) -> list[Change]:
    """What breaks comes first, among the changes and within each."""
    rank = {pattern.id: at for at, pattern in enumerate(review.patterns)}
    groups: dict[tuple[Fact, str, str], list[Finding]] = {}
    for each in sorted(entries, key=lambda each: not each.is_broken):
        # A fact that names nothing can be worded alike for two unrelated patterns.
        is_specific = each.fact.quotes and each.fact.place
        key = each.fact, each.doubt, "" if is_specific else each.pattern_id
        groups.setdefault(key, []).append(each)
    changes = [
        Change(tuple(group), tuple(review.patterns[at] for at in ranks))
        for group in groups.values()
        for ranks in [sorted({rank[each.pattern_id] for each in group})]
    ]
    return sorted(changes, key=lambda each: (not each.is_broken, rank[each.patterns[0].id]))


def headline(review: Review, *, is_scan: bool = False) -> str:
    """For a review with findings."""
    count, broken = len(review.findings), sum(each.is_broken for each in review.findings)
    places = counted(count, "place")
    if is_scan:
        return f"A known pattern's old form is at {places}"
    if broken:
        rest = f" and leaves {count - broken:,} more unfinished" if count > broken else ""
        return f"This pull request breaks {counted(broken, 'place')}{rest}"
    reported = filter(review.findings_of, review.patterns)
    if all(each.record and not each.examples for each in reported):
        return f"This pull request brings back an old form in {places}"
    return f"This pull request leaves {places} unfinished"


def no_findings(review: Review, scanned: int | None = None) -> str:
    """Says what was looked at. `scanned` is how many patterns a scan looked for."""
    if scanned is not None:
        return f"No findings. Searched the tree for {counted(scanned, 'known pattern')}."
    seen = review.coverage
    if not seen.files:
        return "No findings. No changed file is of a kind that is compared."
    edits = f" ({counted(seen.edits, 'edit')})" if seen.edits else ""
    searches = (
        (seen.patterns, "the old form of", "repeated or known change"),
        (seen.definitions, "the uses of", "changed definition"),
    )
    sought = listed([f"{what} {counted(count, noun)}" for count, what, noun in searches if count])
    outcome = f"searched for {sought}" if sought else "saw no repeated change to follow up"
    return f"No findings. Compared {counted(seen.files, 'changed file')}{edits}, and {outcome}."


def line_label(place: Place) -> str:
    return f"{place.path}:{place.start_line}"


def fact_in_words(fact: Fact, label: Callable[[Place], str] = line_label) -> str:
    return fact.worded(here=here_in_words(fact, label))


def grounds_of(entry: Finding) -> str:
    return fact_in_words(entry.fact) + (f", but {entry.doubt}" if entry.doubt else "")


def here_in_words(fact: Fact, label: Callable[[Place], str]) -> str:
    """For where there are no links."""
    if fact.place is None:
        return "here"
    return f"here ({label(fact.place)}{' in the base' if fact.is_in_base else ''})"


def change_label(before: str, after: str) -> str:
    """One line."""
    sides = (clipped(" ".join(side.split()), _MOST_SIDE_CHARACTERS) for side in (before, after))
    return " → ".join(side or "nothing" for side in sides)


def ids_in(review: Review) -> list[str]:
    entries = (*review.findings, *review.hints)
    return [*(each.id for each in entries), *(each.id for each in review.patterns)]


@dataclass(frozen=True)
class Line:
    """As people name a place: `PATH:LINE`."""

    path: str
    number: int

    @classmethod
    def read(cls, word: str) -> Line | None:
        found = re.fullmatch(r"(.+):([0-9]{1,9})", word)
        return cls(found[1], int(found[2])) if found else None

    def is_in(self, place: Place) -> bool:
        return place.path == self.path and place.start_line <= self.number <= place.end_line

    def entries_in(self, review: Review) -> list[Finding]:
        return [each for each in (*review.findings, *review.hints) if self.is_in(each.place)]
