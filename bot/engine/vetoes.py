"""The facts that rule a match out, whatever else speaks for it."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import classes, names, safety
from bot.engine.alignment import title_of
from bot.engine.context import Context
from bot.engine.definitions import is_deprecated
from bot.engine.generalise import is_bare
from bot.engine.matching import Match, parameter_taking
from bot.engine.paths import is_marked_ignored
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import Node, Role
from bot.engine.terms import Hole, walk_terms

MARKED = "a comment says to ignore it"
WRITTEN_HERE = "this pull request wrote it"


def veto(
    place: Context, examples: Sequence[Context], pull: PullRequest, *, is_broken: bool = False
) -> str | None:
    """`is_broken` says that the place is known to use a definition that has changed."""
    pattern, match = place.pattern, place.match
    if is_marked_ignored(place.first):
        return MARKED
    if not pattern.known and (other_role := veto_of_role(place, examples, is_broken=is_broken)):
        return other_role
    if _is_an_example(place, pull) or _has_new_form(pattern, match, pull):
        return "the new form is already there"
    if safety.is_inside_replacement(pattern, match):
        return "it is the body of the replacement itself"
    if any(is_deprecated(n) for n in match.nodes[0].ancestors() if n.role is Role.FUNCTION):
        return "it is in a deprecated function"
    if safety.reads_own_variable(pattern, match):
        return "it reads a variable that the change takes away"
    return WRITTEN_HERE if pull.wrote(match.nodes) else None


def _is_an_example(place: Context, pull: PullRequest) -> bool:
    """Whether the old form matches what one of the pattern's own edits left behind."""
    if (
        place.pattern.placement is not Placement.INSTEAD
        or place.first.source.path not in pull.diffs
    ):
        return False
    results = (node for edit in place.pattern.edits for node in edit.new)
    return any(node is place.first for node in results)


def veto_of_role(
    place: Context, examples: Sequence[Context], *, is_broken: bool = False
) -> str | None:
    pattern = place.pattern
    if place.position not in {each.position for each in examples}:
        return "the same words have another role here"
    first = place.first
    if (
        first.role is Role.FUNCTION
        and pattern.placement is Placement.INSTEAD
        and first.child("return_type") is None
    ):
        is_annotated = pattern.edits[0].new and pattern.edits[0].new[0].child("return_type")
        if is_annotated and names.name_of(first) not in {
            names.name_of(each.first) for each in examples
        }:
            return "the annotation is particular to the function that got it"
    if (
        first.role is Role.LITERAL
        and first.kind != "text"
        and not (first.parent and first.parent.role is Role.KEYED)
    ):
        if pattern.after and pattern.after[0].node.kind == first.kind:
            return "the value is particular to its place"
    if (
        pattern.after == ()
        and is_bare(pattern.before)
        and all(each.first.role is Role.LITERAL for each in examples)
    ):
        if first.key not in {each.first.key for each in examples}:
            return "the examples dropped other values"
    if changes_arguments(place):
        owners = {each.owner for each in examples}
        is_named = bool(title_of((pattern.edits[0].old or pattern.edits[0].new)[0]))
        if not any(map(place.has_owner_of, examples)) and (len(owners) == 1 or not is_named):
            return "the arguments go to something else"
        is_fixed_list = (
            place.first.role is Role.ARGUMENTS and pattern.placement is Placement.INSTEAD
        )
        if (
            not is_named
            and not is_fixed_list
            and place.slot not in {each.slot for each in examples}
        ):
            return "the call has other arguments than the examples had"
    if is_bare(pattern.before) and pattern.placement is Placement.INSTEAD:
        if not any(_stands_like(place, each) for each in examples):
            return "it is not the same kind of value in the same position"
    theirs = [each.receiver_classes for each in examples]
    if (
        not is_broken
        and place.receiver
        and place.receiver_classes
        and all(theirs)
        and not _is_inherited(place)
    ):
        if not any(
            place.receiver_classes & classes for classes in theirs
        ) and frozenset.intersection(*theirs):
            return "it belongs to an unrelated class"
    return None


