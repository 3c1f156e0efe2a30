"""The variables and members that a pattern needs, declares and takes away at one place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from bot.engine.patterns.matching import Filled, Match
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, walk_terms
from bot.engine.symbols import classes, names
from bot.engine.symbols.classes import Lineage
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, title_of, walk_all


def names_in(terms: Iterable[Term]) -> list[Node]:
    """The names that a template spells out, other than imports and top-level definitions."""
    trees = (leaf.node for leaf in leaves_in(terms) if isinstance(leaf, Tree))
    return [node for node in trees if node.role is Role.NAME]


def needs_locals(pattern: Pattern) -> bool:
    """Whether it names a variable that only the examples' own functions have."""
    after = pattern.after or ()
    used = {n.text for n in names_in((*pattern.before, *after)) if names.declarations_of(n)}
    statements = (term for term in after if term.node.is_statement)
    return bool(used - {n.text for n in names_in(statements) if names.is_declaration(n)})


def declared_by(pattern: Pattern, match: Match) -> set[str]:
    found = (node.text for node in names_in(pattern.after or ()) if names.is_declaration(node))
    return {match.renames.get(name, name) for name in found}


def missing_variables(pattern: Pattern, match: Match) -> set[str]:
    """What the new code reads that does not exist at the place."""
    place, after = match.nodes[0], pattern.after or ()
    if names.is_declaration(place) and len(after) == 1 and after[0].node.role is Role.NAME:
        return set()  # it is renamed
    at = place.children[0] if pattern.placement is Placement.INTO and place.children else place
    used = {
        n: match.renames.get(n.text, n.text) for n in names_in(after) if names.declarations_of(n)
    }
    missing = {name for model, name in used.items() if not _is_ready(name, model, at)}
    selves = {leaf.node.text for leaf in leaves_in(after) if leaf.node.role is Role.SELF}
    return (missing | _missing_selves(selves, place)) - declared_by(pattern, match)


def _is_ready(name: str, model: Node, place: Node) -> bool:
    """Declared above, or by the same statement, or outside the function that reads it."""
    if names.symbol_named(name, place) and not names.symbol_of(model):
        return False  # a top-level name is not the examples' local one
    return any(
        each.start < place.start
        or each.enclosing_function is not place.enclosing_function
        or names.definition_named_by(each)
        or (each.statement is place.statement and not each.is_first_in(Role.ASSIGNMENT))
        for each in names.lookup(name, place)
    )


def _missing_selves(selves: set[str], place: Node) -> set[str]:
    functions = [node for node in place.ancestors() if node.role is Role.FUNCTION]
    if not place.source.language.name_for_self_is_declared:
        return set() if functions else selves
    lists = filter(None, (function.child_in(Role.PARAMETERS) for function in functions))
    return selves - {title_of(parameter) for each in lists for parameter in each.children}


def missing_members(pattern: Pattern, match: Match) -> set[str]:
    """The members that the new code reads from an object whose class plainly lacks them."""
    place, after = match.nodes[0], pattern.after or ()
    old = {leaf.node.text for leaf in leaves_in(pattern.before)}
    missing = set(_missing_from_replacement(after, place))
    for term in walk_terms(after):
        if not isinstance(term, Tree) or term.node.role is not Role.MEMBER:
            continue
        name = term.node.last_name
        is_stored = (place if term is after[0] else term.node).is_first_in(Role.ASSIGNMENT)
        if name in old or is_stored or isinstance(term.children[-1], Hole):
            continue
        here = _lineage_at(term.children[0], match) if _is_own_member(term.node, pattern) else None
        if here and here.classes and not here.member(name):
            missing.add(name)
    return missing


@remembered
def _is_own_member(member: Node, pattern: Pattern) -> bool:
    """Whether the examples got it from a class of the repository, and not from a library's."""
    name, there = member.last_name, classes.lineage_of_value(member.children[0])
    around = filter(None, {edit.result.enclosing(Role.CLASS) for edit in pattern.edits[:50]})
    is_there = bool(there and there.member(name))
    return is_there or any(classes.own_members(class_, name) for class_ in around)


