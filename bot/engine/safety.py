"""Whether a pattern applies at a place, given its variables, and whether its fix is safe there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.engine import classes, names
from bot.engine.alignment import title_of
from bot.engine.matching import Match
from bot.engine.patterns import Pattern, Placement
from bot.engine.spelling import NoSafeFixError
from bot.engine.syntax import Node, Role, walk_all
from bot.engine.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, walk_terms


def check_meaning_is_kept(pattern: Pattern, match: Match) -> None:
    if pattern.after is None:
        raise NoSafeFixError("each example wrote something else")
    if match.through_variable:
        raise NoSafeFixError("part of it is in an earlier assignment")
    if match.is_scattered and any(map(has_effect, match.nodes[:-1])):
        raise NoSafeFixError("other statements run between its parts")
    _check_effects(pattern, match)
    _check_new_variables(pattern, match)
    _check_arguments(pattern, match)


def has_effect(node: Node) -> bool:
    language = node.source.language
    return any(
        each.kind in language.effects
        or (each.role is Role.CALL and each.children[0].text not in _PURE_CALLS)
        for each in node.walk(into_blocks=False)
    )


_PURE_CALLS = frozenset({"len", "str", "int", "float", "bool", "type", "isinstance", "repr"})


def _check_effects(pattern: Pattern, match: Match) -> None:
    if pattern.placement is Placement.INTO:
        return
    before = [hole.name for hole in holes_in(pattern.before)]
    after = [hole.name for hole in holes_in(pattern.after or ())]
    if pattern.placement is not Placement.INSTEAD:
        after = before + after

    def disturbed(holes: dict[str, tuple[Node, ...]]) -> set[str]:
        acting = {name for name, nodes in holes.items() if any(map(has_effect, nodes))}
        old, new = ([name for name in side if name in acting] for side in (before, after))
        faults = {"repeated"} if Counter(new) - Counter(old) else set()
        faults |= {"dropped"} if set(old) - set(new) else set()
        order = [name for name in dict.fromkeys(old) if name in new]
        return faults | ({"reordered"} if order != list(dict.fromkeys(new)) else set())

    # What the author did to a call in an example, they would do here; but never run one twice.
    accepted = {fault for example in pattern.examples for fault in disturbed(example.holes)}
    if faults := disturbed(match.holes) - (accepted - {"repeated"}):
        raise NoSafeFixError(f"a call in it would be {min(faults)}")


def _local_names(terms: Iterable[Term]) -> list[Node]:
    return [
        leaf.node
        for leaf in leaves_in(terms)
        if isinstance(leaf, Tree) and leaf.node.role is Role.NAME
    ]


def needs_locals(pattern: Pattern) -> bool:
    """Whether it names a variable that only the examples' own functions have."""
    leaves = leaves_in((*pattern.before, *(pattern.after or ())))
    trees = (leaf for leaf in leaves if isinstance(leaf, Tree) and not leaf.is_global)
    variables = [leaf.node for leaf in trees if leaf.node.role is Role.NAME]
    statements = [term.node for term in pattern.after or () if term.node.is_statement]
    own = (n for n in variables if any(each.contains(n) for each in statements))
    declared = {node.text for node in own if names.is_declaration(node)}
    return any(node.text not in declared for node in variables)


def declared_by(pattern: Pattern, match: Match) -> set[str]:
    """The variables that the fix declares."""
    found = (n.text for n in _local_names(pattern.after or ()) if names.is_declaration(n))
    return {match.renames.get(name, name) for name in found}


def _check_new_variables(pattern: Pattern, match: Match) -> None:
    place = match.nodes[0]
    is_rename = len(pattern.after or ()) == 1 and (pattern.after or ())[0].node.role is Role.NAME
    old = {node.text for node in _local_names(pattern.before)}
    for node in _local_names(pattern.after or ()):
        name = match.renames.get(node.text, node.text)
        if node.text in old:
            continue
        if names.is_declaration(node):
            scope = next(place.source.language.scopes_around(place.statement))
            taken = [n for n in place.source.identifiers(name, scope) if n.role is Role.NAME]
            is_parameter = node.enclosing(Role.PARAMETERS) is not None
            if (
                taken
                and not is_parameter
                and (not is_rename or (names.lookup(name, place) and names.is_declaration(place)))
            ):
                raise NoSafeFixError("the variable that it adds is already in use")
        elif not names.declarations_of(node) and names.lookup(name, place):
            raise NoSafeFixError("a name that it needs is shadowed here")


