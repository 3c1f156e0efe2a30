"""A method that most subclasses of one class were given, and the few that were not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Passage
from bot.engine.detectors.missing_entry.additions import (
    LACKING,
    MAY_NOT_BELONG,
    summary_of_addition,
)
from bot.engine.detectors.sweep.migration import Tally
from bot.engine.model.results import Fact, Kind
from bot.engine.symbols import classes, names
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.paths import is_marked_ignored, is_test


def classes_without_a_method(pull: PullRequest) -> Iterator[Passage]:
    for (base, name), methods in _new_methods(pull).items():
        inherited = classes.lineage_of(base).member(name)
        if len(methods) < 2 or (inherited and not _only_raises(inherited)):
            continue
        left = [each for each in _subclasses(base, pull) if _lacks(each, name, inherited)]
        if not Tally(len(methods), len(left)).is_most:
            continue
        places = [place_of(each) for each in methods]
        wording = f"{{0}} was added {{here}} to {len(methods)} subclasses of {{1}}"
        fact = Fact(wording, (name, names.name_of(base)), places[0], remainder=LACKING)
        subject = summary_of_addition(name, places)
        for title in filter(None, (each.source.language.name_of(each) for each in left)):
            if not is_marked_ignored(title):
                span = title.source, title.start, title.end
                yield Passage(Kind.MISSING_ENTRY, subject, fact, *span, doubt=MAY_NOT_BELONG)


def _new_methods(pull: PullRequest) -> dict[tuple[Node, str], list[Node]]:
    """By the class that their own class extends, and their name."""
    found = defaultdict(list)
    diffs = (diff for path, diff in pull.diffs.items() if not is_test(path))
    added = (node for diff in diffs for edit in diff.smallest if not edit.old for node in edit.new)
    for method in (each for each in added if each.role is Role.FUNCTION):
        language, name = method.source.language, method.source.language.name_of(method)
        class_ = classes.class_defining(name) if name else None
        if not (name and class_) or name.text in language.constructors:
            continue
        is_overload = len(classes.own_members(class_, name.text)) > 1
        if not (is_overload or language.is_private(name.text)):
            for base in classes.lineage_of(class_).classes[1:2]:
                found[base, name.text].append(method)
    return found


def _only_raises(member: Node) -> bool:
    definition = names.definition_named_by(member)
    body = definition.child_in(Role.BLOCK) if definition else None
    return body is not None and any(
        each.code.startswith((b"raise", b"throw")) for each in body.children[:1]
    )


def _subclasses(base: Node, pull: PullRequest) -> Iterator[Node]:
    name = names.name_of(base)
    paths = pull.head.paths_holding([name], base.source.language)
    for source in pull.head.sources(
        p for p in paths if pull.files.is_reviewed(p) and not is_test(p)
    ):
        around = dict.fromkeys(each.enclosing(Role.CLASS) for each in source.identifiers(name))
        yield from (c for c in around if c and base in classes.lineage_of(c).classes[1:2])


def _lacks(class_: Node, name: str, stub: Node | None) -> bool:
    return classes.lineage_of(class_).member(name) is stub
