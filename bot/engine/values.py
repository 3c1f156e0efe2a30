"""Whether the examples changed a value that belongs to its own place, such as an expected count."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import names
from bot.engine.context import Context
from bot.engine.grouping import adds_return_type
from bot.engine.patterns import Pattern, Placement
from bot.engine.syntax import Role
from bot.engine.terms import holes_in

_SHORTEST_TELLING_VALUE = 3
_TRUTHS = ("true", "false")


def is_particular(place: Context, examples: Sequence[Context]) -> bool:
    pattern, first = place.pattern, place.first
    if first.role is Role.SELF and pattern.after:
        return True
    if _drops_another_number(place, examples) or _only_reorders_values(pattern):
        return True
    if _is_plain_value_elsewhere(place, examples) or _is_recased_elsewhere(place, examples):
        return True
    if adds_return_type(pattern.edits[0]):
        return names.name_of(first) not in {names.name_of(each.first) for each in examples}
    if pattern.after == () and all(each.first.role is Role.LITERAL for each in examples):
        return first.key not in {each.first.key for each in examples}
    is_count = first.role is Role.LITERAL and first.kind != "text"
    is_keyed = first.parent is not None and first.parent.role is Role.KEYED
    is_default = first.statement.role is Role.FUNCTION
    has_key = (is_keyed or is_default) and place.label in {each.label for each in examples}
    new = [term.node.kind for term in pattern.after or ()]
    is_flipped = first.kind in _TRUTHS and len(new) == 1 and new[0] in _TRUTHS
    return is_count and not has_key and (new == [first.kind] or is_flipped)


def _only_reorders_values(pattern: Pattern) -> bool:
    edit = pattern.edits[0]
    values = [n for n in edit.nodes(edit.old) if n.role is not Role.LIST]
    is_data = edit.site.role is Role.LIST and all(node.role is Role.LITERAL for node in values)
    return is_data and not any(edit.gist) and bool(holes_in(pattern.before))


def _is_plain_value_elsewhere(place: Context, examples: Sequence[Context]) -> bool:
    """An empty string or a zero means something only by what it is given to."""
    first = place.first
    is_plain = first.role is Role.LITERAL and len(first.text.strip('"')) < _SHORTEST_TELLING_VALUE
    if not is_plain or len(place.match.nodes) > 1 or place.pattern.is_wrapping:
        return False
    has_label = bool(place.label) and any(place.label == each.label for each in examples)
    return not has_label and all(place.taker != each.taker for each in examples)


def _is_recased_elsewhere(place: Context, examples: Sequence[Context]) -> bool:
    """Whether the case of a text matters is up to what it is used with."""
    gone, come = ([text.lower() for text in side] for side in place.pattern.edits[0].gist)
    is_recased = place.first.kind == "text" and bool(gone) and gone == come
    theirs = {each.counterpart for each in examples}
    return is_recased and place.counterpart not in theirs | {""}


def _drops_another_number(place: Context, examples: Sequence[Context]) -> bool:
    """The new form may say by itself what the examples' number said, as "once" does."""
    pattern = place.pattern
    carried = {hole.name for hole in holes_in(pattern.after or ())}
    is_replaced = pattern.after and pattern.placement is Placement.INSTEAD
    for name, run in place.match.holes.items() if is_replaced else ():
        is_number = len(run) == 1 and run[0].text.isdecimal()
        theirs = [node.text for each in examples for node in each.match.holes[name]]
        if is_number and name not in carried and run[0].text not in theirs:
            return all(map(str.isdecimal, theirs))
    return False
