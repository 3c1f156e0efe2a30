"""Makes one set of changes from fixes that may lie inside each other."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Sequence

from bot.engine.findings.drafts import Draft
from bot.engine.patterns.pattern import Placement
from bot.engine.rewrite.rendering import Inner
from bot.engine.rewrite.rewriting import rewrite
from bot.engine.rewrite.spelling import NoSafeFixError
from bot.engine.syntax.nodes import Node
from bot.engine.syntax.splices import Splice


def composed(drafts: Sequence[Draft]) -> list[Splice]:
    """Inner fixes first, so that an outer one that moves their code takes them along."""
    changes: list[Splice] = []  # in order
    precedences: dict[Node, int] = {}
    for draft in sorted(drafts, key=lambda each: each.nodes[-1].end - each.nodes[0].start):
        fix, pattern, match = draft.rewrite, draft.pattern, draft.match
        assert fix is not None
        start, end = draft.nodes[0].start, draft.nodes[-1].end
        inside = [c for c in _touching(changes, start, end) if start <= c.start and c.end <= end]
        taken: list[Splice] = []
        if inside and pattern and match and pattern.placement is Placement.INSTEAD:
            is_rebound = any(node in precedences for run in match.holes.values() for node in run)
            if is_rebound or any(_is_in_the_way(a, b) for a in inside for b in fix.splices):
                try:
                    fix, taken = rewrite(pattern, match, Inner(inside, precedences)), inside
                except NoSafeFixError as cause:
                    draft.withdraw_fix(str(cause))
                    continue
        if any(
            other not in taken and own.collides_with(other) and (own.text or other.text)
            for own in fix.splices
            for other in _touching(changes, own.start, own.end)
        ):
            draft.withdraw_fix("it overlaps another fix")
            continue
        for change in taken:
            changes.remove(change)
        for change in fix.splices:
            insort(changes, change, key=_span)
        if fix.precedence is not None:
            precedences[draft.nodes[0]] = fix.precedence
    return changes


def _span(change: Splice) -> tuple[int, int]:
    return change.start, change.end


def _touching(changes: Sequence[Splice], start: int, end: int) -> Sequence[Splice]:
    first = bisect_left(changes, (start, start), key=_span)
    while first and changes[first - 1].end > start:
        first -= 1
    return changes[first : bisect_left(changes, (end + 1, 0), key=_span)]


def _is_in_the_way(inner: Splice, outer: Splice) -> bool:
    """Within the outer change, or put at the same spot, where their order would be chance."""
    if inner.start == inner.end and outer.start < outer.end:
        return outer.start < inner.start < outer.end
    return outer.start <= inner.start and inner.end <= outer.end