def _lineage_at(receiver: Term, match: Match) -> Lineage | None:
    if isinstance(receiver, Hole):
        return next(map(classes.lineage_of_value, match.holes[receiver.name]), None)
    class_ = match.nodes[0].enclosing(Role.CLASS) if receiver.node.role is Role.SELF else None
    return classes.lineage_of(class_) if class_ else None


def _missing_from_replacement(after: Sequence[Term], place: Node) -> Iterator[str]:
    """One class is put for another, and the place goes on to a member that only the old one has."""
    if len(after) == 1 and isinstance(after[0], Reference) and place.is_first_in(Role.MEMBER):
        lineage, name = classes.lineage_of_value(after[0].node), place.siblings[-1].text
        if lineage and lineage.is_complete and not lineage.member(name):
            yield name


def orphaned_uses(pattern: Pattern, match: Match) -> list[Node]:
    """The uses elsewhere of variables whose declarations the fix takes away."""
    after = pattern.after
    if pattern.placement is not Placement.INSTEAD or after is None:
        return []
    kept = [
        node
        for hole in holes_in(after)
        for node in match.holes[hole.name]
        if node.role is not Role.NAME or _declares_outside(hole.node, after)
    ]
    redeclared = {node.text for node in names_in(after) if _declares_outside(node, after)}
    lost = filter(names.is_declaration, _walk_outside(match.nodes, kept))
    # A variable may move to an inner scope, and take the code that reads it along.
    moved = {node.text for hole in holes_in(after) for node in match.holes[hole.name]}
    moved |= declared_by(pattern, match)
    return [
        use
        for name in lost
        if name.text not in redeclared
        for use in _readers(name, match, () if name.text in moved else kept)
    ]


def occurrences_renamed_together(pattern: Pattern, match: Match) -> list[Node]:
    """If the fix gives a variable a name that is new here, each place where the variable stands."""
    old, after = match.nodes[0], pattern.after or ()
    is_renaming = len(after) == 1 and isinstance(after[0], Tree) and after[0].node.role is Role.NAME
    if not is_renaming or old.role is not Role.NAME or names.is_imported(old):
        return []
    new = match.renames.get(after[0].node.text, after[0].node.text)
    is_there = new in old.source.language.builtins or names.lookup(new, old)
    found = [] if is_there else names.declarations_of(old)
    return names.occurrences_of(found[0]) if found else []


def _readers(declaration: Node, match: Match, kept: Sequence[Node]) -> list[Node]:
    """The uses that outlive the fix, and may read what this declaration stores."""
    others = [
        node
        for node in names.occurrences_of(declaration)
        if any(each.contains(node) for each in kept)
        or not any(each.contains(node) for each in match.nodes)
    ]
    stores = [node for node in others if names.is_declaration(node) and not _is_updated(node)]
    uses = [node for node in others if node not in stores]
    following = next((use for use in uses if use.start > declaration.start), None)
    if not stores or following is None:
        return [] if stores else uses
    is_stored_again = any(
        declaration.start < each.start < following.start
        and each.statement is not following.statement  # whose value is read first
        for each in stores
    )
    return [] if is_stored_again else [following]


def _is_updated(name: Node) -> bool:
    """As by `+=`, which reads it first."""
    return name.parent is not None and name.parent.child("operator") is not None


def _declares_outside(name: Node, after: Sequence[Term]) -> bool:
    scope = name.source.language.scope_declared_in(name) if name.role is Role.NAME else None
    tops = (term.node for term in after if term.node.role is not Role.FUNCTION)
    return scope is not None and not any(top.contains(scope) for top in tops)


def _walk_outside(nodes: Iterable[Node], kept: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node not in kept:
            yield node
            yield from _walk_outside(node.children, kept)


def reads_own_variable(pattern: Pattern, match: Match) -> bool:
    """Whether a hole uses a variable of the old code in a way that no example did."""
    found = _dependencies(match.holes) if len(pattern.before) > 1 and pattern.examples else set()
    return bool(
        found and found.difference(*(_dependencies(e.holes) for e in pattern.examples[:20]))
    )


def _dependencies(holes: Filled) -> set[tuple[str, str]]:
    own = {run[0].text: name for name, run in holes.items() if run and names.is_declaration(run[0])}
    return {
        (name, own[node.text])
        for name, run in holes.items()
        for node in walk_all(run)
        if node.role is Role.NAME and own.get(node.text, name) != name
    }
