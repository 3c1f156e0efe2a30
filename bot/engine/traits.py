"""What a pattern and its examples are like, whichever place is being judged."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from posixpath import splitext
from typing import NamedTuple

from bot.engine import lists, names, roles, variables
from bot.engine.context import Context, Fact, overlap, shared
from bot.engine.edits import Edit
from bot.engine.judge import Sign, Signs
from bot.engine.matching import Match, Matcher
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import Node, Role, Source, title_of
from bot.engine.terms import Reference, Tree, leaves_in, walk_terms

_MOST_EXAMPLES_COMPARED = 24
_TERMS_OF_AN_IDIOM = 5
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
        is_unwrapped = not new or (is_unnamed and self.pattern.before[0].node.is_statement)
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
    def signs(self) -> Signs:
        pattern, edits = self.pattern, self.pattern.edits
        is_instead = pattern.placement is Placement.INSTEAD
        roles = {
            None if isinstance(t, Reference) or t.is_global else t.node.role for t in self.gone
        }
        return {
            Sign.NAMED_THING: self.replaces_named_thing,
            Sign.MEMBER_OR_BUILTIN: self.replaces_member_or_builtin
            and not self.replaces_named_thing,
            Sign.IDIOM: is_instead
            and pattern.after != ()
            and len(list(walk_terms(pattern.before))) >= _TERMS_OF_AN_IDIOM,
            Sign.RARE_NAME: self.has_rare_name,
            Sign.MISSPELLING: _mends_spelling(*edits[0].gist),
            Sign.DEFINITION_GONE: self.takes_definition_away,
            Sign.INSERTION: pattern.is_beside,
            Sign.DELETION: pattern.after == () and not self.changes_arguments,
            Sign.NEEDS_NO_CONTEXT: self._variety,
            Sign.ONLY_A_LITERAL: roles == {Role.LITERAL},
            Sign.ONLY_A_VARIABLE: roles == {Role.NAME},
            Sign.NO_AGREED_FIX: pattern.after is None,
            Sign.KNOWN: pattern.holds_anywhere,
            Sign.REVERSED: all(edits[0].gist)
            and self.pull.gists[edits[0].gist[1], edits[0].gist[0]] * 3 >= len(edits),
            Sign.THREE_EXAMPLES: self.times_made >= 3,
            Sign.SEVERAL_FILES: len(self.all_paths) > 1 or pattern.holds_anywhere,
            Sign.ONE_STATEMENT: len(edits) > 1 and len({e.site.statement for e in edits}) == 1,
        }

    @property
    def _variety(self) -> float:
        """How little the examples have in common, for a change that is whole in itself."""
        pattern = self.pattern
        if self.times_made < 3 or self.replaces_named_thing or pattern.after is None:
            return 0
        is_whole = self.changes_arguments or (pattern.after and not pattern.is_wrapping)
        if not is_whole or pattern.is_beside:
            return 0
        if variables.needs_locals(pattern) or {t.node.role for t in self.gone} == {Role.LITERAL}:
            return 0
        pairs = list(pairwise(self.examples))
        return 1 - sum(overlap(a.near, b.near) for a, b in pairs) / len(pairs) if pairs else 1

    @cached_property
    def times_made(self) -> int:
        """A known pattern brings its own record. A library's names may move as a family."""
        pattern, count = self.pattern, len(self.pattern.edits)
        if pattern.known:
            return count + max(pattern.known.frequency, 2)
        return max(count, self.pull.gists[pattern.edits[0].gist] * self.replaces_named_thing)

    @cached_property
    def library_change(self) -> tuple[set[str], set[str]]:
        """The libraries that every edited file dropped and took up, besides the pattern's own."""
        diffs = [self.pull.diffs[path] for path in self.paths]
        leaves = leaves_in((*self.pattern.before, *(self.pattern.after or ())))
        own = {leaf.symbol[0] for leaf in leaves if isinstance(leaf, Reference)}
        dropped = gained = None
        for diff in diffs:
            old, new = libraries_of(diff.old) - own, libraries_of(diff.new) - own
            dropped = old - new if dropped is None else dropped & (old - new)
            gained = new - old if gained is None else gained & (new - old)
            if not (dropped or gained):
                break
        return dropped or set(), gained or set()

    @cached_property
    def new_suffixes(self) -> tuple[str, ...]:
        """If every edited file changed its suffix, as from `.js` to `.mjs`."""
        pairs = ((self.pull.earlier[path].path, path) for path in self.paths)
        suffixes = [(splitext(old)[1], splitext(new)[1]) for old, new in pairs]
        return tuple(new for _, new in suffixes) if all(a != b for a, b in suffixes) else ()

    @cached_property
    def edited_headings(self) -> list[Role]:
        """Whether each example's class, or function, had its first line changed as well."""
        results = self.results[:_MOST_EXAMPLES_COMPARED]
        roles = (Role.CLASS, Role.FUNCTION)
        return [role for role in roles if all(self.is_heading_edited(n, role) for n in results)]

    def is_heading_edited(self, node: Node, role: Role) -> bool:
        outer = node.enclosing(role)
        edits = self.pull.edits_within(outer) if outer else []
        return any(_is_in_heading(e, outer) and e not in self.pattern.edits for e in edits if outer)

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


def _mends_spelling(gone: Sequence[str], come: Sequence[str]) -> bool:
    """Whether a long word gains, loses or swaps a letter in its middle."""
    if len(gone) != 1 or len(come) != 1:
        return False
    old, new = (re.sub(r"[^a-z0-9]", "", word.lower()) for word in (gone[0], come[0]))
    if not (gone[0].isidentifier() and (old + new).isalpha()) or min(len(old), len(new)) < 8:
        return False
    differing = (Counter(old) - Counter(new)) + (Counter(new) - Counter(old))
    is_inner = old[0] == new[0] and old[-1] == new[-1] and old != new
    return is_inner and differing.total() <= 1 and SequenceMatcher(None, old, new).ratio() > 0.85


def _is_member(name: Node) -> bool:
    return Role.MEMBER in (name.role, name.parent.role if name.parent else None)


def _meaning(leaf: Reference | Tree) -> object:
    return leaf.symbol if isinstance(leaf, Reference) else leaf.node.text


def _is_in_heading(edit: Edit, definition: Node) -> bool:
    if edit.new == (definition,):
        return True
    parent = edit.new_parent
    return parent.role is not Role.BLOCK and parent.statement is definition.statement


def _is_other_answer(edit: Edit, model: Edit) -> bool:
    if edit.site.kind != model.site.kind or bool(edit.old) != bool(model.old):
        return False
    return edit.gist != model.gist if edit.old else title_of(edit.new[0]) == title_of(model.new[0])


def libraries_of(source: Source) -> set[str]:
    if "libraries" not in source.facts:
        symbols = map(source.language.imported_as, source.language.import_names(source))
        source.facts["libraries"] = {s[0] for s in symbols if s and not s[0].startswith(".")}
    found: set[str] = source.facts["libraries"]
    return found


def outermost_function(node: Node) -> Node | None:
    """The outermost one with a name; among callbacks alone, the one that is a single test."""
    functions = [each for each in node.ancestors() if each.role is Role.FUNCTION]
    named = [function for function in functions if names.name_of(function)]
    return named[-1] if named else functions[:2][-1] if functions else None
