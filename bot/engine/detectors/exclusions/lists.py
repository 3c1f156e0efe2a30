"""Whether a list of arguments, parameters or entries is like those that the examples changed."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.patterns.context import Context
from bot.engine.patterns.pattern import Placement
from bot.engine.symbols import classes, names
from bot.engine.symbols.deprecation import decorators_of
from bot.engine.syntax.nodes import Node, Role, title_of


def other_list(place: Context, examples: Sequence[Context]) -> str | None:
    if place.changes_arguments and (difference := _other_call(place, examples)):
        return difference
    if _has_other_entries(place, examples):
        return "it has other entries than the examples had"
    return None


def _other_call(place: Context, examples: Sequence[Context]) -> str | None:
    pattern = place.pattern
    is_named = bool(title_of((pattern.edits[0].old or pattern.edits[0].new)[0]))
    # A keyword that changed for several callees may be changing for every one.
    earlier = set(pattern.known.callees if pattern.known else ())
    is_for_any = is_named and max(len({each.owner for each in examples}), len(earlier)) > 1
    is_added = pattern.placement is Placement.INTO
    takes_it = _takes_keyword(place) if is_named else None
    if is_added and takes_it is False:
        return "what is called here has no such parameter"
    # Another callee is part of the change if it has come to take the keyword, or ceased to.
    has_followed = is_for_any and bool(takes_it) == is_added
    if has_followed and takes_it is None:
        has_followed = _passes_the_same(place, examples)
    if not (has_followed or any(map(place.has_owner_of, examples))):
        return "the arguments go to something else"
    is_whole_list = place.first is place.holder and pattern.placement is Placement.INSTEAD
    if not (is_named or is_whole_list) and place.slot not in {each.slot for each in examples}:
        return "the call has other arguments than the examples had"
    is_dropped = not is_named and pattern.after == ()
    if is_dropped and _size(place) < min(map(_size, examples)) and _is_followed(place):
        return "the call has as few arguments as the examples have now"
    if is_dropped and _is_followed(place) > any(map(_is_followed, examples)):
        return "a later argument would take its place"
    return None


def _passes_the_same(place: Context, examples: Sequence[Context]) -> bool:
    """A plain keyword, such as `encoding`, is known only by its value."""
    ours = place.first
    if ours.role is not Role.KEYED or names.is_distinctive(title_of(ours)):
        return True
    theirs = (each.first.children[-1] for each in examples if each.first.role is Role.KEYED)
    return ours.children[-1].last_name in {value.last_name for value in theirs}


def _takes_keyword(place: Context) -> bool | None:
    """Whether the callee has the parameter that the pattern is about; None if that is not plain."""
    call, edit = place.holder.parent if place.holder else None, place.pattern.edits[0]
    function = classes.function_called(call) if call and call.role is Role.CALL else None
    if function is None or decorators_of(function):
        return None
    parameters = function.source.language.parameters_of(function)
    if title_of((edit.old or edit.new)[0]) in (each.name for each in parameters):
        return True
    return None if any(each.variadic and each.keyword for each in parameters) else False


def _has_other_entries(place: Context, examples: Sequence[Context]) -> bool:
    """An object or a dictionary is known by its keys, as a call is by what it calls."""
    if place.pattern.placement is not Placement.INTO or place.first.role is not Role.LIST:
        return False
    ours, theirs = _titles_in(place.first), [_titles_in(each.first) for each in examples]
    everywhere = set.intersection(*theirs)
    if len(examples) > 1 and 2 * len(everywhere & ours) < len(everywhere):
        return True
    return all(theirs) and all(map(ours.isdisjoint, theirs))


def _titles_in(holder: Node) -> set[str]:
    return set(filter(None, map(title_of, holder.children)))


def _size(at: Context) -> int:
    return len(at.first.siblings)


def _is_followed(argument: Context) -> bool:
    last = argument.match.nodes[-1]
    return any(item.role is not Role.KEYED for item in last.siblings[last.index + 1 :])
