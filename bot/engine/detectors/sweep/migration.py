"""Is this a migration?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine.change.analysis import Analysis
from bot.engine.model.results import Fact
from bot.engine.patterns.context import Context
from bot.engine.patterns.pattern import Pattern


@dataclass(frozen=True)
class Tally:
    made: int
    left: int

    @property
    def is_most(self) -> bool:
        return self.made >= self.left

    @property
    def is_everyday(self) -> bool:
        return 3 * self.made < self.left


@dataclass(frozen=True)
class Verdict:
    fact: Fact
    doubt: str = ""


@dataclass(frozen=True)
class Migration:
    pattern: Pattern
    analysis: Analysis

    def is_out_of_reach(self, latest: Context, left: int) -> bool:
        return (
            left > 30 * len(self.pattern.edits)
            and latest.first.source.path not in self.pattern.paths
        )

    def verdicts(self, left: Sequence[Context]) -> dict[str, Verdict | str]:
        made = len(self.pattern.edits)
        fact = Fact(
            f"changed {{here}} at {made} of {made + len(left)} places", (), self.pattern.places[0]
        )
        verdict = Verdict(fact, "most are left" if Tally(made, len(left)).is_everyday else "")
        return {each.first.source.path: verdict for each in left}
