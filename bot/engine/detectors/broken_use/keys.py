"""Keys that are still given or read under an old name: a component's props, an object's keys."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.keys import is_given_key
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    defines_member,
    receiver_of,
    sources_with,
    uses_of,
    whole_of,
)
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice


def uses_of_renamed_key(
    upheaval: Upheaval, renamed: Sequence[Node], pull: PullRequest
) -> Iterator[StaleUse]:
    """Only if all that is left of the old name is on the same objects: no types tell them apart."""
    assert upheaval.new is not None
    holders, new = set(map(_holder_of, renamed)) - {None}, upheaval.new.text
    left = []
    for source in sources_with(upheaval.name, upheaval, pull):
        for node in source.identifiers(upheaval.name):
            if node.role is Role.LABEL or defines_member(node):
                if _holder_of(node) not in holders:
                    return
                left.append(node)
    for node in left:
        is_taken = is_given_key(node) and new in _keys_beside(node)
        fix = None if is_taken else Splice(node.start, node.end, new.encode())
        yield StaleUse(upheaval, node, fix, is_whole_or_nothing=True)


def _holder_of(label: Node) -> Hashable:
    """The variable that a key is read from, the call that it is given to, or its company."""
    if receiver := receiver_of(label):
        target = names.target_of(receiver)
        is_plain = receiver.dotted() and receiver.role is not Role.SELF
        spelling = (label.source, receiver.dotted()) if is_plain else None
        return (target.declaration, target.members) if target and target.declaration else spelling
    if not is_given_key(label) or not (label.parent and (whole := label.parent.parent)):
        return None
    if whole.parent and whole.parent.role is Role.ARGUMENTS:
        return whole.parent.siblings[0].last_name or None
    company = frozenset(_keys_beside(label))
    return company if len(company) > 1 else None


def _keys_beside(key: Node) -> list[str]:
    others = (each for each in key.parent.siblings if each is not key.parent) if key.parent else ()
    return [each.children[0].text for each in others if each.role is Role.KEYED]


def keys_still_given(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    new = upheaval.new if upheaval.fate is Fate.RENAMED else None
    for function in _takers(upheaval, pull):
        language = function.source.language
        name = language.name_of(function)
        spelt = function.source.identifiers(upheaval.name, function)
        is_read = any(whole_of(each) is not each for each in spelt)
        if name is None or is_read or set(spelt).intersection(language.keys_taken_by(function)):
            continue
        for keys in map(language.keys_given_to, uses_of(name, pull)):
            is_free = new is not None and all(key.text != new.text for key in keys)
            for key in (each for each in keys if each.text == upheaval.name):
                fix = Splice(key.start, key.end, new.text.encode()) if new and is_free else None
                yield StaleUse(upheaval, key, fix)


def _takers(upheaval: Upheaval, pull: PullRequest) -> Iterator[Node]:
    """In the head: the function that unpacked the key, or those whose argument's type had it."""
    old, diff = upheaval.old, upheaval.diff
    if old is None or diff is None:
        return
    language, function = old.source.language, old.enclosing_function
    if function and old in language.keys_taken_by(function):
        now = diff.counterparts.get(function)
        yield from [now] if now and language.keys_taken_by(now) else ()
    class_ = diff.counterparts.get(upheaval.owner) if upheaval.owner else None
    lineage = classes.lineage_of(class_) if class_ else None
    if (
        class_ is None
        or lineage is None
        or not lineage.is_complete
        or lineage.member(upheaval.name)
    ):
        return
    for source in sources_with(names.name_of(class_), upheaval, pull):
        for node in source.identifiers(names.name_of(class_)):
            listed, target = node.enclosing(Role.PARAMETERS), names.target_of(node)
            first = listed.children[0].children if listed else []
            is_first = bool(first) and language.annotation_of(first[0]) is node
            if (
                listed
                and listed.parent
                and is_first
                and target
                and target.declaration in class_.children
            ):
                yield listed.parent
