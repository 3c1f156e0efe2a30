"""The words of a review. `check --format markdown` loads this, so it imports nothing heavy."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import quote

from bot.engine.model.results import Finding, FixedFile, PatternSummary, Place, Review, Unit
from bot.git.patch import patch_of
from bot.github.ledger import ReportedPlace
from bot.github.markdown import (
    clipped,
    code_span,
    fenced,
    first_that_fit,
    paragraphs,
    prose,
    size_of,
    visible,
)
from bot.github.markers import MOST_MARKER_BYTES

MOST_BODY_BYTES = 60_000  # GitHub stops at 65,536
_MOST_CHANGES_LISTED = 8
_MOST_EXAMPLE_LINES = 6
_MOST_PLAIN_MCCABE = 10  # above it, a fix deserves a closer look
_MOST_LINE_CHARACTERS = 200
_MOST_MESSAGE_CHARACTERS = 500
# What the lists and the fixes may take: the rest is for the marker, the headline and the notes.
_ROOM = MOST_BODY_BYTES - MOST_MARKER_BYTES - 5_000


@dataclass(frozen=True)
class ListLength:
    """How many of one change's places are listed."""

    all_up_to: int
    otherwise: int

    def for_count(self, places: int) -> int:
        return places if places <= self.all_up_to else self.otherwise


AT_A_GLANCE = ListLength(all_up_to=15, otherwise=5)


def review_body(
    review: Review,
    blob_url: str | None,
    fixed: Sequence[ReportedPlace] = (),
    length: ListLength = AT_A_GLANCE,
    aside: str = "",
) -> str:
    """Empty when there is nothing to say. `fixed` places are shown ticked off.

    With a `blob_url` the text is for GitHub, and has the links, the ids and the commands.
    """
    if not review.findings and not fixed:
        return ""
    changes = _changes_text(review, blob_url, fixed, length)
    return paragraphs(
        f"**{headline(review, fixed, on_github=blob_url is not None)}**",
        changes,
        aside,
        _fixes_text(review, room=_ROOM - size_of(changes)),
        _next_step(review, on_github=blob_url is not None),
        gaps_note(review),
    )


def addition_body(review: Review, new: Sequence[Finding], blob_url: str, summary_url: str) -> str:
    """The short review that announces what a later push turned up."""
    listed = new[: AT_A_GLANCE.otherwise]
    lines = first_that_fit((f"- {_place_text(each, blob_url)}" for each in listed), _ROOM)
    return paragraphs(
        f"**{counted(len(new), 'more place')} may have been missed.** "
        f"[The first review]({summary_url}) now lists {counted(len(review.findings), 'place')}.",
        "\n".join(lines + remainder(len(new) - len(lines))),
    )


def suggestion_body(finding: Finding, fixed_code: str, change: PatternSummary) -> str:
    return paragraphs(
        f"{sentence(finding.reason)} ({clause(_evidence_for(change))})."
        if is_only_recalled(change)
        else f"The same change applies here: {clause(finding.reason)}.",
        message_of(change),
        fenced(fixed_code, "suggestion"),
    )


def is_only_recalled(change: PatternSummary) -> bool:
    """A pull request that has findings of a change which it does not make wrote the old form."""
    return change.record is not None and not change.examples


def _evidence_for(change: PatternSummary) -> str:
    """A citation is worded to follow on from an edit in the pull request."""
    is_alone = is_only_recalled(change)
    return re.sub("^also made", "changed", change.evidence) if is_alone else change.evidence


def message_of(change: PatternSummary) -> str:
    """A known pattern's own words, as a quotation. Of their markup, only code spans are kept."""
    message = " ".join(change.record.reason.split()) if change.record else ""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", clipped(message, _MOST_MESSAGE_CHARACTERS))
    text = "".join(code_span(p) if at % 2 else prose(p) for at, p in enumerate(pieces))
    return f"> {text}" if text else ""


def headline(review: Review, fixed: Sequence[ReportedPlace] = (), on_github: bool = True) -> str:
    """Off GitHub it may be a scan's, which has no change of its own either."""
    if review.findings:
        places = counted(len(review.findings), "place")
        with_findings = filter(review.findings_of, review.patterns)
        if on_github and all(map(is_only_recalled, with_findings)):
            return f"This pull request brings back an old form in {places}."
        return f"This pull request may have missed {places}."
    if fixed:
        return f"Nothing left: {counted(len(fixed), 'place')} fixed."
    return (
        "Nothing missed in the part that was reviewed." if review.limits_hit else "Nothing missed."
    )


def gaps_note(review: Review) -> str:
    """Says what the review did not look at."""
    notes = [f"Partial review: {clause(limit)}." for limit in review.limits_hit[:3]]
    if review.skipped:
        notes.append(f"{counted(len(review.skipped), 'file')} could not be read.")
    return " ".join(notes)


def diff_lines(before: str, after: str) -> str:
    return "\n".join([*_signed_lines("-", before), *_signed_lines("+", after)])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def diff_block(files: Sequence[FixedFile], room: int) -> tuple[str, int]:
    """The patch for reading, and how many of the files it had room for."""
    patches = (
        visible(patch_of([file]).decode(errors="replace").replace("\r\n", "\n"), keep="\n\t")
        for file in files
    )
    shown = first_that_fit(patches, room)
    # The fence grows with the longest run of backticks in the code, and that takes room too.
    while size_of(block := fenced("".join(shown).removesuffix("\n"), "diff")) > room and shown:
        shown.pop()
    return block, len(shown)


