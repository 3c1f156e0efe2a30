"""Whether a match plays the part that the examples played. The same words often do not."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import classes, names
from bot.engine.context import Context, is_indexing
from bot.engine.lists import changes_arguments, other_list
from bot.engine.syntax import Node, Role
from bot.engine.terms import Reference
from bot.engine.values import is_particular

_NOTHING = ("null", "undefined", "none")


def other_role(
    place: Context, examples: Sequence[Context], *, is_broken: bool = False
) -> str | None:
    """How the place differs. `is_broken` says that it surely uses the changed definition."""
    known = place.pattern.known
    positions = {each.position for each in examples}.union(known.positions if known else ())
    if place.position not in positions:
        return "the same words have another role here"
    if place.position.startswith("import") and not _imports_the_same(place, examples):
        return "it imports other names than the examples did"
    if not is_broken and (difference := _other_use(place, examples)):
        return difference
    if is_particular(place, examples):
        return "the value is particular to its place"
    if difference := other_list(place, examples):
        return difference
    if place.pattern.is_wrapping and not _is_like_the_wrapped(place, examples):
        return "it is not the same kind of value in the same position"
    origin, is_named = _origin(place.first), not place.pattern.is_wrapping and not is_broken
    if is_named and origin is not None and all(_origin(e.first) is (not origin) for e in examples):
        return "it is another variable with the same name"
    if is_named and origin is not None and _is_inlined_elsewhere(place):
        return "it is another function's variable, which is still declared"
    if not is_broken and _is_of_unrelated_class(place, examples):
        return "it belongs to an unrelated class"
    return None


def belongs_to_a_library(place: Context, examples: Sequence[Context]) -> bool:
    """As `warnings.warn` does, where the examples were about some logger's `warn`."""

    def is_library(receiver: Node | None) -> bool:
        symbol = names.symbol_of(receiver) if receiver and receiver.role is Role.NAME else None
        return symbol is not None and len(symbol) == 1 and not symbol[0].startswith(".")

    receiver = place.receiver
    if receiver is None or not (place.first.contains(receiver) or changes_arguments(place)):
        return False
    return is_library(receiver) and not any(is_library(each.receiver) for each in examples)


def _imports_the_same(place: Context, examples: Sequence[Context]) -> bool:
    """The new module is known to have only what the examples took from it."""

    def members(at: Context) -> set[str]:
        language = at.first.source.language
        declared = filter(names.is_declaration, at.first.statement.walk())
        module = language.module_named_by(at.first) or ()
        symbols = filter(None, map(language.imported_as, declared))
        return {".".join(symbol[len(module) :]) for symbol in symbols}

    return not members(place).isdisjoint(set().union(*map(members, examples)))


def _other_use(place: Context, examples: Sequence[Context]) -> str | None:
    pattern = place.pattern
    sides = (*pattern.before, *(pattern.after or ()))
    is_renaming = len(sides) == 2 and all(isinstance(term, Reference) for term in sides)
    if len(sides) == 2 and pattern.after and _is_called_no_more(place, examples):
        return "the examples put a function for a class's call, and here the class is not called"
    is_first_annotation = place.is_in_annotation and not any(e.is_in_annotation for e in examples)
    is_type = place.first.kind.endswith("_type")  # such code runs nowhere
    if is_first_annotation and not (is_renaming or is_type):
        return "the examples changed code that runs, and this is an annotation"
    if _is_about_nothing(place, examples):
        return "no example was about a missing value"
    is_extended = len(sides) == 2 and sides[1].node.code.startswith(sides[0].node.code + b".")
    if (is_renaming and not is_extended) or place.position != "value":
        return None
    if place.use in {each.use for each in examples}:
        return None
    is_callee = (
        all(each.use == Role.CALL.name for each in examples)
        and place.first.role is Role.NAME
        and not (len(sides) == 2 and all(term.node.role is Role.NAME for term in sides))
    )
    is_indexed_twice = place.use == "indexed" and is_indexing(sides[-1].node)
    is_other_member = is_extended and place.use == Role.MEMBER.name
    is_other = is_callee or is_indexed_twice or is_other_member
    return "the value is used in another way here" if is_other else None


def _is_called_no_more(place: Context, examples: Sequence[Context]) -> bool:
    old, new = (
        side[0].node.last_name for side in (place.pattern.before, place.pattern.after or ())
    )
    is_for_function = names.is_class_name(old) and new[:1].islower() and new != old.lower()
    uses = {each.use for each in examples}
    return is_for_function and uses == {Role.CALL.name} and place.use not in uses


def _is_about_nothing(place: Context, examples: Sequence[Context]) -> bool:
    """Beside `null` or `None`, an operator may mean something else, as `== null` does."""

    def has_nothing(at: Context) -> bool:
        return any(node.kind in _NOTHING for node in at.first.children)

    is_operation = place.first.child("operator") is not None
    return is_operation and has_nothing(place) and not any(map(has_nothing, examples))


def _is_like_the_wrapped(place: Context, examples: Sequence[Context]) -> bool:
    first, *others = {each.first.last_name for each in examples}
    is_one_thing = len(examples) > 1 and not others and first.isidentifier()
    if is_one_thing and place.first.last_name != first:
        return False
    return any(_stands_like(place, each) for each in examples)


def _stands_like(place: Context, example: Context) -> bool:
    ours, theirs = place.first, example.first
    assert ours.parent and theirs.parent
    if ours.kind != theirs.kind and (Role.LITERAL in (ours.role, theirs.role) or not place.owner):
        return False
    if (ours.parent.kind, ours.field) != (theirs.parent.kind, theirs.field):
        return False
    if (ours.index > 0) != (theirs.index > 0):
        return False
    if ours.parent.kind.startswith("subscript"):
        return ours.siblings[0].last_name == theirs.siblings[0].last_name
    has_key = ours.parent.role is Role.KEYED
    return place.slot == example.slot and (has_key or place.has_owner_of(example))


def _is_inlined_elsewhere(place: Context) -> bool:
    """The examples put an expression for a variable. That says nothing about the next file's."""
    pattern = place.pattern
    is_inlined = bool(pattern.after) and (pattern.after or ())[0].node.role is not Role.NAME
    is_use = place.position == "value" and place.first.text in pattern.edits[0].gist[0]
    return is_inlined and is_use and not pattern.examples_in[place.first.source]


def _origin(node: Node) -> bool | None:
    """For a local variable, whether it is a parameter."""
    found = (
        names.declarations_of(node) if node.role is Role.NAME and not names.symbol_of(node) else []
    )
    return found[0].enclosing(Role.PARAMETERS) is not None if found else None


def _is_of_unrelated_class(place: Context, examples: Sequence[Context]) -> bool:
    receiver, theirs = place.receiver, [each.receiver_classes for each in examples]
    known = list(filter(None, theirs))
    if receiver is None or not known or not frozenset.intersection(*known):
        return False
    if not place.receiver_classes or any(place.receiver_classes & each for each in known):
        return False
    # A member that the class lacks comes from a library's class, which may be anyone's ancestor.
    lineage = classes.lineage_of_value(receiver)
    name = receiver.parent.last_name if receiver.parent else ""
    has_its_own = lineage is not None and lineage.member(name) is not None
    return has_its_own or (all(theirs) and (receiver.role is not Role.SELF or lineage is None))
