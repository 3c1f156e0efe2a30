"""Whether a match of the old form has had the change made already."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.change.pull_request import PullRequest
from bot.engine.patterns.context import Context
from bot.engine.patterns.matching import parameter_taking
from bot.engine.patterns.pattern import Placement
from bot.engine.patterns.terms import Hole, Term, walk_terms
from bot.engine.symbols.deprecation import decorators_of
from bot.engine.syntax.nodes import Node, Role, title_of

_STATEMENTS_NEARBY = 8


def is_done(place: Context, pull: PullRequest) -> bool:
    return _is_a_result(place, pull) or _has_new_form(place, pull)


def _is_a_result(place: Context, pull: PullRequest) -> bool:
    """Whether the old form matches what one of the pattern's own edits wrote."""
    first, diff = place.first, pull.diffs.get(place.first.source.path)
    if diff is None or place.pattern.placement is not Placement.INSTEAD:
        return False
    if place.pattern.after == () and place.holder and first.role is not Role.KEYED:
        return any(edit.new_parent is place.holder for edit in place.pattern.edits)
    if pull.wrote(place.match.nodes):
        return any(diff.makers.get(n) in place.pattern.parts for n in (first, *first.ancestors()))
    return first in place.pattern.results


def _has_new_form(place: Context, pull: PullRequest) -> bool:
    if place.pattern.placement is Placement.INTO:
        return _has_new_item(place, pull)
    return _has_new_statement(place, pull) if place.pattern.is_beside else _is_wrapped(place, pull)


def _has_new_item(place: Context, pull: PullRequest) -> bool:
    items, after = place.first.children, place.pattern.after
    if title := title_of(place.pattern.edits[0].new[0]):
        return any(title in (title_of(item), parameter_taking(item)) for item in items)
    if not after or isinstance(after[0], Hole):
        return bool(pull.edits_within(place.first))
    return any(_starts(after, item, place, pull) for item in items)


def _has_new_statement(place: Context, pull: PullRequest) -> bool:
    anchor, after = place.first, place.pattern.after or ()
    start = max(anchor.index - _STATEMENTS_NEARBY, 0)
    nearby = anchor.siblings[start : anchor.index + _STATEMENTS_NEARBY + 1]
    if after and after[0].node.role is Role.DECORATOR:
        following = (n for n in anchor.siblings[anchor.index :] if n.role is not Role.DECORATOR)
        nearby = decorators_of(next(following, anchor))
    diff = pull.diffs.get(anchor.source.path)
    beside = (diff.makers.get(n) for n in nearby if diff and abs(n.index - anchor.index) == 1)
    if any(edit and not edit.old for edit in beside):
        return True  # the author has put something else here
    return bool(after) and any(_starts(after[:1], each, place, pull) for each in nearby)


def _is_wrapped(place: Context, pull: PullRequest) -> bool:
    """Whether the match is the new form, or a part of it."""
    pattern, first, after = place.pattern, place.first, place.pattern.after
    if not after or isinstance(after[0], Hole):
        return False
    new_keys = _keys_in(after[:1]) - _keys_in(pattern.before)
    is_call = pattern.holds_anywhere and first.role is after[0].node.role is Role.CALL
    items = first.children[-1].children if is_call else first.siblings
    if (is_call or after[0].node.role is Role.KEYED) and new_keys.intersection(
        map(title_of, items)
    ):
        return True
    around = [first, *(node for node in first.ancestors() if node.parent)][:5]
    starts = (
        n for at in around for n in at.siblings[max(at.index - len(after) + 1, 0) : at.index + 1]
    )
    return any(_starts(after, each, place, pull) for each in starts)


def _keys_in(terms: Sequence[Term]) -> set[str]:
    return {title_of(term.node) for term in walk_terms(terms) if term.node.role is Role.KEYED}


def _starts(terms: Sequence[Term], node: Node, place: Context, pull: PullRequest) -> bool:
    """Whether the terms match from `node` on, with their holes filled as at the place."""
    pattern, holes = place.pattern, place.match.holes
    is_naming = terms[0].node.role is Role.KEYED is not pattern.before[0].node.role
    if is_naming and node.role is not Role.KEYED and pattern.placement is Placement.INSTEAD:
        return False  # naming the argument is the very change
    matcher = replace(pull.matcher(by_spelling=pattern.is_respelling), renames=place.match.renames)
    found = matcher.match(terms, node)
    if found is None or pattern.is_wrapping:
        return found is not None
    filled = found.holes.items()
    return all([n.key for n in run] == [n.key for n in holes.get(h, run)] for h, run in filled)
