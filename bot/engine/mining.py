"""The changes that one commit made, as records. It reads the diff, and never searches the tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from bot.engine import names
from bot.engine.definitions import Fate, Upheaval, upheavals
from bot.engine.deprecation import is_deprecated
from bot.engine.edits import Edit
from bot.engine.grouping import repeated_patterns, single_patterns
from bot.engine.patterns import Pattern, Placement
from bot.engine.project import Project
from bot.engine.pull_request import PullRequest
from bot.engine.records import call_around, record_in_context, record_of
from bot.engine.report import place_of
from bot.engine.results import Place
from bot.engine.stale import defines_member
from bot.engine.syntax import Node, Role
from bot.engine.terms import Reference, Tree, leaves_in
from rules_store.record import Instance, Landing, PatternRecord

_LARGEST_LONE_EDIT = 300  # bytes; a larger one is not made again in the same words
_PLACES_OF_AN_IDIOM = 3

Leaf = Reference | Tree


def mine(commit: PullRequest, landing: Landing, made_in: Instance) -> Iterator[PatternRecord]:
    """What it repeated, and what it did once that a later commit may do again.

    `landing` and `made_in` say which commit this is; the counts and places are filled in here.
    """
    endings = _Endings(commit)
    repeated = repeated_patterns(commit.edits)
    for pattern in (*repeated, *_lone_patterns(commit.edits, repeated)):
        places = sorted(map(_place, pattern.edits), key=lambda p: (p.path, p.start_line))
        record = record_of(pattern, places) if _speaks_for_itself(pattern) else None
        if record is None and len(places) > 1:
            record = record_in_context(pattern, places)
        if record is None:
            continue
        ends = not record.needs_context and endings.ends_old_form(pattern)
        instances = (
            replace(made_in, file=e.file, class_name=e.class_name, method=e.method, line=e.line)
            for e in record.instances
        )
        yield replace(
            record,
            instances=tuple(instances),
            landings=(replace(landing, count=len(places), ends_old_form=ends),),
        )


def _place(edit: Edit) -> Place:
    return place_of(edit.new[0] if edit.new else edit.site)


def _lone_patterns(edits: Sequence[Edit], repeated: Sequence[Pattern]) -> Iterator[Pattern]:
    explained = {part for pattern in repeated for part in pattern.parts}
    for edit in edits:
        is_whole = all(c in edit.smallest for part in edit.smallest for c in part.companions)
        is_swap = edit.old and (edit.new or edit.site.role is Role.KEYED)
        is_new = explained.isdisjoint(edit.smallest)
        if is_whole and is_swap and is_new and edit.size <= _LARGEST_LONE_EDIT:
            yield from single_patterns(edit)


def _speaks_for_itself(pattern: Pattern) -> bool:
    """Whether the examples show that the old form is out of date wherever it stands."""
    if pattern.placement is not Placement.INSTEAD or pattern.after is None or _is_half(pattern):
        return False
    gone, come = _differences(pattern)
    if any(leaf.node.role is Role.SELF for leaf in come):
        return False
    if call := call_around(pattern):
        callee = call.children[0]
        is_named = names.symbol_of(callee) or names.is_distinctive(callee.last_name)
        return bool(is_named) and any(leaf.node.role is Role.LABEL for leaf in gone)
    if not pattern.after or (any(leaf.node.role is Role.LITERAL for leaf in gone) and not come):
        return False
    if any(isinstance(leaf, Reference) or _is_rare_member(leaf) for leaf in gone):
        return True
    return _is_idiom(pattern, gone)


def _is_half(pattern: Pattern) -> bool:
    """Whether one and the same other edit came with every example."""
    return bool(set.intersection(*({e.gist for e in each} for each in pattern.companions)))


def _differences(pattern: Pattern) -> tuple[list[Leaf], list[Leaf]]:
    """The leaves that go, and those that come."""
    old, new = leaves_in(pattern.before), leaves_in(pattern.after or ())
    before, after = ({_spelling(leaf) for leaf in side} for side in (old, new))
    return (
        [leaf for leaf in old if _spelling(leaf) not in after],
        [leaf for leaf in new if _spelling(leaf) not in before],
    )


def _spelling(leaf: Leaf) -> object:
    return leaf.symbol if isinstance(leaf, Reference) else leaf.node.text


def _is_rare_member(leaf: Leaf) -> bool:
    node = leaf.node
    is_member = node.role is Role.LABEL and node.parent and node.parent.role is Role.MEMBER
    return bool(is_member) and names.is_distinctive(node.text)


def _is_idiom(pattern: Pattern, gone: Sequence[Leaf]) -> bool:
    """Made of common words, and so believed only from a sweep through several files."""
    files = {edit.site.source.path for edit in pattern.edits}
    is_sweep = len(pattern.edits) >= _PLACES_OF_AN_IDIOM and len(files) > 1
    is_named = any(t.is_global or t.node.role is Role.LABEL for t in gone if isinstance(t, Tree))
    return is_sweep and is_named


class _Endings:
    """What the commit removed or deprecated."""

    def __init__(self, commit: PullRequest) -> None:
        self._commit = commit

    def ends_old_form(self, pattern: Pattern) -> bool:
        call = call_around(pattern)
        return any(
            self._is_ended(leaf)
            if isinstance(leaf, Reference)
            else self._is_lost_keyword(leaf.node, call)
            if call
            else _is_rare_member(leaf) and leaf.node.text in self._lost_members
            for leaf in _differences(pattern)[0]
        )

    def _is_ended(self, reference: Reference) -> bool:
        symbol, language = reference.symbol, reference.node.source.language
        base, head = self._commit.base, self._commit.head
        located = language.locate(symbol, base)
        if located is None:
            return False
        if not head.snapshot.is_file(located[0]):
            return language.locate(symbol, head) is None or _target(reference, head).missing
        old, new = _target(reference, base), _target(reference, head)
        if old.members:
            return old.members[0] in self._lost_members
        return not old.missing and (new.missing or _is_deprecated(new) > _is_deprecated(old))

    def _is_lost_keyword(self, label: Node, call: Node) -> bool:
        for each in self._upheavals:
            function = names.definition_named_by(each.new) if each.new else None
            is_called = call.children[0].last_name in (each.name, names.name_of(each.owner))
            if each.fate is Fate.RESHAPED and function and is_called:
                parameters = label.source.language.parameters_of(function)
                taken = (p.name == label.text or (p.variadic and p.keyword) for p in parameters)
                return label.role is Role.LABEL and not any(taken)
        return False

    @cached_property
    def _upheavals(self) -> list[Upheaval]:
        return upheavals(self._commit)

    @cached_property
    def _lost_members(self) -> set[str]:
        """Not those that only moved to another class."""
        ended = (Fate.REMOVED, Fate.RENAMED, Fate.DEPRECATED)
        return {
            each.name
            for each in self._upheavals
            if each.fate in ended
            and each.owner
            and (each.fate is Fate.DEPRECATED or not self._is_still_defined(each.name))
        }

    def _is_still_defined(self, member: str) -> bool:
        paths = (change.new_path for change in self._commit.changes if change.new_path)
        sources = self._commit.head.sources(paths)
        return any(defines_member(name) for s in sources for name in s.identifiers(member))


def _target(reference: Reference, project: Project) -> names.Target:
    return names.resolve(reference.symbol, reference.node.source.language, project)


def _is_deprecated(target: names.Target) -> bool:
    definition = names.definition_named_by(target.declaration) if target.declaration else None
    return definition is not None and is_deprecated(definition)
