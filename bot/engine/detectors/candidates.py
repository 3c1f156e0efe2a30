"""What a detector gives: places with the fact that speaks for each, and places that it let go."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from bot.engine.change.definitions import Upheaval
from bot.engine.model.results import Fact, Kind, PatternSummary
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.syntax.nodes import Node
from bot.engine.syntax.splices import Splice
from bot.engine.syntax.text import Text

Subject = Pattern | Upheaval | PatternSummary  # what a place is reported under


@dataclass(frozen=True, eq=False)
class Candidate:
    """Code that was missed. With a match, its pattern gives the fix."""

    kind: Kind
    subject: Subject
    fact: Fact
    nodes: tuple[Node, ...]
    match: Match | None = None
    fix: Splice | None = None
    no_fix: str = ""  # why it must have none
    doubt: str = ""  # with one, it is a hint
    is_broken: bool = False
    bundle: Hashable = None  # shared by those whose fixes are right only together

    @property
    def pattern(self) -> Pattern | None:
        return self.subject if isinstance(self.subject, Pattern) else None


@dataclass(frozen=True, eq=False)
class Passage:
    """A candidate in any text file, given by its bytes in `file.text`."""

    kind: Kind
    subject: Subject
    fact: Fact
    file: Text
    start: int
    end: int
    replacement: bytes | None = None
    doubt: str = ""
    is_broken: bool = False


@dataclass(frozen=True)
class Dismissal:
    subject: Subject
    at: Node | Passage | None  # None if it is about the whole pattern
    why: str = ""  # with none, it only says that the change is made, so that fixed places are known


Outcome = Candidate | Passage | Dismissal
