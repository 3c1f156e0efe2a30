"""A candidate while its fix is being settled."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from bot.engine.detectors.candidates import Candidate
from bot.engine.model.results import Kind
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.rewrite.rewriting import Rewrite
from bot.engine.syntax.nodes import Node


@dataclass(eq=False)
class Draft:
    candidate: Candidate  # the one whose fix it has
    rewrite: Rewrite | None = None
    no_fix: str = ""
    doubt: str = ""
    needs_others: bool = False  # its fix is right only together with others
    twins: list[Candidate] = field(default_factory=list)  # others that point at the same place

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.candidate.nodes

    @property
    def pattern(self) -> Pattern | None:
        return self.candidate.pattern

    @property
    def match(self) -> Match | None:
        return self.candidate.match

    @property
    def claim(self) -> Candidate:
        """The one whose fact the reader is given."""
        rank = list(Kind).index
        return min([self.candidate, *self.twins], key=lambda c: (bool(c.doubt), rank(c.kind)))

    @property
    def bundles(self) -> set[Hashable]:
        return {each.bundle for each in (self.candidate, *self.twins)} - {None}

    def withdraw_fix(self, why: str) -> None:
        self.rewrite, self.no_fix = None, why
