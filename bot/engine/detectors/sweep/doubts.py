"""What makes one place of a sweep a hint."""

from __future__ import annotations

from bot.engine.detectors.sweep.grounds import Examples
from bot.engine.patterns.context import Context
from bot.engine.patterns.terms import Reference
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Role


def doubt_about(place: Context, examples: Examples) -> str:
    pull, node = examples.analysis.pull, place.first
    packages = {pull.files.package_of(source) for source in place.pattern.examples_in}
    if pull.files.package_of(node.source) not in packages and not examples.new_name:
        return "it is in another package, with its own dependencies"
    if _was_edited_otherwise(place, examples):
        return "this pull request edits the line, and leaves this"
    if _is_parameter_of_another_function(place, examples):
        return "the examples changed the parameters of other functions"
    if _may_be_of_another_class(place, examples):
        return "other kinds of thing have a member of that name"
    return ""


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
