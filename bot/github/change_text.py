"""One change in a review: its fact, an example, and its places."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine.model.results import Finding, PatternSummary
from bot.github.ledger import ReportedPlace
from bot.github.links import Links, fact_text, place_link, unit_text
from bot.github.markdown import (
    MOST_LINE_CHARACTERS,
    clause,
    code_span,
    fenced,
    first_that_fit,
    paragraphs,
    prose,
    remainder,
    short_code,
    visible,
)
from bot.outline import Change
from bot.words import capitalised, clipped

_MOST_EXAMPLE_LINES = 6
_MOST_MESSAGE_CHARACTERS = 500
_MOST_LIST_BYTES = 15_000


@dataclass(frozen=True)
class ListLength:
    """How many of one change's places are listed."""

    all_up_to: int
    otherwise: int

    def for_count(self, places: int) -> int:
        return places if places <= self.all_up_to else self.otherwise


AT_A_GLANCE = ListLength(all_up_to=15, otherwise=5)


def change_text(
    change: Change, done: Sequence[ReportedPlace], links: Links | None, length: ListLength
) -> str:
    pattern, has_fixes = change.patterns[0], any(e.fixed_code is not None for e in change.entries)
    box = "" if change.doubt else "[ ] "
    most = length.for_count(len(change.entries) + len(done))
    rows = [
        (f"- {box}{place_link(each.place, links)}{_caveat(each) if has_fixes else ''}", 1)
        for each in change.entries[:most]
    ]
    remarks = [
        f"{statement(change, links)}{f', {len(done):,} fixed' if done else ''}.",
        doubt_text(change.doubt),
        "" if has_fixes else "No automatic fix.",
    ]
    return paragraphs(
        " ".join(filter(None, remarks)),
        example_of(pattern.before, pattern.after),
        message_of(pattern),
        _list([*rows, *_ticked_off(done)][:most], len(change.entries) + len(done)),
    )


def finished_text(
    pattern: PatternSummary, done: Sequence[ReportedPlace], length: ListLength
) -> str:
    return paragraphs(
        f"{capitalised(clause(pattern.evidence))}; none left, {len(done):,} fixed.",
        example_of(pattern.before, pattern.after),
        _list(_ticked_off(done)[: length.for_count(len(done))], len(done)),
    )


def statement(change: Change, links: Links | None) -> str:
    return f"{fact_text(change.fact, links)}; {clause(change.fact.remaining(len(change.entries)))}"


def doubt_text(doubt: str) -> str:
    return f"Only a hint: {clause(doubt)}." if doubt else ""


def suggestion_body(
    finding: Finding, fixed_code: str, pattern: PatternSummary, links: Links
) -> str:
    verdict = "That breaks this place." if finding.is_broken else "This place is left to change."
    return paragraphs(
        f"{fact_text(finding.fact, links)}. {verdict}",
        message_of(pattern),
        fenced(fixed_code, "suggestion"),
    )


def message_of(pattern: PatternSummary) -> str:
    """A known pattern's own words, as a quotation. Of their markup, only code spans are kept."""
    message = " ".join(pattern.record.reason.split()) if pattern.record else ""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", clipped(message, _MOST_MESSAGE_CHARACTERS))
    text = "".join(code_span(p) if at % 2 else prose(p) for at, p in enumerate(pieces))
    return f"> {text}" if text else ""


def example_of(before: str, after: str) -> str:
    return fenced(diff_lines(before, after), "diff") if before or after else ""


def diff_lines(before: str, after: str) -> str:
    return "\n".join([*_signed_lines("-", before), *_signed_lines("+", after)])


def _signed_lines(sign: str, code: str) -> list[str]:
    lines = code.splitlines()
    if len(lines) > _MOST_EXAMPLE_LINES:
        lines[_MOST_EXAMPLE_LINES - 1 :] = ["…"]
    return [clipped(visible(f"{sign} {line}", keep="\t"), MOST_LINE_CHARACTERS) for line in lines]


def _caveat(entry: Finding) -> str:
    return ", no automatic fix" if entry.fixed_code is None else ""


def _ticked_off(done: Sequence[ReportedPlace]) -> list[tuple[str, int]]:
    """A fixed place has no line number left, so those of one function share a row."""
    return [
        (f"- [x] {short_code(path)}{unit_text(unit)}{f' ({n} places)' if n > 1 else ''}", n)
        for (path, unit), n in Counter((place.path, place.unit) for place in done).items()
    ]


def _list(rows: Sequence[tuple[str, int]], places: int) -> str:
    """Each row comes with the number of places that it stands for."""
    lines = first_that_fit((line for line, _ in rows), _MOST_LIST_BYTES)
    return "\n".join(lines + remainder(places - sum(count for _, count in rows[: len(lines)])))
