"""What a pattern and its examples are like, whichever place is being judged."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bot.engine import lists, names, roles, variables
from bot.engine.context import Context, Fact, shared
from bot.engine.edits import Edit
from bot.engine.matching import Match, Matcher
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import Node, Role, title_of
from bot.engine.terms import Reference, Tree, leaves_in

_MOST_EXAMPLES_COMPARED = 24
_SELVES = ("self", "cls", "this", "super")  # what they mean depends on the place


class Background(NamedTuple):
    """What else the pull request does."""

    lost_names: frozenset[str] = frozenset()  # of the top-level definitions that it took away
    lost_members: frozenset[str] = frozenset()
    reshaped_names: frozenset[str] = frozenset()
    repeated_share: float = 1  # of its edits, those that are examples of some pattern


@dataclass
class Traits:
    pattern: Pattern
    pull: PullRequest
    background: Background = field(default_factory=Background)

    @cached_property
    def examples(self) -> list[Context]:
        matches = self.pattern.examples
        step = math.ceil(len(matches) / _MOST_EXAMPLES_COMPARED) or 1
        return [Context(self.pattern, match, self.pull.base) for match in matches[::step]]

    @cached_property
    def near(self) -> frozenset[Fact]:
        return shared(each.near for each in self.examples)

    @cached_property
    def results(self) -> list[Node]:
        """Where each example is in the head."""
        return [edit.result for edit in self.pattern.edits]

    @cached_property
    def paths(self) -> set[str]:
        return {node.source.path for node in self.results}

    @cached_property
    def all_paths(self) -> set[str]:
        """With the files where history made it."""
        known = self.pattern.known
        return self.paths.union(each.file for each in (known.instances if known else ()))

    @cached_property
    def earlier_functions(self) -> int:
        known = self.pattern.known
        return len({each.unit for each in known.instances}) if known else 0

    @cached_property
    def functions(self) -> set[Node | None]:
        return {outermost_function(node) for node in self.results}

    @cached_property
    def innermost_functions(self) -> set[Node]:
        return set(filter(None, (node.enclosing_function for node in self.results)))

    @cached_property
    def packages(self) -> set[str]:
        return {self.pull.files.package_of(node.source) for node in self.results}

    @cached_property
    def gone(self) -> list[Reference | Tree]:
        """The leaves of the old form that the new form does not have."""
        pattern = self.pattern
        if pattern.placement is not Placement.INSTEAD:
            return []
        kept = (
            set() if pattern.is_respelling else set(map(_meaning, leaves_in(pattern.after or ())))
        )
        return [leaf for leaf in leaves_in(pattern.before) if _meaning(leaf) not in kept]

    @cached_property
    def gone_names(self) -> set[str]:
        unnamed = (Role.TOKEN, Role.SELF, Role.LITERAL)
        return {leaf.node.last_name for leaf in self.gone if leaf.node.role not in unnamed}

    @cached_property
    def keeps_name(self) -> bool:
        """The same thing from another place, as from `typing.List` to `list`."""
        new = {leaf.node.last_name.lower() for leaf in leaves_in(self.pattern.after or ())}
        return any(name.lower() in new for name in self.gone_names)

    @cached_property
    def has_no_words(self) -> bool:
        is_wordless = all(leaf.node.role is Role.TOKEN for leaf in leaves_in(self.pattern.before))
        return is_wordless and self.pattern.placement is Placement.INSTEAD

    @cached_property
    def constant_holes(self) -> dict[str, list[int]]:
        """Those that every example filled alike."""
        first, *others = (keys_in_holes(each.match) for each in self.examples)
        return {
            h: keys for h, keys in first.items() if others and all(o[h] == keys for o in others)
        }

    @cached_property
    def new_names(self) -> set[str]:
        old, new = leaves_in(self.pattern.before), leaves_in(self.pattern.after or ())
        named = (
            leaf
            for leaf in new
            if leaf.node.role in (Role.NAME, Role.LABEL, Role.MEMBER)
            and not names.is_declaration(leaf.node)
        )
        return {leaf.node.last_name for leaf in named} - {leaf.node.last_name for leaf in old}

    @cached_property
    def changes_arguments(self) -> bool:
        return any(map(lists.changes_arguments, self.examples[:1]))

    @cached_property
    def replaces_named_thing(self) -> bool:
        """Such a change needs no context: the binding says that it is the same thing."""
        new = leaves_in(self.pattern.after or ())
        if not self._is_replacement or not any(isinstance(leaf, Reference) for leaf in self.gone):
            return False
        is_unnamed = all(leaf.node.role in (Role.TOKEN, Role.LITERAL) for leaf in new)
        is_value = len(new) == 1 and new[0].node is (self.pattern.after or ())[0].node
        is_statement = self.pattern.before[0].node.is_statement
        is_unwrapped = not new or (is_unnamed and (is_value or is_statement))
        is_local = any(leaf.node.text in _SELVES for leaf in new) or variables.needs_locals(
            self.pattern
        )
        return not (is_unwrapped or is_local)

    @cached_property
    def has_rare_name(self) -> bool:
        named = (leaf.node for leaf in self.gone if leaf.node.role is not Role.LITERAL)
        return any(names.is_distinctive(node.last_name) for node in named)

    @cached_property
    def replaces_member_or_builtin(self) -> bool:
        trees = (leaf for leaf in self.gone if isinstance(leaf, Tree))
        return self._is_replacement and any(t.is_global or t.node.role is Role.LABEL for t in trees)

    @property
    def _is_replacement(self) -> bool:
        return bool(self.pattern.after) and not self.changes_arguments

    @cached_property
    def takes_definition_away(self) -> bool:
        """Of something that the old form uses; not where the examples are the definitions."""
        is_use = all(each.position not in ("definition", "declaration") for each in self.examples)
        lost_names, lost_members = self.background.lost_names, self.background.lost_members
        return is_use and any(
            node.last_name in lost_names or (node.last_name in lost_members and _is_member(node))
            for node in (leaf.node for leaf in self.gone)
        )

    @cached_property
    def times_made(self) -> int:
        """A known pattern brings its own record. A library's names may move as a family."""
        pattern, count = self.pattern, len(self.pattern.edits)
        if pattern.known:
            return count + max(pattern.known.frequency, 2)
        return max(count, self.pull.gists[pattern.edits[0].gist] * self.replaces_named_thing)

    @cached_property
    def rivals(self) -> Sequence[Context]:
        """The places where the pull request changed the same old form into something else."""
        pattern, pull = self.pattern, self.pull
        if pattern.is_beside or not pattern.edits:
            return []
        model, matcher = pattern.edits[0], Matcher(pull.base)
        sites = {edit.site for edit in pattern.edits}
        found: dict[Node, Context] = {}
        for edit in pull.edits:
            if edit.site in sites or not _is_other_answer(edit, model):
                continue
            match = matcher.match(pattern.before, edit.site)
            rival = Context(pattern, match, pull.base) if match else None
            if rival and not roles.other_role(rival, self.examples):
                found[edit.site] = rival
            if len(found) == _MOST_EXAMPLES_COMPARED:
                break
        return list(found.values())


def keys_in_holes(match: Match) -> dict[str, list[int]]:
    return {name: [node.key for node in run] for name, run in match.holes.items()}


def _is_member(name: Node) -> bool:
    return Role.MEMBER in (name.role, name.parent.role if name.parent else None)


def _meaning(leaf: Reference | Tree) -> object:
    return leaf.symbol if isinstance(leaf, Reference) else leaf.node.text


def _is_other_answer(edit: Edit, model: Edit) -> bool:
    if edit.site.kind != model.site.kind or bool(edit.old) != bool(model.old):
        return False
    return edit.gist != model.gist if edit.old else title_of(edit.new[0]) == title_of(model.new[0])


def outermost_function(node: Node) -> Node | None:
    """The outermost one with a name; among callbacks alone, the one that is a single test."""
    functions = [each for each in node.ancestors() if each.role is Role.FUNCTION]
    named = [function for function in functions if names.name_of(function)]
    return named[-1] if named else functions[:2][-1] if functions else None