def folded(title: str, block: str) -> str:
    return paragraphs(f"<details><summary>{title}</summary>", block, "</details>")


def place_link(place: Place, blob_url: str | None) -> str:
    label = short_code(f"{place.path}:{place.start_line}")
    link = f"[{label}]({_permalink(blob_url, place)})" if blob_url else label
    return link + _unit_text(place.unit)


def sentence(text: str) -> str:
    """A plain clause as the start of a sentence."""
    escaped = clause(text)
    return escaped[:1].upper() + escaped[1:]


def _next_step(review: Review, on_github: bool) -> str:
    has_fixes = bool(review.fixed_files)
    if not on_github:
        return "`superpattern check --fix` applies the fixes." if has_fixes else ""
    first = "`/superpattern fix`, `ignore ID`" if has_fixes else "`/superpattern ignore ID`"
    return f"Commands: {first}, `help`." if review.findings else ""


def _changes_text(
    review: Review, blob_url: str | None, fixed: Sequence[ReportedPlace], length: ListLength
) -> str:
    reported = [
        (change, review.findings_of(change), [f for f in fixed if f.pattern_id == change.id])
        for change in review.patterns
    ]
    reported = [(change, left, done) for change, left, done in reported if left or done]
    reported.sort(key=lambda each: not each[1])  # finished changes go last
    sections = first_that_fit(
        (
            _change_text(change, left, done, blob_url, length)
            for change, left, done in reported[:_MOST_CHANGES_LISTED]
        ),
        _ROOM,
    )
    if unlisted := len(reported) - len(sections):
        sections.append(f"`superpattern check` lists {counted(unlisted, 'more change')}.")
    return paragraphs(*sections)


def _change_text(
    change: PatternSummary,
    left: Sequence[Finding],
    done: Sequence[ReportedPlace],
    blob_url: str | None,
    length: ListLength,
) -> str:
    listed = length.for_count(len(left) + len(done))
    lines = [f"- [ ] {_place_text(finding, blob_url)}" for finding in left[:listed]]
    # A fixed place has no line number left, so those of one function share a row.
    done_by_unit = Counter((place.path, place.unit) for place in done)
    lines += [
        f"- [x] {short_code(path)}{_unit_text(unit)}{f' ({count} places)' if count > 1 else ''}"
        for (path, unit), count in islice(done_by_unit.items(), listed - len(lines))
    ]
    lines = first_that_fit(lines, _ROOM // 2)
    unlisted = sum([*(1 for _ in left), *done_by_unit.values()][len(lines) :])
    tally = f"{counted(len(left), 'place')} left" if left else "none left"
    if done:
        tally += f", {len(done):,} fixed"
    id_text = _id_text(change.id, blob_url) if left else ""
    return paragraphs(
        fenced(diff_lines(change.before, change.after), "diff"),
        message_of(change),
        f"{sentence(_evidence_for(change))}; {tally}{id_text}:",
        "\n".join(lines + remainder(unlisted)),
    )


def _place_text(finding: Finding, blob_url: str | None) -> str:
    caveat = ", no automatic fix" if finding.fixed_code is None else ""
    link = place_link(finding.place, blob_url)
    return f"{link}{_risk_text(finding.unit)}{caveat}{_id_text(finding.id, blob_url)}"


def _risk_text(unit: Unit | None) -> str:
    if unit is None or unit.mccabe <= _MOST_PLAIN_MCCABE:
        return ""
    return f", complex: {counted(unit.lines_of_code, 'line')}, McCabe {unit.mccabe}"


def _id_text(id: str, blob_url: str | None) -> str:
    return f" ({short_code(id)})" if blob_url else ""


def _permalink(blob_url: str, place: Place) -> str:
    last_line = f"-L{place.end_line}" if place.end_line > place.start_line else ""
    path = quote(place.path, errors="surrogateescape")
    return f"{blob_url}/{path}#L{place.start_line}{last_line}"


def _fixes_text(review: Review, room: int) -> str:
    files = review.fixed_files
    if not files:
        return ""
    block, shown = diff_block(files, room)
    if not shown:
        return "The fixes are too long to show."
    title = "Fixes" if shown == len(files) else f"Fixes for {shown} of {len(files)} files"
    return folded(title, block)


def _signed_lines(sign: str, code: str) -> list[str]:
    lines = code.splitlines()
    if len(lines) > _MOST_EXAMPLE_LINES:
        lines[_MOST_EXAMPLE_LINES - 1 :] = ["…"]
    return [clipped(visible(f"{sign} {line}", keep="\t"), _MOST_LINE_CHARACTERS) for line in lines]


def remainder(number: int) -> list[str]:
    return [f"- and {number:,} more"] if number else []


def _unit_text(unit: str) -> str:
    return f" in {short_code(unit)}" if unit else ""


def short_code(text: str) -> str:
    return code_span(clipped(text, _MOST_LINE_CHARACTERS))


def clause(text: str) -> str:
    return prose(clipped(text, _MOST_LINE_CHARACTERS))
