"""A pattern: an edit made general, with the examples that it was made from."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from bot.engine.diff.edits import Edit
from bot.engine.model.ids import short_id
from bot.engine.model.results import Place
from bot.engine.patterns.matching import Match
from bot.engine.patterns.terms import Hole, Leaf, Reference, Term, leaves_in, template_text
from bot.engine.symbols import names
from bot.engine.symbols.places import place_of
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.paths import is_test
from rules_store.record import PatternRecord


class Placement(Enum):
    """Where the after side goes, in relation to what the before side matched."""

    INSTEAD = auto()
    AFTER = auto()
    BEFORE = auto()
    INTO = auto()  # the before side is the list that gains an item


@dataclass(eq=False)
class Pattern:
    before: tuple[Term, ...]
    after: tuple[Term, ...] | None  # None if each example wrote something else
    placement: Placement
    edits: list[Edit]
    examples: list[Match]  # the before side, matched at each edit
    known: PatternRecord | None = None

    @property
    def language(self) -> Language:
        return self.before[0].node.source.language

    @property
    def holds_anywhere(self) -> bool:
        """Whether it is known to be right without the context of an example."""
        return self.known is not None and not self.known.needs_context

    @property
    def is_beside(self) -> bool:
        """Whether it inserts statements beside the one that it matches."""
        return self.placement in (Placement.AFTER, Placement.BEFORE)

    @property
    def is_wrapping(self) -> bool:
        """Whether its old form is any value at all."""
        is_bare = all(isinstance(term, Hole) for term in self.before)
        return is_bare and self.placement is Placement.INSTEAD

    @cached_property
    def parts(self) -> set[Edit]:
        """The smallest edits of all its examples."""
        return {part for edit in self.edits for part in edit.smallest}

    @cached_property
    def examples_in(self) -> dict[Source, list[tuple[Edit, Match]]]:
        """By the file of the head."""
        found = defaultdict(list)
        for edit, example in zip(self.edits, self.examples, strict=True):
            found[edit.result.source].append((edit, example))
        return dict(found)

    @cached_property
    def paths(self) -> set[str]:
        """Of the head's files that have an example."""
        return {source.path for source in self.examples_in}

    def is_near_an_example(self, path: str) -> bool:
        """In a file that has one, or in the folder below the top that holds them all."""
        return path in self.paths or (bool(self._folder) and path.startswith(f"{self._folder}/"))

    @cached_property
    def _folder(self) -> str:
        return posixpath.commonpath([posixpath.dirname(path) for path in self.paths] or [""])

    @cached_property
    def is_made_only_in_tests(self) -> bool:
        earlier = (each.file for each in self.known.instances) if self.known else ()
        return all(map(is_test, (*self.paths, *earlier)))

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """Of the examples, in the head."""
        return tuple(sorted(map(place_of_edit, self.edits), key=lambda p: (p.path, p.start_line)))

    @cached_property
    def gone(self) -> list[Leaf]:
        """The leaves of the old form that the new form does not have."""
        is_instead = self.placement is Placement.INSTEAD
        kept = () if self.is_respelling else self.after or ()
        return _leaves_only_in(self.before, kept) if is_instead else []

    @cached_property
    def come(self) -> list[Leaf]:
        return _leaves_only_in(self.after or (), () if self.is_respelling else self.before)

    @cached_property
    def names_something(self) -> bool:
        """Whether the old form has an imported, defined or uncommon name to be known by."""
        return any(
            isinstance(leaf, Reference)
            or (leaf.node.role is not Role.LITERAL and names.is_distinctive(leaf.node.text))
            for leaf in leaves_in(self.before)
        )

    @cached_property
    def results(self) -> set[Node]:
        return {node for edit in self.edits for node in edit.new}

    @cached_property
    def companions(self) -> list[set[Edit]]:
        """For each example, the edits of other patterns that it came with."""
        return [
            {c for part in e.smallest for c in part.companions} - self.parts for e in self.edits
        ]

    @cached_property
    def renames_within_module(self) -> bool:
        sides = (*self.before, *(self.after or ()))
        modules = [term.symbol[:-1] for term in sides if isinstance(term, Reference)]
        return len(sides) == len(modules) == 2 and modules[0] == modules[1]

    @cached_property
    def is_respelling(self) -> bool:
        """The same things under other names, as from `mark.slow` to `pytest.mark.slow`."""
        old, new = (
            [t for t in leaves_in(s) if isinstance(t, Reference)]
            for s in (self.before, self.after or ())
        )
        project = self.before[0].node.source.project
        return any(
            one.node.dotted() != other.node.dotted()
            and names.same_symbol(one.symbol, other.symbol, self.language, project)
            for one in old
            for other in new
        )

    @cached_property
    def id(self) -> str:
        """From the words that change, so that more examples do not make it another pattern."""
        if self.known:
            return self.known.id
        old = _vocabulary(self.before) if self.placement is Placement.INSTEAD else ([], [])
        new = _vocabulary(self.after or ())
        for level in (0, 1):
            gone, come = set(old[level]) - set(new[level]), set(new[level]) - set(old[level])
            if gone or come:
                return short_id("p", self.language.name, *sorted(gone), "->", *sorted(come))
        owner = self.edits[0].site.enclosing(Role.CALL)
        callee = owner.children[0].last_name if owner else ""
        return short_id("p", self.language.name, callee, *map(_squeezed, self.template))

    @cached_property
    def template(self) -> tuple[str, str]:
        before, after = template_text(self.before), template_text(self.after or ())
        if self.placement is Placement.AFTER:
            return before, f"{before}\n{after}"
        if self.placement is Placement.BEFORE:
            return before, f"{after}\n{before}"
        return ("" if self.placement is Placement.INTO else before), after


def place_of_edit(edit: Edit) -> Place:
    if edit.new:
        return place_of(edit.new[0], edit.new[0].start, edit.new[-1].end)
    items = edit.new_parent.children
    near = items[min(edit.index, len(items) - 1)] if items else edit.new_parent
    return place_of(near, near.start, near.start)


def _leaves_only_in(side: Sequence[Term], other: Sequence[Term]) -> list[Leaf]:
    def meaning(leaf: Leaf) -> object:
        return leaf.symbol if isinstance(leaf, Reference) else leaf.node.text

    shared = set(map(meaning, leaves_in(other)))
    return [leaf for leaf in leaves_in(side) if meaning(leaf) not in shared]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _vocabulary(terms: Sequence[Term]) -> tuple[list[str], list[str]]:
    """The words that have a meaning of their own, and all the words."""
    lasting, everything = [], []
    for leaf in leaves_in(terms):
        word = ".".join(leaf.symbol) if isinstance(leaf, Reference) else leaf.node.text
        everything.append(word)
        if isinstance(leaf, Reference) or leaf.is_global or leaf.node.role is Role.LABEL:
            lasting.append(word)
    return lasting, everything
