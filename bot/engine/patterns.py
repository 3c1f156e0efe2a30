"""A pattern: an edit made general, with the examples that it was made from."""

from __future__ import annotations

import hashlib
from base64 import b32encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from bot.engine import names
from bot.engine.edits import Edit
from bot.engine.language import Language
from bot.engine.matching import Match
from bot.engine.syntax import Node, Role, Source
from bot.engine.terms import Hole, Reference, Term, leaves_in, template_text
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
        return found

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


def short_id(letter: str, *parts: str) -> str:
    digest = hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).digest()
    return letter + b32encode(digest).decode().lower()[:6]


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
