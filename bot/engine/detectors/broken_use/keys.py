"""Keys that a function no longer takes from its first argument, as a component's props."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import StaleUse, sources_with, uses_of, whole_of
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice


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
