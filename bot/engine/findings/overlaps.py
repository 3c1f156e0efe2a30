"""Several patterns can point at one place. This puts them together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from bot.engine.findings.drafts import Draft
from bot.engine.model.results import Kind
from bot.engine.patterns.pattern import Placement
from bot.engine.patterns.terms import holes_in, walk_terms
from bot.engine.rewrite.rewriting import Rewrite
from bot.engine.syntax.nodes import Node, Role, title_of


def grouped_by_place(drafts: Iterable[Draft]) -> list[list[Draft]]:
    """The best of each place comes first."""
    groups: dict[Draft, list[Draft]] = {}
    in_statement: dict[Node, list[Draft]] = defaultdict(list)
    below: dict[Node, list[Draft]] = defaultdict(list)
    for draft in sorted(drafts, key=_merit, reverse=True):
        own = [node.statement for node in draft.nodes]
        outer = [node for node in own[0].ancestors() if node.is_statement]
        rivals = [other for each in (*own, *outer) for other in in_statement[each]]
        rivals += [other for each in draft.nodes for other in below[each]]
        best = next((other for other in rivals if _are_one(draft, other)), draft)
        groups.setdefault(best, []).append(draft)
        if best is draft:
            for statement in own:
                in_statement[statement].append(draft)
            for statement in outer:
                below[statement].append(draft)
    return list(groups.values())


def _merit(draft: Draft) -> tuple[int, ...]:
    """A finding; then one with a fix; one that was repeated; the one that knows most of it."""
    pattern = draft.pattern
    is_repeated = pattern is not None and (len(pattern.edits) > 1 or pattern.known is not None)
    size = len(list(walk_terms(pattern.before))) if pattern else 1
    size += draft.nodes[0].role is Role.MEMBER
    rank, examples = list(Kind).index(draft.candidate.kind), len(pattern.edits) if pattern else 0
    return not draft.doubt, draft.rewrite is not None, is_repeated, size, -rank, examples


def removes(draft: Draft, node: Node) -> bool:
    """Whether the node is in a part of the draft that its fix does not keep."""
    pattern, match = draft.pattern, draft.match
    if not any(each.contains(node) for each in draft.nodes):
        return False
    if pattern is None or match is None:
        return not _is_unfit_list(draft) or draft.nodes[0] in (node, node.parent)
    holes = holes_in(pattern.before if pattern.after is None else pattern.after)
    carried = (each for hole in holes for each in match.holes[hole.name])
    return _replaces(draft) and not any(each.contains(node) for each in carried)


def _replaces(draft: Draft) -> bool:
    return draft.pattern is None or draft.pattern.placement is Placement.INSTEAD


def _is_unfit_list(draft: Draft) -> bool:
    return draft.pattern is None and draft.nodes[0].role in (Role.ARGUMENTS, Role.PARAMETERS)


def _are_one(one: Draft, better: Draft) -> bool:
    first, other = one.nodes[0], better.nodes[0]
    if one.rewrite and better.rewrite and _share_a_change(one.rewrite, better.rewrite):
        return True
    if _is_unfit_list(one):
        return other.contains(first) or other.parent is first
    if one.nodes == better.nodes and _replaces(one) == _replaces(better):
        return _replaces(one) or _inserted_title(one) == _inserted_title(better)
    return removes(better, first) or removes(one, other)


def _share_a_change(one: Rewrite, other: Rewrite) -> bool:
    """Two fixes that wrap one another may each put the same text at the same spot."""
    shared = set(one.splices) & set(other.splices)
    is_part = len(shared) == min(len(one.splices), len(other.splices)) > 0
    return is_part or any(change.start < change.end for change in shared)


def _inserted_title(draft: Draft) -> str:
    return title_of(draft.pattern.edits[0].new[0]) if draft.pattern else ""
