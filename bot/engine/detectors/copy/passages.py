"""A corrected line or phrase of any text file, followed to where it stands among the same words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.copy.grounds import MAY_DIFFER, Strength, strength_of
from bot.engine.detectors.wording import Wording, is_prose_file, summary_of, wording_of
from bot.engine.diff.corrections import Correction, Span
from bot.engine.model.results import Fact, Kind
from bot.engine.search.echoes import Echo, echoes_of
from bot.engine.syntax.nodes import Role
from bot.engine.syntax.paths import is_document
from bot.engine.syntax.tokens import is_comment, looks_like_import, texts_of

_MOST_VARIETY = 45  # a larger pull request reworks more than it corrects
_MOST_FOLLOWED = 100
_MOST_IN_TESTS = 12
_MOST_ECHOES = 20
_EXAMPLES_OF_A_SWEEP = 3
_LINES_SEEN = 3  # as many as a diff shows around a change
_COPIES = ("copy of it was not", "copies of it were not")


def in_copied_passages(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    if wording.variety > _MOST_VARIETY:
        return
    repairs_a_test = not wording.lines_changed and len(wording.corrections) <= _MOST_IN_TESTS
    corrections = wording.corrections if repairs_a_test else wording.outside_tests
    swept = _lines_swept(analysis)
    lone = (each for each in corrections if _line_of(each.new) not in swept)
    lone = (each for each in lone if not _is_of_parameters(each, wording))
    for correction in islice(filter(_may_hold_for_copies, lone), _MOST_FOLLOWED):
        left = _left(correction, wording)
        strengths = [strength_of(echo, left, wording) for echo in left]
        # Else a fixed copy would be one more example, and could bring up the rest.
        is_complete = all(each is Strength.FINDING for each in strengths)
        subject = summary_of(wording.alike[correction.gist])
        fact = Fact("the same text was changed {here}", (), correction.new.place, remainder=_COPIES)
        for echo, strength in zip(left, strengths, strict=True):
            span, fix = _with_fix(echo, wording) if is_complete else (echo.span, None)
            is_slight = strength is Strength.NONE
            yield from wording.outcome(
                Kind.COPY,
                subject,
                fact,
                span,
                replacement=fix,
                doubt="" if strength is Strength.FINDING else MAY_DIFFER,
                why_not="too little is the same" if is_slight else _objection(echo, wording),
            )


def _lines_swept(analysis: Analysis) -> set[tuple[str, int]]:
    """Where a pattern of code was applied, which knows better than words where else it holds."""
    patterns = (p for p in analysis.patterns if p.known or len(p.edits) >= _EXAMPLES_OF_A_SWEEP)
    results = (edit.result for pattern in patterns for edit in pattern.edits)
    return {
        (node.source.path, line)
        for node in results
        if node.role is not Role.BLOCK
        for line in range(node.line, node.source.line_of(node.end) + 1)
    }


def _line_of(span: Span) -> tuple[str, int]:
    return span.file.path, span.place.start_line


def _is_of_parameters(correction: Correction, wording: Wording) -> bool:
    """Who must follow a signature is known from its callers and overrides."""
    source, new = wording.pull.head.source(correction.diff.new_path), correction.new
    leaves = (source.root.leaf_at(each.start) for each in new.own) if source else ()
    return any(leaf.enclosing(Role.PARAMETERS) for leaf in leaves if leaf)


def _may_hold_for_copies(correction: Correction) -> bool:
    if correction.is_part or correction.is_of_a_version or correction.is_of_a_link:
        return False
    old, new = correction.old, correction.new
    is_full_stop = not set(old.code + new.code).difference(b".")
    if is_full_stop or not (correction.adds_lines or old.lines.words):
        return False
    is_import = looks_like_import(old.line) or looks_like_import(new.line)
    if is_import and (old.is_whole_lines or b"," in old.code + new.code):
        return False  # what a file imports is its own affair, unlike where it comes from
    return not correction.takes_own_name


def _left(correction: Correction, wording: Wording) -> list[Echo]:
    echoes = echoes_of(correction, wording.corpus, _MOST_ECHOES)
    others = [each for each in echoes if not _is_own_place(each)]
    if any(each.is_same_line and wording.wrote(each.span) for each in others):
        return []  # the old text was moved, or written anew
    return [each for each in others if not (each.is_corrected or wording.wrote(each.span))]


def _is_own_place(echo: Echo) -> bool:
    hunk, place = echo.correction.hunk, echo.span.place
    is_in_hunk = -1 <= place.start_line - hunk.new_line <= len(hunk.added)
    return is_in_hunk and place.path == echo.correction.diff.new_path


def _objection(echo: Echo, wording: Wording) -> str:
    old, here = echo.correction.old, echo.span
    if wording.wrote(here, _LINES_SEEN):
        return "the author had it in sight, next to a change"
    if _suits_only_its_own_place(echo):
        return "the new word is one of its own surroundings, which this place does not have"
    is_in_a_document = is_document(old.file.path) or is_document(here.file.path)
    if is_comment(old.line) != is_comment(here.line) and not is_in_a_document:
        return "only one of the two is a comment"
    return wording.left_on_purpose(here)


def _suits_only_its_own_place(echo: Echo) -> bool:
    old, gained = echo.correction.old, echo.correction.gained
    ours, theirs = (set(texts_of(each.tokens)) for each in (old, echo.span))
    return bool(old.words) and len(gained) == 1 and gained <= ours - theirs


def _with_fix(echo: Echo, wording: Wording) -> tuple[Span, bytes | None]:
    """Only prose is fixed: a change of code may need others that a comparison of words misses."""
    correction, here = echo.correction, echo.span
    spans: Sequence[Span] = here, correction.new
    if not (here.own and correction.new.own):
        if echo.shared.first == correction.old.first:
            return here, None
        # The token before shows how the new text is spaced.
        spans = [Span(s.file, s.tokens, s.first - 1, s.last) for s in spans]
    target, model = spans
    if b"\n" in target.code + model.code or not wording.is_prose(target):
        return here, None
    is_same_markup = is_prose_file(here.file.path) or not re.search(rb"[\"'\\]|\*/", model.code)
    return (target, model.code) if is_same_markup else (here, None)
