"""Whether making a pattern's edit at one place keeps the code working."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

from bot.engine.patterns.context import is_indexing
from bot.engine.patterns.matching import Filled, Match
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Term, Tree, holes_in
from bot.engine.patterns.variables import missing_members, names_in
from bot.engine.rewrite.spelling import NoSafeFixError, UnfitPlaceError
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role, walk_all

_PURE_CALLS = frozenset({"len", "str", "int", "float", "bool", "type", "isinstance", "repr"})


def check_meaning_is_kept(pattern: Pattern, match: Match) -> None:
    if pattern.after is None:
        raise NoSafeFixError("each example wrote something else")
    if match.through_variable:
        raise NoSafeFixError("part of it is in an earlier assignment")
    if match.is_scattered and not _can_be_gathered(match):
        raise NoSafeFixError("other statements run between its parts")
    if missing_members(pattern, match):
        raise NoSafeFixError("its class does not have the new member")
    source = match.nodes[0].source
    if not all(source.language.can_hold(term.node, source) for term in pattern.after):
        raise UnfitPlaceError("this kind of file cannot have such a statement")
    _check_effects(pattern, match)
    _check_evaluation(pattern, match)
    _check_operands(pattern, match)
    _check_new_variables(pattern, match)
    _check_arguments(pattern, match)


def has_effect(node: Node) -> bool:
    effects = node.source.language.effects
    return any(
        each.kind in effects
        or (each.role is Role.CALL and each.children[0].text not in _PURE_CALLS)
        for each in node.walk(into_blocks=False)
    )


def _can_be_gathered(match: Match) -> bool:
    """Whether the earlier statements can run later, where the last one is."""
    earlier = match.nodes[:-1]
    reads = (n for n in walk_all(earlier) if n.role in (Role.NAME, Role.SELF))
    return not any(map(has_effect, earlier)) and all(map(names.is_declaration, reads))


def _check_effects(pattern: Pattern, match: Match) -> None:
    if pattern.placement is Placement.INTO:
        return
    before = [hole.name for hole in holes_in(pattern.before)]
    after = [hole.name for hole in holes_in(pattern.after or ())]
    if pattern.is_beside:
        after = before + after

    def disturbed(holes: Filled) -> set[str]:
        acting = {name for name, nodes in holes.items() if any(map(has_effect, nodes))}
        old, new = ([name for name in side if name in acting] for side in (before, after))
        faults = {"repeated"} if Counter(new) - Counter(old) else set()
        faults |= {"dropped"} if set(old) - set(new) else set()
        order = [name for name in dict.fromkeys(old) if name in new]
        return faults | ({"reordered"} if order != list(dict.fromkeys(new)) else set())

    # What the author did to a call in an example, they would do here; but never run one twice.
    faults = disturbed(match.holes)
    for example in pattern.examples[:50] if faults else ():
        faults -= disturbed(example.holes) - {"repeated"}
    if faults:
        raise NoSafeFixError(f"a call in it would be {min(faults)}")


def _check_evaluation(pattern: Pattern, match: Match) -> None:
    """Code that may act or fail must run when it did, and a chain must end where it did."""
    after = pattern.after or ()
    if pattern.placement is not Placement.INSTEAD:
        return
    for name in {hole.name for hole in holes_in(after)}:
        nodes, shown = match.holes[name], [each.holes[name] for each in pattern.examples[:50]]
        is_moved = _is_always_run(name, pattern.before) != _is_always_run(name, after)
        if is_moved and _may_act(nodes) and not any(map(_may_act, shown)):
            raise NoSafeFixError("part of it would run at another time")
        if any(map(pattern.language.may_cut_short, nodes)):
            is_chained = any(
                _leads_a_chain(h) for h in holes_in((*pattern.before, *after)) if h.name == name
            )
            if is_chained and not (
                _is_one_chain(name, pattern.before) and _is_one_chain(name, after)
            ):
                raise NoSafeFixError("its result would be another when the value is missing")


def _may_act(nodes: Sequence[Node]) -> bool:
    values = [node for node in nodes if not node.is_statement and node.role is not Role.BLOCK]
    return any(map(has_effect, values)) or any(map(is_indexing, walk_all(values)))


def _is_always_run(name: str, terms: Sequence[Term]) -> bool:
    tops = {term.node for term in terms}
    ways = (
        takewhile(lambda n: n not in tops, (h.node, *h.node.ancestors()))
        for h in holes_in(terms)
        if h.name == name
    )
    return any(all(n.source.language.is_always_evaluated(n) for n in way) for way in ways)


def _leads_a_chain(hole: Hole) -> bool:
    return hole.node.is_first_in(Role.MEMBER) or hole.node.is_first_in(Role.CALL)


def _is_one_chain(name: str, terms: Sequence[Term]) -> bool:
    term = terms[0]
    while isinstance(term, Tree) and term.node.role in (Role.MEMBER, Role.CALL):
        term = term.children[0]
    return isinstance(term, Hole) and term.name == name and term is not terms[0]


def _check_operands(pattern: Pattern, match: Match) -> None:
    """A string may stand for a type in brackets, but no operator takes it as one."""
    for hole in holes_in(pattern.after or ()):
        is_operand = hole.node.parent is not None and hole.node.parent.child("operator")
        filled = match.holes[hole.name]
        if not (is_operand and _holds_text(filled)):
            continue
        was_index = any(is_indexing(n) for node in filled for n in islice(node.ancestors(), 2))
        if was_index and not any(_holds_text(each.holes[hole.name]) for each in pattern.examples):
            raise UnfitPlaceError("a string would become an operand")


def _holds_text(nodes: Sequence[Node]) -> bool:
    return any(node.kind == "text" for node in nodes)


def _check_new_variables(pattern: Pattern, match: Match) -> None:
    place, after = match.nodes[0], pattern.after or ()
    old = {node.text for node in names_in(pattern.before)}
    for node in names_in(after):
        name = match.renames.get(node.text, node.text)
        if node.text in old:
            continue
        if not names.declarations_of(node) and names.lookup(name, place):
            raise NoSafeFixError("a name that it needs is shadowed here")
        scope = node.source.language.scope_declared_in(node)
        if scope is None:
            continue
        is_inner = any(term.node.contains(scope) for term in after) and node is not after[0].node
        if (
            _would_capture(name, match)
            if is_inner and place.role is not Role.FUNCTION
            else _would_clobber(name, place, is_rename=node is after[0].node)
        ):
            raise NoSafeFixError("the variable that it adds is already in use")


def _would_capture(name: str, match: Match) -> bool:
    """Whether code that is carried into a new scope reads an outer variable of that name."""
    carried = walk_all(node for run in match.holes.values() for node in run)
    uses = (node for node in carried if node.role is Role.NAME and node.text == name)
    return not all(
        any(top.contains(found) for top in match.nodes for found in names.declarations_of(use))
        for use in uses
    )


def _would_clobber(name: str, place: Node, *, is_rename: bool) -> bool:
    if is_rename:
        return names.is_declaration(place) and bool(names.lookup(name, place))
    if place.role is Role.PARAMETERS or place.enclosing(Role.PARAMETERS):
        return False  # the body may be waiting for it; a repeated one is caught when it is parsed
    scope = next(place.source.language.scopes_around(place.statement))
    return any(each.role is Role.NAME for each in place.source.identifiers(name, scope))


def _check_arguments(pattern: Pattern, match: Match) -> None:
    first = match.nodes[0]
    holder = first if pattern.placement is Placement.INTO else first.parent
    if holder is None or holder.role is not Role.ARGUMENTS:
        return
    if pattern.placement is Placement.INTO:
        is_shown = any(edit.parent.child_in(Role.SPREAD) for edit in pattern.edits)
        if holder.child_in(Role.SPREAD) and not is_shown:
            raise NoSafeFixError("the unpacked arguments may already have it")
    elif pattern.before[0].node.role is Role.KEYED and first.role is not Role.KEYED:
        later = holder.children[first.index + 1 :]
        if pattern.after or any(item.role is not Role.KEYED for item in later):
            raise NoSafeFixError("the argument is given by position")