def _check_arguments(pattern: Pattern, match: Match) -> None:
    first = match.nodes[0]
    holder = first if pattern.placement is Placement.INTO else first.parent
    if holder is None or holder.role is not Role.ARGUMENTS:
        return
    new = [term.node for term in pattern.after or ()]
    if pattern.placement is Placement.INTO:
        if any(item.role is Role.SPREAD for item in holder.children):
            if not any(n.role is Role.SPREAD for e in pattern.edits for n in e.parent.children):
                raise NoSafeFixError("the unpacked arguments may already have it")
    elif pattern.before[0].node.role is Role.KEYED and first.role is not Role.KEYED:
        later = holder.children[first.index + 1 :]
        if new or any(item.role is not Role.KEYED for item in later):
            raise NoSafeFixError("the argument is given by position")


def missing_variables(pattern: Pattern, match: Match) -> set[str]:
    """What the new code reads that does not exist at the place."""
    place = match.nodes[0]
    at = place.children[0] if pattern.placement is Placement.INTO and place.children else place
    missing = set()
    for node in _local_names(pattern.after or ()):
        name = match.renames.get(node.text, node.text)
        if names.declarations_of(node) and not _is_ready(name, at):
            missing.add(name)
    uses_self = any(leaf.node.role is Role.SELF for leaf in leaves_in(pattern.after or ()))
    if uses_self and place.enclosing_function is None:
        missing.add("self")
    elif uses_self and place.source.language.name_for_self_is_declared:
        selves = {
            leaf.node.text for leaf in leaves_in(pattern.after or ()) if leaf.node.role is Role.SELF
        }
        functions = (n for n in place.ancestors() if n.role is Role.FUNCTION)
        parameters = {
            title_of(p)
            for f in functions
            for c in f.children
            if c.role is Role.PARAMETERS
            for p in c.children
        }
        missing |= selves - parameters
    return missing - declared_by(pattern, match)


def _is_ready(name: str, place: Node) -> bool:
    found = names.lookup(name, place)
    function = place.enclosing_function
    return any(
        each.start < place.start
        or each.enclosing_function is not function
        or names.definition_named_by(each)
        or each.enclosing(Role.OTHER) is not None
        and each.statement is place.statement
        and each.parent is not None
        and each.parent.kind == "for_in_clause"
        for each in found
    )


def missing_members(pattern: Pattern, match: Match) -> set[str]:
    """The members that the new code reads from an object whose class plainly lacks them."""
    missing = set()
    place, top = match.nodes[0], (pattern.after or (None,))[0]
    if isinstance(top, Reference) and place.is_first_in(Role.MEMBER) and place.parent:
        found = names.resolve(top.symbol, pattern.language, place.source.project).declaration
        is_closed = (
            found
            and found.parent
            and found.field == "name"
            and found.parent.role is Role.CLASS
            and not classes.lineage_of(found.parent).identities[1:]
        )
        if (
            is_closed
            and found
            and not found.source.identifiers(place.parent.last_name, found.parent)
        ):
            missing.add(place.parent.last_name)
    old = {leaf.node.text for leaf in leaves_in(pattern.before)}
    for term in walk_terms(pattern.after or ()):
        if not (isinstance(term, Tree) and term.node.role is Role.MEMBER):
            continue
        name, inner = term.node.last_name, term.children[0]
        if (
            name in old
            or term.node.is_first_in(Role.ASSIGNMENT)
            or isinstance(term.children[-1], Hole)
        ):
            continue
        if match.nodes[0].is_first_in(Role.ASSIGNMENT) and term is (pattern.after or ())[0]:
            continue
        if isinstance(inner, Hole) and match.holes[inner.name]:
            lineage = classes.lineage_of_value(match.holes[inner.name][0])
        elif inner.node.role is Role.SELF and (class_ := match.nodes[0].enclosing(Role.CLASS)):
            lineage = classes.lineage_of(class_)
        else:
            continue
        model = classes.lineage_of_value(term.node.children[0])
        if (
            lineage
            and lineage.classes
            and model
            and model.member(name)
            and not lineage.member(name)
        ):
            missing.add(name)
    return missing


