"""Whether the examples changed what belongs to its own place, as an expected count does."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.diff.edits import Edit
from bot.engine.patterns.context import Context
from bot.engine.patterns.grouping import adds_return_type
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Role
from bot.engine.syntax.paths import is_assertion, is_test

_SHORTEST_TELLING_VALUE = 3
_TEST_MARKS = frozenset({"skip", "only", "todo", "failing", "fails", "xfail", "it", "xit"})


def particular_value(place: Context, examples: Sequence[Context]) -> str | None:
    pattern, first = place.pattern, place.first
    if _is_about_one_test(pattern.edits[0]):
        return "whether a test runs, and what it asserts, is particular to that test"
    if adds_return_type(pattern.edits[0]):
        is_particular = names.name_of(first) not in {names.name_of(e.first) for e in examples}
    else:
        is_particular = first.role is Role.SELF and bool(pattern.after)
    return "the value is particular to its place" if is_particular else None


def other_value(place: Context, examples: Sequence[Context]) -> str | None:
    is_value = place.first.role is Role.LITERAL and len(place.match.nodes) == 1
    if is_value and not place.pattern.is_wrapping and not _is_the_same_value(place, examples):
        return "the value is particular to its place"
    return None


def _is_about_one_test(edit: Edit) -> bool:
    if not is_test(edit.site.source.path):
        return False
    words = {*edit.gist[0], *edit.gist[1]}
    is_negated = is_assertion(edit.site.statement) and words in ({"not"}, {"!"})
    whole = () if edit.old and edit.new else edit.old or edit.new
    is_asserted = bool(whole) and all(n.is_statement and is_assertion(n) for n in whole)
    new = (node.text for node in edit.nodes(edit.new) if node.role is Role.LITERAL)
    is_expected = is_assertion(edit.result) and not set(edit.gist[1]).isdisjoint(new)
    return is_negated or is_asserted or is_expected or (bool(words) and words <= _TEST_MARKS)


def _is_the_same_value(place: Context, examples: Sequence[Context]) -> bool:
    """A long text speaks for itself. Another value means something only by what it is given to."""
    first, edit = place.first, place.pattern.edits[0]
    if not place.pattern.after:
        return first.key in {each.first.key for each in examples}
    gone, come = ([text.lower() for text in side] for side in edit.gist)
    if first.kind == "text" and gone == come:
        return place.counterpart in {each.counterpart for each in examples} - {""}
    if first.kind == "text" and len(first.text.strip('"')) >= _SHORTEST_TELLING_VALUE:
        return True
    has_label = bool(place.label) and any(place.label == each.label for each in examples)
    if has_label and len({each.owner for each in examples}) == 1 < len(examples):
        return not examples[0].owner or place.has_owner_of(examples[0])
    is_recounted = first.kind != "text" and edit.result.role is Role.LITERAL
    return has_label or (not is_recounted and any(place.taker == e.taker for e in examples))
