"""A review as coloured text, with paths that a terminal can open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from bot.cli.paths import path_shown
from bot.cli.printout import Printout
from bot.cli.text import printable
from bot.engine.model.results import Finding, Place
from bot.outline import Change, change_label, changes_among, fact_in_words, no_findings
from bot.words import capitalised, counted

_MOST_HINTS_OF_A_CHANGE = 10
_MOST_PLACES_OF_A_REASON = 2
_MOST_PATTERNS_EXPLAINED = 20


def _line(*parts: tuple[str, str]) -> Text:
    return Text.assemble(*((printable(text), style) for text, style in parts))


def print_heading(text: str) -> None:
    Console(soft_wrap=True).print(Text("\n") + _line((text, "bold yellow")))


def print_review(printout: Printout) -> None:
    review = printout.review
    changes = (*changes_among(review.findings, review), *changes_among(review.hints, review))
    lines = [line for change in changes for line in _change(change, printout)]
    lines += _dropped(printout)
    lines.append(_line((_summary(printout), "bold")))
    lines += [_line((f"Skipped {path}: {cause}.", "yellow")) for path, cause in review.skipped[:10]]
    lines += [_line((f"This review is partial: {limit}.", "yellow")) for limit in review.limits_hit]
    Console(soft_wrap=True).print(Text("\n").join(lines))


def _change(change: Change, printout: Printout) -> Iterator[Text]:
    pattern, entries = change.patterns[0], change.entries
    level = ("Broken: ", "bold red") if change.is_broken else ("Unfinished: ", "bold yellow")
    fact = fact_in_words(change.fact, lambda place: _label(place, printout))
    # A scan's patterns are chosen by their ids.
    has_ids = printout.scanned is not None or printout.explains
    names = [entries[0].kind, *(each.id for each in change.patterns if has_ids)]
    yield _line(
        ("Hint: ", "bold blue") if change.doubt else level,
        (f"{fact}; {change.fact.remaining(len(entries))}", "bold"),
        (f"  [{', '.join(names)}]", "dim"),
    )
    if change.doubt:
        yield _line((f"  Only a hint: {change.doubt}.", "italic"))
    yield from _code("  ", pattern.record.reason if pattern.record else "", "italic")
    yield from [*_code("  - ", pattern.before, "red"), *_code("  + ", pattern.after, "green")]
    yield Text()
    shown = entries[:_MOST_HINTS_OF_A_CHANGE] if change.doubt else entries
    for entry in shown:
        yield from _entry(entry, printout)
    if unlisted := len(entries) - len(shown):
        yield _line((f"  and {unlisted:,} more, which --format json lists", "dim"))
    yield Text()


def _entry(entry: Finding, printout: Printout) -> list[Text]:
    place, indent = entry.place, len(entry.code) - len(entry.code.lstrip())
    heading = _line(
        (f"  {_label(place, printout)}", "cyan"),
        (f" in {place.unit}" if place.unit else "", ""),
        (f"  (no fix: {entry.no_fix})" if entry.no_fix else "", "dim"),
        (f"  {entry.id}" if printout.explains else "", "dim"),
    )
    if entry.fixed_code is None:
        return [heading, *_code("      ", entry.code, "", indent)]
    old = _code("    - ", entry.code, "red", indent)
    return [heading, *old, *_code("    + ", entry.fixed_code, "green", indent)]


def _dropped(printout: Printout) -> Iterator[Text]:
    review = printout.review
    groups: dict[str, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for each in review.dropped:
        groups[each.pattern_id][each.reason] += [each.place] if each.place else []
    patterns = [each for each in review.patterns if each.id in groups]
    for pattern in patterns[:_MOST_PATTERNS_EXPLAINED]:
        label = change_label(pattern.before, pattern.after)
        yield _line(("Dropped: ", "bold"), (label, ""), (f"  [{pattern.id}]", "dim"))
        for reason, places in sorted(groups[pattern.id].items(), key=lambda g: -len(g[1])):
            yield _line((f"  {capitalised(reason)}", ""), (_a_few(places, printout), "dim"))
    if unlisted := len(patterns[_MOST_PATTERNS_EXPLAINED:]):
        yield _line((f"And {counted(unlisted, 'more pattern')}, which --format json lists.", "dim"))
    if patterns:
        yield Text()


def _a_few(places: Sequence[Place], printout: Printout) -> str:
    labels = ", ".join(_label(each, printout) for each in places[:_MOST_PLACES_OF_A_REASON])
    if len(places) > _MOST_PLACES_OF_A_REASON:
        return f": {counted(len(places), 'place')}, such as {labels}"
    return f": {labels}" if places else ""


def _code(mark: str, code: str, style: str, indent: int = 0) -> list[Text]:
    lines = code.split("\n") if code else []
    return [_line((mark + line[:indent].lstrip() + line[indent:], style)) for line in lines]


def _label(place: Place, printout: Printout) -> str:
    return f"{path_shown(place.path, printout.workdir)}:{place.start_line}"


def _summary(printout: Printout) -> str:
    review = printout.review
    fixes = sum(finding.fixed_code is not None for finding in review.findings)
    sentences = (
        f"{counted(len(review.findings), 'finding')}, {fixes:,} with a fix."
        if review.findings
        else no_findings(review, printout.scanned),
        f"{counted(len(review.hints), 'hint')}." if review.hints else "",
        f"{counted(len(review.skipped), 'file')} could not be read." if review.skipped else "",
    )
    return " ".join(filter(None, sentences))
