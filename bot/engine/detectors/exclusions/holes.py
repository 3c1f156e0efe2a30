"""Where an edit's correctness depends on what a hole holds, the hole is no wider than its examples.

An edit depends on the code that it drops, unwraps or changes further: `raise e` becomes `raise`
only for the caught exception. What it merely carries over may be anything, unless the old form
names nothing else, and the holes are all there is to know it by.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from bot.engine.patterns.context import Context
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, holes_in
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role

_NOTHING = ("null", "undefined", "none")
_Run = Sequence[Node]


def wider_than_the_examples(place: Context, examples: Sequence[Context]) -> str | None:
    is_wider = not all(_fits(place, examples))
    return "the edit depends on what the examples held, and this differs" if is_wider else None


def _fits(place: Context, examples: Sequence[Context]) -> Iterator[bool]:
    pattern, after = place.pattern, place.pattern.after
    if pattern.placement is not Placement.INSTEAD or after is None:
        return
    carried = {hole.name for hole in holes_in(after)}
    is_unwrapping = len(after) == 1 and isinstance(after[0], Hole)
    for name, ours in place.match.holes.items():
        theirs = [each.match.holes[name] for each in examples]
        if any(node.is_statement or node.role is Role.BLOCK for node in ours):
            continue
        if name not in carried:
            yield _keeps_to(ours, theirs, _stands_for)
        if not pattern.names_something and any(node.is_first_in(Role.CALL) for node in ours):
            yield ours[0].last_name in {run[0].last_name for run in theirs}
        if name in carried and is_unwrapping and not _names_a_library(pattern):
            yield _sorts(ours, _sort) in {_sorts(run, _sort) for run in theirs}
        elif (after and name not in carried) or _is_changed_further(pattern, name):
            yield all(_keeps_to(ours, theirs, view) for view in (_kind, _sort))
            values = {_sorts(run, _value) for run in theirs}
            # The new form may say by itself what a value said, as "once" says 1.
            is_said = name not in carried and len(values) < len(theirs)
            yield not is_said or any(None in v for v in values) or _sorts(ours, _value) in values
        elif not pattern.names_something:
            yield _keeps_to(ours, theirs, _member) and _is_about_nothing([ours]) <= (
                _is_about_nothing(theirs)
            )
    for leaf in (each.node for each in pattern.gone if each.node.role is Role.NAME):
        meant, found = _stands_for(leaf), place.first.source.identifiers(leaf.text, place.first)
        yield not meant or all(_stands_for(name) == meant for name in found)
    if place.arguments is not None and not pattern.renames_within_module:
        given = [each.arguments for each in examples if each.arguments is not None]
        if given and not any(given):
            yield not place.arguments
        elif given and not pattern.names_something:
            yield _keeps_to(place.arguments[:1], [each[:1] for each in given], _kind)


def _names_a_library(pattern: Pattern) -> bool:
    """Such a wrapper is dropped for its own sake, and a builtin because the value needs none."""
    return any(names.is_imported(leaf.node.leftmost) for leaf in pattern.gone)


def _is_changed_further(pattern: Pattern, hole: str) -> bool:
    pairs = zip(pattern.edits, pattern.examples, strict=True)
    return all(any(map(edit.is_kept, example.holes[hole])) for edit, example in pairs)


def _keeps_to(ours: _Run, theirs: Sequence[_Run], view: Callable[[Node], Hashable]) -> bool:
    """Whether it has what all the examples have, seen in this way."""
    seen = {_sorts(run, view) for run in theirs}
    is_agreed = len(theirs) > 1 and len(seen) == 1 and None not in next(iter(seen))
    return not is_agreed or _sorts(ours, view) in seen


def _sorts(run: _Run, view: Callable[[Node], Hashable]) -> tuple[Hashable, ...]:
    return tuple(map(view, run))


def _kind(node: Node) -> Hashable:
    return node.kind


def _member(node: Node) -> Hashable:
    return node.last_name if node.role in (Role.MEMBER, Role.LABEL) else None


def _value(node: Node) -> Hashable:
    return node.text if node.role is Role.LITERAL else None


def _stands_for(node: Node) -> Hashable:
    """What the new form can find without being told: the caught exception, or the class."""
    found = names.declarations_of(node) if node.role is Role.NAME else []
    around = [each.statement for each in found if each.statement.contains(node)]
    is_caught = any(each.kind == "try_statement" for each in around)
    return "exception" if is_caught else "class" if node.enclosing(Role.CLASS) in around else None


def _sort(node: Node) -> Hashable:
    """As much as the code shows of what a value is."""
    if node.role is Role.CALL:
        return node.kind, node.children[0].last_name
    if operator := node.child("operator"):
        literals = frozenset(n.kind for n in node.children if n.role is Role.LITERAL)
        return operator.text, literals
    return node.kind, len(node.children) == 1, _member(node)


def _is_about_nothing(runs: Sequence[_Run]) -> bool:
    """Beside `null` or `None`, an operator may mean something else, as `== null` does."""
    return any(node.kind in _NOTHING for run in runs for node in run)
