"""A place that the pull request seems to have missed, on its way to becoming a finding."""

from __future__ import annotations

from dataclasses import dataclass, field

from bot.engine.definitions import Upheaval
from bot.engine.matching import Match
from bot.engine.patterns import Pattern
from bot.engine.rewrite import Rewrite
from bot.engine.syntax import Node

Cause = Pattern | Upheaval
BROKEN = 1000.0  # the strength of a place that no longer works, above any count of points
DISPUTED = "the examples differ on what to write"


@dataclass(eq=False)
class Suspect:
    cause: Cause
    nodes: tuple[Node, ...]
    reason: str
    strength: float
    match: Match | None = None  # if the cause is a pattern
    rewrite: Rewrite | None = None
    no_fix: str = ""  # why there is none
    needs_others: bool = False  # its fix is right only together with others
    is_unfit: bool = False  # the change cannot be made here

    @property
    def pattern(self) -> Pattern | None:
        return self.cause if isinstance(self.cause, Pattern) else None

    def withdraw_fix(self, why: str) -> None:
        self.rewrite, self.no_fix = None, why


@dataclass
class Docket:
    """The suspects, and the candidates that were cleared, with the reason."""

    suspects: list[Suspect] = field(default_factory=list)
    cleared: list[tuple[Cause, Node | None, str]] = field(default_factory=list)

    def clear(self, cause: Cause, node: Node | None, why: str) -> None:
        """Without a node, it is about the whole pattern."""
        self.cleared.append((cause, node, why))
