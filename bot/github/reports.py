"""The answers that are more than a sentence: help, an explanation, the ignores and the status."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from bot.engine.model.results import Finding, PatternSummary
from bot.github.markdown import clipped, fenced, paragraphs, prose
from bot.github.review_text import (
    clause,
    counted,
    diff_lines,
    message_of,
    place_link,
    remainder,
    sentence,
    short_code,
)
from rules_store.feedback import Outcome, Tally, share_acted_on
from rules_store.ignores import Ignore
from rules_store.record import PatternRecord

_MOST_EXAMPLES = 5
_MOST_ROWS = 40
_MOST_SIDE_CHARACTERS = 60

HELP = """\
| `/superpattern …` | Does |
|---|---|
| `fix [ID...]` | Commits the fixes to this branch |
| `follow-up [ID...]` | Opens a pull request with them once this one merges |
| `ignore ID [here\\|repo] [reason]` | Silences a place or a pattern |
| `unignore ID`, `ignored` | Undoes that; lists what is silenced |
| `explain ID` | Shows the examples, the pattern and the evidence |
| `remember ID`, `forget ID` | Adds or removes a known pattern |
| `review`, `pause`, `resume` | Reviews now; stops and restarts reviews here |
| `status` | Shows each known migration's progress |

Ids are in the review, in brackets. In a suggestion's thread, leave the id out."""


def change_label(before: str, after: str) -> str:
    """One line of plain text."""
    sides = (clipped(" ".join(side.split()), _MOST_SIDE_CHARACTERS) for side in (before, after))
    return " → ".join(side or "nothing" for side in sides)


def explanation(change: PatternSummary, finding: Finding | None, blob_url: str) -> str:
    examples = [f"- {place_link(place, blob_url)}" for place in change.examples[:_MOST_EXAMPLES]]
    return paragraphs(
        _place_evidence(finding, blob_url) if finding else "",
        f"Pattern {short_code(change.id)}:",
        fenced(diff_lines(*change.template), "diff"),
        message_of(change),
        f"{sentence(change.evidence)}{':' if examples else '.'}",
        "\n".join(examples + remainder(len(change.examples) - len(examples))),
    )


def _place_evidence(finding: Finding, blob_url: str) -> str:
    fixed = finding.fixed_code
    return paragraphs(
        f"{place_link(finding.place, blob_url)}: {clause(finding.reason)}.",
        "" if fixed is None else fenced(diff_lines(finding.code, fixed), "diff"),
    )


def ignores_table(here: Sequence[Ignore], everywhere: Sequence[Ignore]) -> str:
    rows = [
        (short_code(each.id), short_code(each.subject), scope, prose(each.by), each.date, why)
        for scope, ignores in (("here", here), ("repo", everywhere))
        for each in ignores
        for why in [clause(each.reason)]
    ]
    return _table(("Id", "What", "Where", "Who", "When", "Why"), rows) or "Nothing is ignored."


def migrations_text(
    known: Sequence[PatternRecord], places_left: Mapping[str, int], finished: int, older: int
) -> str:
    """`finished` and `older` count the patterns from the history that get no row."""
    rows = [
        (
            short_code(record.id),
            short_code(change_label(record.before, record.after)),
            f"{record.frequency:,}",
            f"{places_left.get(record.id, 0):,}",
        )
        for record in sorted(known, key=lambda each: -places_left.get(each.id, 0))
    ]
    unlisted = [
        *([f"{counted(finished, 'recent change')} with no place left"] if finished else []),
        *([f"{counted(older, 'older change')}, not looked at"] if older else []),
    ]
    from_history = f"Learnt from the history: {'; '.join(unlisted)}." if unlisted else ""
    return (
        paragraphs(_table(("Id", "Migration", "Done", "Left"), rows), from_history)
        or "No known migrations. `/superpattern remember ID` adds one."
    )


def feedback_text(tallies: Mapping[str, Tally]) -> str:
    findings: Counter[Outcome] = sum((each.findings for each in tallies.values()), Counter())
    quiet = [
        f"- {short_code(id)}: rejected in {counted(len(tally.rejected_in), 'pull request')}; "
        + _outcomes(tally.findings)
        for id, tally in sorted(tallies.items())
        if tally.is_quiet
    ]
    return paragraphs(
        f"Findings in this repository: {_outcomes(findings)}." if findings else "",
        "Gone quiet, until `/superpattern unignore ID`:" if quiet else "",
        "\n".join(quiet[:_MOST_ROWS] + remainder(len(quiet[_MOST_ROWS:]))),
    )


def _outcomes(findings: Counter[Outcome]) -> str:
    counts = ", ".join(
        f"{count:,} {outcome}" for outcome in get_args(Outcome) if (count := findings[outcome])
    )
    share = share_acted_on(findings)
    return counts if share is None else f"{share:.0%} acted on ({counts})"


def _table(headings: Sequence[str], rows: Sequence[Iterable[str]]) -> str:
    if not rows:
        return ""
    lines = [headings, ["---"] * len(headings), *rows[:_MOST_ROWS]]
    table = "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)
    unlisted = len(rows[_MOST_ROWS:])
    return paragraphs(table, f"And {unlisted:,} more." if unlisted else "")


def _cell(markdown: str) -> str:
    """A bar ends a cell even inside a code span; in prose it is escaped already."""
    return markdown.replace("|", "\\|") if markdown.startswith("`") else markdown
