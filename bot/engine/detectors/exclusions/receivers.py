"""Whether a member or a variable is that of another thing than the examples' was."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.patterns import variables
from bot.engine.patterns.context import Context, Position
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role


def of_a_library(place: Context, examples: Sequence[Context]) -> str | None:
    """As `warnings.warn` is, where the examples were about some logger's `warn`."""
    receiver = place.receiver
    if receiver is None or not (place.first.contains(receiver) or place.changes_arguments):
        return None
    is_other = _is_library(receiver) and not any(_is_library(each.receiver) for each in examples)
    return "it is a member of a library's module" if is_other else None


def _is_library(receiver: Node | None) -> bool:
    symbol = names.symbol_of(receiver) if receiver and receiver.role is Role.NAME else None
    return symbol is not None and len(symbol) == 1 and not symbol[0].startswith(".")


def of_another_thing(place: Context, examples: Sequence[Context]) -> str | None:
    if _has_its_own_member(place, examples):
        return "its class defines a member of that name for itself"
    if _sets_up_the_old_beside_the_new(place):
        return "it defines the old member, and its class has the new one beside it"
    if _is_of_unrelated_class(place, examples):
        return "it belongs to an unrelated class"
    if variables.missing_members(place.pattern, place.match):
        return "its class does not have the new member"
    if not place.pattern.is_wrapping and _is_another_variable(place, examples):
        return "it is another variable with the same name"
    return None


def _has_its_own_member(place: Context, examples: Sequence[Context]) -> bool:
    """The examples left one member for another, and this is bound to a third of the same name."""
    receiver, member = place.receiver, place.receiver.parent if place.receiver else None
    lineage = classes.lineage_of_value(receiver) if receiver else None
    gone = {leaf.node.last_name for leaf in place.pattern.gone}
    if member is None or lineage is None or member.last_name not in gone:
        return False
    own = lineage.member(member.last_name)
    owner = classes.class_defining(own) if own and names.definition_named_by(own) else None
    theirs = (each.receiver_classes for each in examples)
    return owner is not None and not any(classes.identity_of(owner) in each for each in theirs)


def _sets_up_the_old_beside_the_new(place: Context) -> bool:
    node, after = place.first, place.pattern.after or ()
    class_ = classes.class_defining(node.children[-1]) if node.role is Role.MEMBER else None
    if class_ is None or len(after) != 1 or after[0].node.role is not Role.MEMBER:
        return False
    is_only_one = len(classes.own_members(class_, node.last_name)) == 1
    moved_a_store = any(classes.is_stored(edit.site) for edit in place.pattern.edits)
    return (
        is_only_one
        and not moved_a_store
        and bool(classes.own_members(class_, after[0].node.last_name))
    )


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


def _is_another_variable(place: Context, examples: Sequence[Context]) -> bool:
    pattern, is_parameter = place.pattern, _is_parameter(place.first)
    if is_parameter is None:
        return False
    # An expression that was put for a variable says nothing about the next file's.
    is_inlined = any(term.node.role is not Role.NAME for term in pattern.after or ())
    is_read = place.position is Position.VALUE and place.first.text in pattern.edits[0].gist[0]
    if is_inlined and is_read and place.first.source.path not in pattern.paths:
        return True
    return all(_is_parameter(each.first) is (not is_parameter) for each in examples)


def _is_parameter(node: Node) -> bool | None:
    """None unless it is a local variable."""
    is_local = node.role is Role.NAME and not names.symbol_of(node)
    found = names.declarations_of(node) if is_local else []
    return found[0].enclosing(Role.PARAMETERS) is not None if found else None
