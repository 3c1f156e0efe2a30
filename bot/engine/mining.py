"""The changes that one commit made, as records. It reads the diff, and never searches the tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from bot.engine.change.definitions import Fate, Upheaval, upheavals
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import defines_member
from bot.engine.detectors.sweep.migration import Tally
from bot.engine.diff.edits import Edit
from bot.engine.model.results import Place
from bot.engine.model.snapshot import FileChange
from bot.engine.patterns.grouping import repeated_patterns, single_patterns
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.records import (
    call_around,
    callee_of_all,
    callee_taking,
    record_in_context,
    record_of,
)
from bot.engine.patterns.terms import Leaf, Reference, Tree, holes_in, leaves_in
from bot.engine.search.occurrences import matches_of
from bot.engine.symbols import names
from bot.engine.symbols.deprecation import is_deprecated
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.project import Project
from rules_store.record import Instance, Landing, PatternRecord

_LARGEST_EDIT = 800  # bytes; a larger one is new work
_LARGEST_LONE_EDIT = 300  # a larger one is not made again in the same words
_PLACES_OF_AN_IDIOM = 3
_MOST_LEAVES = 12  # on one side; with more, it is a piece of code that was copied

_LAYOUT = b" \t\r\n\\,;'\""
_WORDY = (Role.NAME, Role.LABEL, Role.SELF, Role.LITERAL)


def mine(commit: PullRequest, landing: Landing, made_in: Instance) -> Iterator[PatternRecord]:
    """What it repeated, and what it did once that a later commit may do again.

    `landing` and `made_in` say which commit this is; the counts and places are filled in here.
    """
    endings = _Endings(commit)
    edits = [edit for edit in commit.edits if edit.size <= _LARGEST_EDIT]
    repeated = repeated_patterns(_having_a_peer(edits))
    for pattern in (*repeated, *_lone_patterns(edits, repeated)):
        places = sorted(map(_place, pattern.edits), key=lambda p: (p.path, p.start_line))
        record = record_of(pattern, places) if _speaks_for_itself(pattern, commit) else None
        if record is None and _is_no_coincidence(pattern):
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


def is_only_layout(change: FileChange, base: Project, head: Project) -> bool:
    """Spares parsing every file of a commit that reformats the tree or renews its headers."""
    path = change.new_path
    language = head.language_of(path) if path and path == change.old_path else None
    if path is None or language is None:
        return False
    contents = (language.comment.sub(b"", each.snapshot.read(path) or b"") for each in (base, head))
    old, new = (content.translate(None, _LAYOUT) for content in contents)
    return old == new


def _having_a_peer(edits: Sequence[Edit]) -> list[Edit]:
    """Grouping resolves every name, so the edits that are plainly unique are kept out of it."""
    outlines = {edit: _outline(edit) for edit in edits}
    counts = Counter(outlines.values())
    return [edit for edit, outline in outlines.items() if counts[outline] > 1]


def _outline(edit: Edit) -> Hashable:
    def kinds(side: Sequence[Node]) -> tuple[str, ...]:
        return tuple(n.kind if n.is_statement and n.key not in edit.carried else "" for n in side)

    if edit.old or edit.parent.role is not Role.BLOCK:
        return kinds(edit.old), kinds(edit.new)
    return tuple((node.kind, node.code.count(b"="), node.code.count(b"(")) for node in edit.new)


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


def _is_no_coincidence(pattern: Pattern) -> bool:
    """Edits of code that shares no name, such as two assignments, are often unrelated."""
    leaves = leaves_in(pattern.before)
    is_named = any(isinstance(leaf, Reference) or leaf.node.role in _WORDY for leaf in leaves)
    if is_named or callee_of_all(pattern):
        return len(pattern.edits) > 1
    return len(pattern.edits) >= _PLACES_OF_AN_IDIOM and bool(pattern.after)


def _speaks_for_itself(pattern: Pattern, commit: PullRequest) -> bool:
    """Whether the examples show that the old form is out of date wherever it stands."""
    if pattern.placement is not Placement.INSTEAD or pattern.after is None:
        return False
    is_general = _names_what_goes(pattern) and not _is_particular(pattern)
    return is_general and not _is_half(pattern) and not _is_mostly_left(pattern, commit)


def _names_what_goes(pattern: Pattern) -> bool:
    gone = pattern.gone
    if call := call_around(pattern):
        callee = call.children[0]
        is_named = names.symbol_of(callee) or names.is_distinctive(callee.last_name)
        return bool(is_named) and any(leaf.node.role is Role.LABEL for leaf in gone)
    is_named = any(isinstance(leaf, Reference) or _is_rare_member(leaf) for leaf in gone)
    return bool(pattern.after) and (is_named or _is_idiom(pattern, gone))


def _is_particular(pattern: Pattern) -> bool:
    """Whether it holds the code or the values that its own places happened to have."""
    before, after, come = pattern.before, pattern.after or (), pattern.come
    if max(len(leaves_in(side)) + len(holes_in(side)) for side in (before, after)) > _MOST_LEAVES:
        return True
    if before[0].node.role is Role.LIST:
        return True
    if any(leaf.node.role is Role.SELF or names.is_declaration(leaf.node) for leaf in come):
        return True
    drops_code = {hole.name for hole in holes_in(before)} > {hole.name for hole in holes_in(after)}
    values = [leaf.node for leaf in come if leaf.node.role is Role.LITERAL]
    return any(drops_code or value.text[:1].isdigit() for value in values)


def _is_half(pattern: Pattern) -> bool:
    """Whether one and the same other edit came with every example."""
    shared = set.intersection(*({e.gist for e in each} for each in pattern.companions))
    return bool(shared - {pattern.edits[0].gist})


def _is_mostly_left(pattern: Pattern, commit: PullRequest) -> bool:
    """Whether the edited files go on using the old form, which then has a use of its own."""
    left = matches_of(pattern, commit, paths=pattern.paths)
    callee = call.children[0].last_name if (call := call_around(pattern)) else ""
    same = (m for m in left if callee in ("", callee_taking(m.nodes[0])))
    made = len(pattern.edits)
    return not Tally(made, len(list(islice(same, made + 1)))).is_most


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
            for leaf in pattern.gone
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
