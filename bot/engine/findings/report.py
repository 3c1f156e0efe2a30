"""Turns one file's drafts and passages into the plain values of a review."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.engine.detectors.candidates import Dismissal, Passage
from bot.engine.findings.drafts import Draft
from bot.engine.findings.fixing import Fixed
from bot.engine.model.results import Dropped, Finding, Kind, Place
from bot.engine.symbols.places import place_of
from bot.engine.symbols.units import unit_around
from bot.engine.syntax import splices
from bot.engine.syntax.nodes import Role, Source, walk_all
from bot.engine.syntax.splices import Splice
from bot.engine.syntax.text import Text

_MOST_LINES_SHOWN = 12


def findings_of(ids: Mapping[Draft | Passage, str], fixed: Fixed | None) -> list[Finding]:
    """A suggestion replaces whole lines, so it cannot share one with another."""
    found = [
        _of_draft(item, id, fixed) if isinstance(item, Draft) else _of_passage(item, id, fixed)
        for item, id in ids.items()
    ]
    users = Counter(line for each in found for line in _lines(each.place))
    return [
        each
        if all(users[line] == 1 for line in _lines(each.place))
        else replace(each, fix_stands_alone=False)
        for each in sorted(found, key=lambda each: each.place.start_line)
    ]


def _lines(place: Place) -> range:
    return range(place.start_line, place.end_line + 1)


def uncovered(passages: Sequence[Passage], drafts: Sequence[Draft]) -> list[Passage]:
    """In the order of the file, without those that point where a surer one does."""
    taken = [(*_span(each), bool(each.doubt)) for each in drafts] if passages else []
    kept = []
    for each in sorted(passages, key=lambda p: (bool(p.doubt), list(Kind).index(p.kind))):
        is_hint = bool(each.doubt)
        if not any(a < each.end and each.start < b and hint <= is_hint for a, b, hint in taken):
            taken.append((each.start, each.end, is_hint))
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)


def dropped_of(dismissal: Dismissal) -> Dropped:
    at = dismissal.at
    place = _place_of_passage(at) if isinstance(at, Passage) else place_of(at) if at else None
    return Dropped(dismissal.subject.id, place, dismissal.why)


def _span(draft: Draft) -> tuple[int, int]:
    """The code that the fix changes, or without a fix, the start of the match."""
    first, last, source = draft.nodes[0], draft.nodes[-1], draft.nodes[0].source
    body = next((n for n in last.walk(into_blocks=False) if n.role is Role.BLOCK), None)
    start, end = first.start, last.end
    if body and body is not last:
        end = len(source.text[: body.start + (not source.starts_line(body.start))].rstrip())
    is_long = source.line_of(end) - source.line_of(start) > _MOST_LINES_SHOWN
    if is_long and draft.rewrite:
        start = end = min(each.start for each in draft.rewrite.splices)
        start, end = max(source.line_start(start) - 1, first.start), min(end + 1, last.end)
    elif is_long:
        end = source.line_end(start)
    for change in draft.rewrite.splices if draft.rewrite else ():
        start, end = min(start, change.start), max(end, change.end)
    return start, end


def _of_draft(draft: Draft, id: str, fixed: Fixed | None) -> Finding:
    first, claim, span = draft.nodes[0], draft.claim, _span(draft)
    changes, stands_alone = None, False
    if draft.rewrite and fixed:
        changes = draft.rewrite.splices
        drops_import = any(node.text in fixed.dropped_imports for node in walk_all(draft.nodes))
        stands_alone = not (draft.rewrite.imports or drops_import or draft.needs_others)
    return Finding(
        id,
        draft.candidate.subject.id,
        claim.kind,
        place_of(first, *span),
        claim.fact,
        *_code(first.source, span, changes),
        stands_alone,
        unit_around(first),
        claim.is_broken,
        "" if changes is not None else draft.no_fix,
        draft.doubt,
    )


def _of_passage(passage: Passage, id: str, fixed: Fixed | None) -> Finding:
    fix = fixed.passages.get(passage) if fixed else None
    return Finding(
        id,
        passage.subject.id,
        passage.kind,
        _place_of_passage(passage),
        passage.fact,
        *_code(passage.file, (passage.start, passage.end), [fix] if fix else None),
        fix_stands_alone=fix is not None,
        is_broken=passage.is_broken,
        doubt=passage.doubt,
    )


def _place_of_passage(passage: Passage) -> Place:
    file, span = passage.file, (passage.start, passage.end)
    if not isinstance(file, Source):
        return file.place(*span)
    return place_of(file.root.innermost_at(passage.start), *span)


def _code(
    file: Text, span: tuple[int, int], changes: Sequence[Splice] | None
) -> tuple[str, str | None]:
    """The span's whole lines, before and after the changes."""
    first, last = file.line_start(span[0]), file.line_end(max(span[1] - 1, span[0]))
    lines = file.text[first:last]
    moved = (Splice(each.start - first, each.end - first, each.text) for each in changes or ())
    return _plain(lines), None if changes is None else _plain(splices.apply(lines, moved))


def _plain(lines: bytes) -> str:
    return lines.replace(b"\r\n", b"\n").removesuffix(b"\n").decode()
