"""Several patterns can point at one place. This keeps the best of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from bot.engine.definitions import Fate, Upheaval
from bot.engine.patterns import Placement
from bot.engine.rewrite import Rewrite
from bot.engine.suspects import BROKEN, Suspect
from bot.engine.syntax import Node, Role, title_of
from bot.engine.terms import holes_in, walk_terms


def distinct(suspects: Iterable[Suspect]) -> list[Suspect]:
    kept: list[Suspect] = []
    in_statement: dict[Node, list[Suspect]] = defaultdict(list)
    below: dict[Node, list[Suspect]] = defaultdict(list)
    for suspect in sorted(suspects, key=_merit, reverse=True):
        own = [node.statement for node in suspect.nodes]
        outer = [node for node in own[0].ancestors() if node.is_statement]
        rivals = [other for each in (*own, *outer) for other in in_statement[each]]
        rivals += [other for each in suspect.nodes for other in below[each]]
        rival = next((other for other in rivals if _are_one(suspect, other)), None)
        if rival is None:
            kept.append(suspect)
            for statement in own:
                in_statement[statement].append(suspect)
            for statement in outer:
                below[statement].append(suspect)
        elif suspect.strength >= BROKEN > rival.strength:
            rival.reason = suspect.reason
        if rival is not None and _awaits_its_definition(suspect):
            rival.needs_others = True
            if not suspect.rewrite:
                rival.withdraw_fix("the definition still has the old name")
    return kept


def _awaits_its_definition(suspect: Suspect) -> bool:
    return isinstance(suspect.cause, Upheaval) and suspect.cause.fate is Fate.AWAITED


def _merit(suspect: Suspect) -> tuple[bool, bool, int, float]:
    """One with a fix; then one that was repeated; then the one that knows most of the place."""
    pattern = suspect.pattern
    is_repeated = pattern is not None and (len(pattern.edits) > 1 or pattern.known is not None)
    size = len(list(walk_terms(pattern.before))) if pattern else 1
    size += suspect.nodes[0].role is Role.MEMBER
    return suspect.rewrite is not None, is_repeated, size, suspect.strength


def removes(suspect: Suspect, node: Node) -> bool:
    """Whether the node is in a part of the suspect that its fix does not keep."""
    pattern, match = suspect.pattern, suspect.match
    if not any(each.contains(node) for each in suspect.nodes):
        return False
    if pattern is None or match is None:
        return not _is_unfit_list(suspect) or suspect.nodes[0] in (node, node.parent)
    holes = holes_in(pattern.before if pattern.after is None else pattern.after)
    carried = (each for hole in holes for each in match.holes[hole.name])
    return _replaces(suspect) and not any(each.contains(node) for each in carried)


def _replaces(suspect: Suspect) -> bool:
    return suspect.pattern is None or suspect.pattern.placement is Placement.INSTEAD


def _is_unfit_list(suspect: Suspect) -> bool:
    return suspect.pattern is None and suspect.nodes[0].role in (Role.ARGUMENTS, Role.PARAMETERS)


def _are_one(one: Suspect, better: Suspect) -> bool:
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


def _inserted_title(suspect: Suspect) -> str:
    return title_of(suspect.pattern.edits[0].new[0]) if suspect.pattern else ""
