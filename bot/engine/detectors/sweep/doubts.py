"""What makes one place of a sweep a hint."""

from __future__ import annotations

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.sweep.grounds import Examples
from bot.engine.patterns.context import Context
from bot.engine.patterns.terms import Reference
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Role
from bot.engine.syntax.paths import is_assertion, is_test

ANOTHER_PACKAGE = "it is in another package, with its own dependencies"
_NEARLY_ALL = 0.8


def doubt_about(place: Context, examples: Examples) -> str:
    pattern, path = place.pattern, place.first.source.path
    if is_in_another_package(place, examples.analysis.pull):
        return ANOTHER_PACKAGE
    in_tests = sum(is_test(edit.parent.source.path) for edit in pattern.edits) / len(pattern.edits)
    drops_a_key = pattern.after == () and place.holder and place.holder.role is Role.LIST
    if drops_a_key and not (pattern.known or examples.last_name):
        return "other objects may still need this key"
    if not (examples.old_name_is_lost or pattern.known):
        if in_tests >= _NEARLY_ALL and not is_test(path):
            return "nearly all the examples are in tests"
        if in_tests < 1 / 2 and is_test(path) and is_assertion(place.first.statement):
            return "a test may check the old form itself"
    if _was_edited_otherwise(place, examples):
        return "this pull request edits the line, and leaves this"
    if _is_parameter_of_another_function(place, examples):
        return "the examples changed the parameters of other functions"
    if _may_be_of_another_class(place, examples):
        return "other kinds of thing have a member of that name"
    return ""


def is_in_another_package(place: Context, pull: PullRequest) -> bool:
    packages = {pull.files.package_of(source) for source in place.pattern.examples_in}
    return pull.files.package_of(place.first.source) not in packages


def _was_edited_otherwise(place: Context, examples: Examples) -> bool:
    edits = examples.analysis.pull.edits_on_line_of(place.first)
    return not examples.analysis.repeated_edits.issuperset(edits) or bool(
        place.pattern.parts.intersection(edits) and not examples.is_ending
    )


def _is_parameter_of_another_function(place: Context, examples: Examples) -> bool:
    node = place.first
    is_listed = Role.PARAMETERS in (node.role, node.parent.role if node.parent else None)
    theirs = {names.name_of(each.first.enclosing_function) for each in examples.contexts}
    return is_listed and names.name_of(node.enclosing_function) not in theirs


def _may_be_of_another_class(place: Context, examples: Examples) -> bool:
    """Its receiver is neither called as one of the examples' is, nor known to be of their class."""
    receiver, contexts = place.receiver, examples.contexts
    member = receiver.parent.last_name if receiver and receiver.parent else ""
    if receiver is None or all(leaf.node.text != member for leaf in place.pattern.gone):
        return False
    theirs = {each.receiver.last_name for each in contexts if each.receiver}
    is_same_class = any(place.receiver_classes & each.receiver_classes for each in contexts)
    is_bound = any(isinstance(leaf, Reference) for leaf in place.pattern.gone)
    if is_same_class or is_bound or examples.is_ending:
        return False
    if examples.old_name_is_lost and examples.old_name_stays:
        return True
    # In a file that was searched by hand, another receiver is why the place was left.
    is_unseen = place.first.source.path not in place.pattern.paths
    is_any_receiver = len(theirs) > 1 and examples.are_most_of_the_work and is_unseen
    if names.is_distinctive(member) or receiver.last_name in theirs:
        return False
    return examples.old_name_is_lost or not is_any_receiver
