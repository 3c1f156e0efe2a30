"""The words of a review. `check --format markdown` loads this, so it imports nothing heavy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.engine.model.results import Finding, Review
from bot.github.change_text import AT_A_GLANCE, ListLength, change_text, finished_text, statement
from bot.github.fix_list import MOST_LIST_BYTES, rest_of_the_fix
from bot.github.ledger import ReportedPlace
from bot.github.links import Links, place_label, place_link
from bot.github.markdown import (
    clause,
    first_that_fit,
    folded,
    paragraphs,
    remainder,
    short_code,
    size_of,
    table,
)
from bot.github.markers import MOST_MARKER_BYTES
from bot.github.patch_text import diff_block
from bot.outline import Change, change_label, changes_among, headline
from bot.words import counted

MOST_BODY_BYTES = 60_000  # GitHub stops at 65,536
IDS_TITLE = "Ids, for commands"
_MOST_CHANGES_LISTED = 8
_MOST_ID_BYTES = 6_000
# What the lists, the ids and the fixes may take: the rest is for the marker and the notes.
_ROOM = MOST_BODY_BYTES - MOST_MARKER_BYTES - 5_000


@dataclass(frozen=True)
class Layout:
    links: Links | None = None  # with them the text is for GitHub, and has the commands
    length: ListLength = AT_A_GLANCE
    folds_hints: bool = True
    is_scan: bool = False


def review_body(
    review: Review,
    layout: Layout,
    fixed: Sequence[ReportedPlace] = (),
    aside: str = "",
    otherwise: str = "",
) -> str:
    """`fixed` places are shown ticked off. With none and no findings, it opens with `otherwise`."""
    changes, hinted = changes_among(review.findings, review), changes_among(review.hints, review)
    ids = _ids_text([*changes[:_MOST_CHANGES_LISTED], *hinted[:_MOST_CHANGES_LISTED]], layout)
    room = _ROOM - size_of(ids)
    findings = _findings_text(_sections(changes, fixed, review, layout), review, room, layout)
    hints = _hints_text(hinted, room - size_of(findings), layout)
    return paragraphs(
        _opening(review, fixed, layout) or otherwise,
        findings,
        aside,
        _fixes_text(review, room - size_of(findings) - size_of(hints)),
        hints,
        _next_step(review, changes, layout),
        ids,
        gaps_note(review),
    )


def addition_body(review: Review, new: Sequence[Finding], links: Links, summary_url: str) -> str:
    """The short review that announces what a later push turned up."""
    ids, blocks, listed = {each.id for each in new}, [], 0
    for change in changes_among(review.findings, review):
        own = [each for each in change.entries if each.id in ids][: AT_A_GLANCE.otherwise - listed]
        if rows := [f"- {place_link(each.place, links)}" for each in own]:
            blocks.append(paragraphs(f"{statement(change, links)}. New:", "\n".join(rows)))
            listed += len(rows)
    state = "broken" if all(each.is_broken for each in new) else "left"
    return paragraphs(
        f"**{counted(len(new), 'more place')} {'is' if len(new) == 1 else 'are'} {state}.** "
        f"[The first review]({summary_url}) now lists {counted(len(review.findings), 'place')}.",
        *first_that_fit(blocks, _ROOM),
        *remainder(len(new) - listed),
    )


def gaps_note(review: Review) -> str:
    """Says what the review did not look at."""
    notes = [f"Partial review: {clause(limit)}." for limit in review.limits_hit[:3]]
    if review.skipped:
        notes.append(f"{counted(len(review.skipped), 'file')} could not be read.")
    return " ".join(notes)


def _opening(review: Review, fixed: Sequence[ReportedPlace], layout: Layout) -> str:
    if review.findings:
        return f"**{headline(review, is_scan=layout.is_scan)}.**"
    return f"**Nothing left: {counted(len(fixed), 'place')} fixed.**" if fixed else ""


def _sections(
    changes: Sequence[Change], fixed: Sequence[ReportedPlace], review: Review, layout: Layout
) -> tuple[list[str], int]:
    """The first of them, and how many there are. Finished changes go last."""
    done = defaultdict(list)
    for place in fixed:
        done[place.pattern_id].append(place)
    is_mixed = len({change.is_broken for change in changes}) > 1
    headings = {True: "#### Broken", False: "#### Unfinished"} if is_mixed else {}
    sections = []
    for at, change in enumerate(changes):
        own = [place for pattern in change.patterns for place in done.pop(pattern.id, ())]
        if at < _MOST_CHANGES_LISTED:
            text = change_text(change, own, layout.links, layout.length)
            sections.append(paragraphs(headings.pop(change.is_broken, ""), text))
    finished = [pattern for pattern in review.changes_made if pattern.id in done]
    sections += [finished_text(each, done[each.id], layout.length) for each in finished]
    return sections[:_MOST_CHANGES_LISTED], len(changes) + len(finished)


def _findings_text(
    sections: tuple[list[str], int], review: Review, room: int, layout: Layout
) -> str:
    def within(room: int) -> str:
        text = _first_few(*sections, room, layout)
        return paragraphs(text, rest_of_the_fix(review, text, layout.links) if layout.links else "")

    text = within(room)
    return text if size_of(text) <= room else within(room - MOST_LIST_BYTES)


def _first_few(sections: Sequence[str], total: int, room: int, layout: Layout) -> str:
    shown = first_that_fit(sections, room)
    unlisted = total - len(shown)
    rest = f"`{_command(layout)}` lists {counted(unlisted, 'more change')}." if unlisted else ""
    return paragraphs(*shown, rest)


def _hints_text(changes: Sequence[Change], room: int, layout: Layout) -> str:
    if not changes:
        return ""
    listed = changes[:_MOST_CHANGES_LISTED]
    sections = [change_text(each, (), layout.links, layout.length) for each in listed]
    how = "`/superpattern fix " if layout.links else f"`{_command(layout)} --fix --only "
    has_fixes = any(each.fixed_code is not None for change in changes for each in change.entries)
    text = paragraphs(
        _first_few(sections, len(changes), room, layout),
        f"A hint is fixed only if you name it: {how}PATH:LINE`." if has_fixes else "",
    )
    title = f"{counted(sum(len(each.entries) for each in changes), 'hint')}, worth a look"
    return folded(title, text) if layout.folds_hints else paragraphs(f"**{title}.**", text)


def _fixes_text(review: Review, room: int) -> str:
    files = review.fixed_files
    if not files:
        return ""
    block, shown = diff_block(files, room)
    if not shown:
        return "The fixes are too long to show."
    title = "Fixes" if shown == len(files) else f"Fixes for {shown} of {len(files)} files"
    return folded(title, block)


def _next_step(review: Review, changes: Sequence[Change], layout: Layout) -> str:
    if not layout.links:
        return f"`{_command(layout)} --fix` applies the fixes." if review.fixed_files else ""
    if not changes:
        return ""
    fix = "`/superpattern fix` commits the fixes. " if review.fixed_files else ""
    return f"{fix}`/superpattern ignore PATH:LINE` silences a place."


def _command(layout: Layout) -> str:
    return f"superpattern {'scan' if layout.is_scan else 'check'}"


def _ids_text(changes: Sequence[Change], layout: Layout) -> str:
    if not (layout.links and changes):
        return ""
    rows = [(what, short_code(f"/superpattern ignore {id}")) for what, id in _ids(changes, layout)]
    fitting = first_that_fit((" | | | ".join(row) for row in rows), _MOST_ID_BYTES)
    return folded(
        IDS_TITLE,
        paragraphs(
            table(("What", "To silence it"), rows[: len(fitting)]),
            "`fix` and `explain` take the same ids. `/superpattern help` lists every command.",
        ),
    )


def _ids(changes: Sequence[Change], layout: Layout) -> Iterator[tuple[str, str]]:
    """Whole changes first: a place that finds no room can still be named by its line."""
    for pattern in {each.id: each for change in changes for each in change.patterns}.values():
        yield f"All of {short_code(change_label(pattern.before, pattern.after))}", pattern.id
    for change in changes:
        for entry in islice(change.entries, layout.length.for_count(len(change.entries))):
            yield place_label(entry.place), entry.id