def _stands_like(place: Context, example: Context) -> bool:
    ours, theirs = place.first, example.first
    assert ours.parent and theirs.parent
    if ours.kind != theirs.kind and (
        ours.role is Role.LITERAL or theirs.role is Role.LITERAL or not place.owner
    ):
        return False
    if (ours.parent.kind, ours.field, ours.index > 0) != (
        theirs.parent.kind,
        theirs.field,
        theirs.index > 0,
    ):
        return False
    if ours.parent.kind.startswith("subscript"):
        return ours.parent.children[0].last_name == theirs.parent.children[0].last_name
    return place.slot == example.slot and (
        place.has_owner_of(example) or ours.parent.role is Role.KEYED
    )


def _is_inherited(place: Context) -> bool:
    """Whether the member comes from a library's class, which may be anyone's ancestor."""
    receiver = place.receiver
    if receiver is None or receiver.role is not Role.SELF or receiver.parent is None:
        return False
    lineage = classes.lineage_of_value(receiver)
    return lineage is not None and not lineage.member(receiver.parent.last_name)


def changes_arguments(place: Context) -> bool:
    """Whether the pattern adds, drops, renames or reorders a call's arguments."""
    pattern, holder = place.pattern, place.holder
    if holder is None or holder.role is not Role.ARGUMENTS:
        return False
    if holder is place.first or pattern.before[0].node.role is Role.KEYED:
        return True
    is_resized = pattern.after is not None and len(pattern.after) != len(pattern.before)
    return is_resized and place.first.parent is holder


def _has_new_form(pattern: Pattern, match: Match, pull: PullRequest) -> bool:
    first, after = match.nodes[0], pattern.after
    if pattern.placement is Placement.INTO:
        title = title_of(pattern.edits[0].new[0])
        if title:
            return any(title in (title_of(n), parameter_taking(n)) for n in first.children)
        if after is None or isinstance(after[0], Hole):
            return bool(pull.edits_within(first))
        return any(_agrees(pattern, match, item, pull) for item in first.children)
    if pattern.placement is not Placement.INSTEAD:
        siblings = first.siblings[max(first.index - 8, 0) : first.index + 9]
        inserted = (n for e in pull.edits_within(first.parent or first) if not e.old for n in e.new)
        if any(n.parent is first.parent and abs(n.index - first.index) == 1 for n in inserted):
            return True
        return any(_agrees(pattern, match, each, pull, first_only=True) for each in siblings)
    if not after or isinstance(after[0], Hole):
        return False
    if after[0].node.role is Role.KEYED and first.role is Role.KEYED:
        key = after[0].node.children[0].text
        if any(title_of(item) == key for item in first.siblings if item is not first):
            return True
    if pattern.known and first.role is Role.CALL:
        old, new = (
            {title_of(t.node) for t in walk_terms(side) if t.node.role is Role.KEYED}
            for side in (pattern.before, after)
        )
        if after[0].node.role is Role.CALL and any(
            title_of(item) in new - old for item in first.children[-1].children
        ):
            return True
    around = [n for n in first.ancestors() if n.parent][:4]
    starts = [
        n
        for each in (first, *around)
        for n in each.siblings[max(each.index - len(after) + 1, 0) : each.index + 1]
    ]
    is_wrapper = len(pattern.before) == 1 and isinstance(pattern.before[0], Hole)
    return any(_agrees(pattern, match, each, pull, any_holes=is_wrapper) for each in starts)


def _agrees(
    pattern: Pattern,
    match: Match,
    node: Node,
    pull: PullRequest,
    *,
    first_only: bool = False,
    any_holes: bool = False,
) -> bool:
    """Whether `node` starts the after side, with the holes filled as they are in `match`."""
    if not pattern.after:
        return False
    matcher = pull.matcher(by_spelling=pattern.is_respelling)
    matcher.renames = match.renames
    found = matcher.match(pattern.after[:1] if first_only else pattern.after, node)
    if found is None:
        return False
    return any_holes or all(
        [n.key for n in nodes] == [n.key for n in match.holes.get(name, nodes)]
        for name, nodes in found.holes.items()
    )
