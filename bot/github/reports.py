"""The answers that are more than a sentence: help, an explanation, the ignores and the status."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from bot.engine.model.results import Finding, PatternSummary
from bot.github.change_text import doubt_text, example_of, message_of
from bot.github.links import Links, fact_text, place_link
from bot.github.markdown import clause, paragraphs, prose, remainder, short_code, table
from bot.outline import change_label
from bot.words import capitalised, counted
from rules_store.feedback import Outcome, Tally, share_acted_on
from rules_store.ignores import Ignore
from rules_store.record import PatternRecord

_MOST_EXAMPLES = 5
_MOST_ROWS = 40

HELP = """\
| `/superpattern …` | Does |
|---|---|
| `fix [ID...]` | Commits the fixes to this branch; a hint's only if you name it |
| `follow-up [ID...]` | Opens a pull request with them once this one merges |
| `ignore ID... [here\\|repo] [reason]` | Silences places or patterns |
| `unignore ID`, `ignored` | Undoes that; lists what is silenced |
| `explain ID` | Shows the examples, the pattern and the evidence |
| `remember ID`, `forget ID` | Adds or removes a known pattern |
| `review`, `pause`, `resume` | Reviews now; stops and restarts reviews here |
| `waive` | Lets the check pass on this commit, though it was not reviewed in full |
| `status` | Shows each known migration's progress |

A place's `PATH:LINE` does for its id. Ids are folded at the end of the review.
In a suggestion's thread, leave the id out."""


def explanation(change: PatternSummary, entry: Finding | None, links: Links) -> str:
    examples = [f"- {place_link(place, links)}" for place in change.examples[:_MOST_EXAMPLES]]
    return paragraphs(
        _place_evidence(entry, links) if entry else "",
        f"Pattern {short_code(change.id)}:",
        example_of(*change.template),
        message_of(change),
        f"{capitalised(clause(change.evidence))}{':' if examples else '.'}",
        "\n".join(examples + remainder(len(change.examples) - len(examples))),
    )


def _place_evidence(entry: Finding, links: Links) -> str:
    remarks = (
        f"{place_link(entry.place, links)} ({short_code(entry.kind)}, id {short_code(entry.id)}).",
        f"{fact_text(entry.fact, links)}.",
        doubt_text(entry.doubt),
        f"No automatic fix: {clause(entry.no_fix)}." if entry.no_fix else "",
    )
    fix = "" if entry.fixed_code is None else example_of(entry.code, entry.fixed_code)
    return paragraphs(" ".join(filter(None, remarks)), fix)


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
    unlisted = len(rows[_MOST_ROWS:])
    shown = table(headings, rows[:_MOST_ROWS])
    return paragraphs(shown, f"And {unlisted:,} more." if unlisted else "")