def orphaned_uses(pattern: Pattern, match: Match) -> list[Node]:
    """The uses elsewhere of variables whose only declarations the fix takes away."""
    if pattern.placement is not Placement.INSTEAD or pattern.after is None:
        return []
    kept = [
        node
        for hole in holes_in(pattern.after)
        for node in match.holes[hole.name]
        if node.role is not Role.NAME or _declares_outside(hole.node, pattern.after)
    ]
    still_declared = {
        n.text for n in _local_names(pattern.after) if _declares_outside(n, pattern.after)
    }
    orphans = []
    for name in _walk_outside(match.nodes, kept):
        if not names.is_declaration(name) or name.text in still_declared:
            continue
        others = [
            n for n in names.occurrences_of(name) if not any(m.contains(n) for m in match.nodes)
        ]
        uses = [n for n in others if not names.is_declaration(n)]
        redeclared = [n for n in others if names.is_declaration(n)]
        if not redeclared:
            orphans += uses
        elif uses_after := [n for n in uses if n.start > name.start]:
            orphans += (
                []
                if any(
                    name.start < n.start < uses_after[0].start
                    or n.statement is uses_after[0].statement
                    for n in redeclared
                )
                else uses_after[:1]
            )
    return orphans


def _declares_outside(name: Node, after: Sequence[Term]) -> bool:
    scope = name.source.language.scope_declared_in(name) if name.role is Role.NAME else None
    return scope is not None and not any(
        term.node.contains(scope) and term.node.role is not Role.FUNCTION for term in after
    )


def _walk_outside(nodes: Iterable[Node], kept: Sequence[Node]) -> Iterable[Node]:
    for node in nodes:
        if node not in kept:
            yield node
            yield from _walk_outside(node.children, kept)


def reads_own_variable(pattern: Pattern, match: Match) -> bool:
    """Whether a hole uses a variable of the old code in a way that no example did."""

    def dependencies(holes: dict[str, tuple[Node, ...]]) -> set[tuple[str, str]]:
        own = {n[0].text: name for name, n in holes.items() if n and names.is_declaration(n[0])}
        return {
            (name, own[node.text])
            for name, nodes in holes.items()
            for node in walk_all(nodes)
            if node.role is Role.NAME and own.get(node.text, name) != name
        }

    found = dependencies(match.holes) if len(pattern.before) > 1 and pattern.examples else None
    return bool(found and found.difference(*(dependencies(e.holes) for e in pattern.examples[:20])))


def is_inside_replacement(pattern: Pattern, match: Match) -> bool:
    """Whether the new code would be calling the very definition that it stands in."""
    place = match.nodes[0]
    around = {names.name_of(n) for n in place.ancestors() if n.role in (Role.FUNCTION, Role.CLASS)}
    old = {leaf.node.last_name for leaf in leaves_in(pattern.before)}
    for leaf in leaves_in(pattern.after or ()):
        name = leaf.node.last_name
        if name in old or name not in around:
            continue
        if not isinstance(leaf, Reference):
            parent = leaf.node.parent
            if parent and (parent.role is Role.MEMBER or leaf.node.is_first_in(Role.CALL)):
                return True
        elif found := names.resolve(
            leaf.symbol, pattern.language, place.source.project
        ).declaration:
            definition = names.definition_named_by(found)
            if definition and definition.contains(place) and definition.role is Role.FUNCTION:
                return True
    return False
