"""Whether the examples changed a value that belongs to its own place, such as an expected count."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

from bot.engine import names
from bot.engine.context import Context
from bot.engine.grouping import adds_return_type
from bot.engine.paths import is_assertion, is_test
from bot.engine.patterns import Pattern, Placement
from bot.engine.syntax import Node, Role, walk_all
from bot.engine.terms import holes_in

_SHORTEST_TELLING_VALUE = 3
_JUMPS = frozenset({"break", "continue", "return"})
_TRUTHS = ("true", "false")


def is_particular(place: Context, examples: Sequence[Context]) -> bool:
    pattern, first = place.pattern, place.first
    if first.role is Role.SELF and pattern.after:
        return True
    if _drops_another_value(place, examples) or _only_reorders_values(pattern):
        return True
    if _is_plain_value_elsewhere(place, examples) or _is_recased_elsewhere(place, examples):
        return True
    if _changes_test_data_twice(pattern) or _expects_it_of_another_call(place, examples):
        return True
    if is_assertion(first.statement) and {*chain(*pattern.edits[0].gist)} in ({"not"}, {"!"}):
        return True
    if all(side and _JUMPS.issuperset(side) for side in pattern.edits[0].gist):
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


def _changes_test_data_twice(pattern: Pattern) -> bool:
    """Tests repeat their values so often that two are no pattern."""
    edits = pattern.edits
    if len(edits) > 2 or pattern.known or not all(is_test(e.site.source.path) for e in edits):
        return False
    changed = (node for part in edits[0].smallest for node in (*part.old, *part.new))
    return all(node.role is Role.LITERAL for node in changed) and bool(edits[0].old)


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
    return is_recased and place.counterpart not in {e.counterpart for e in examples} - {""}


def _drops_another_value(place: Context, examples: Sequence[Context]) -> bool:
    """The new form may say by itself what the examples' value said, as "once" says 1."""
    pattern = place.pattern
    carried = {hole.name for hole in holes_in(pattern.after or ())}
    is_replaced = pattern.after and pattern.placement is Placement.INSTEAD
    for name, run in place.match.holes.items() if is_replaced else ():
        theirs = [node for each in examples for node in each.match.holes[name]]
        texts = {node.text for node in theirs}
        if name in carried or len(run) != 1:
            continue
        if _lacks_their_calls([run], [each.match.holes[name] for each in examples]):
            return True
        if run[0].text in texts:
            continue
        is_number = all(text.isdecimal() for text in (run[0].text, *texts))
        is_text = all(node.kind == "text" for node in (run[0], *theirs))
        if is_number or (is_text and 2 * len(texts) <= len(theirs)):
            return True
    return False


def _expects_it_of_another_call(place: Context, examples: Sequence[Context]) -> bool:
    """The examples came to assert a value of one function, and this is another's."""
    edit = place.pattern.edits[0]
    new = (node for node in edit.nodes(edit.new) if node.role is Role.LITERAL)
    is_expectation = is_assertion(edit.result) and any(n.text in edit.gist[1] for n in new)
    theirs = [[n for run in each.match.holes.values() for n in run] for each in examples]
    return is_expectation and _lacks_their_calls(place.match.holes.values(), theirs)


def _lacks_their_calls(ours: Iterable[Sequence[Node]], theirs: Sequence[Sequence[Node]]) -> bool:
    """Whether every example calls something in its holes, and the place calls none of that."""

    def callees(nodes: Iterable[Node]) -> set[str]:
        return {node.last_name for node in walk_all(nodes) if node.is_first_in(Role.CALL)}

    everywhere = set.intersection(*map(callees, theirs)) if len(theirs) > 1 else set()
    return bool(everywhere) and everywhere.isdisjoint(callees(chain(*ours)))
