"""What is worked out once about a pull request, for all the detectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.intent import Intent
from bot.engine.change.keys import renamed_keys
from bot.engine.change.pull_request import PullRequest
from bot.engine.diff.edits import Edit
from bot.engine.model import limits
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.grouping import repeated_patterns, single_patterns
from bot.engine.patterns.known import known_patterns
from bot.engine.patterns.matching import Matcher
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Reference
from bot.engine.syntax.memo import Memo, remembered
from bot.engine.syntax.nodes import Node, Role, title_of
from rules_store.record import PatternRecord

DISPUTED = "the examples differ on what to write"
_EXAMPLES_PER_EXCEPTION = 5


@dataclass(frozen=True, eq=False)
class Analysis:
    pull: PullRequest
    patterns: Sequence[Pattern]  # those that it repeats, and the known ones that it makes
    upheavals: Sequence[Upheaval]
    records: Sequence[PatternRecord]  # all that are known
    intent: Intent
    target: PullRequest  # the branch that it will join, with no changes

    @cached_property
    def memo(self) -> Memo:
        return {}

    @cached_property
    def repeated_edits(self) -> set[Edit]:
        """The smallest edits that belong to a pattern. The App's fixes do."""
        return self.pull.own_fixes.union(*(pattern.parts for pattern in self.patterns))

    @cached_property
    def renamed_keys(self) -> dict[Upheaval, list[Node]]:
        return renamed_keys(self.pull)

    @cached_property
    def lost_names(self) -> set[str]:
        """Those of the members and top-level definitions that were taken away or deprecated."""
        return {
            each.name
            for each in self.upheavals
            if each.fate in (Fate.REMOVED, Fate.RENAMED, Fate.DEPRECATED)
            and each.old
            and each.is_shared
            and not each.is_of_an_import
        }

    def is_fragment(self, pattern: Pattern) -> bool:
        """Whether it would mean nothing without a larger change that it always came in."""
        if pattern.holds_anywhere or pattern.placement is Placement.INTO:
            return False
        is_bare = pattern.before[0].node.is_statement or pattern.is_wrapping
        return is_bare and self._parts_of_larger_edits.issuperset(pattern.edits)

    @cached_property
    def _parts_of_larger_edits(self) -> set[Edit]:
        repeated = (each for each in self.patterns if len(each.edits) > 1 or each.known)
        return {part for pattern in repeated for edit in pattern.edits for part in edit.parts}

    @remembered
    def is_disputed(self, pattern: Pattern) -> bool:
        """Whether the pull request often changed the same old form into something else."""
        if pattern.is_beside or pattern.holds_anywhere:
            return False
        matcher, examples = Matcher(self.pull.base), examples_of(pattern)
        own = {edit.site for edit in pattern.edits}
        others = (e for e in self.pull.edits if _is_other_answer(e, pattern.edits[0]))
        starts = {
            node for edit in others if edit.site not in own for node in _starts(edit, pattern)
        }
        matches = filter(None, (matcher.match(pattern.before, node) for node in starts))
        rivals = sum(
            any(rival.is_placed_like(each) for each in examples)
            for rival in (Context(pattern, match) for match in matches)
        )
        return rivals * _EXAMPLES_PER_EXCEPTION > len(pattern.edits)


def _is_other_answer(edit: Edit, model: Edit) -> bool:
    """Not one that writes the same and more."""
    if bool(edit.old) != bool(model.old) or edit.gist == model.gist:
        return False
    if not edit.old:
        return title_of(edit.new[0]) == title_of(model.new[0])
    is_more = set(model.gist[1]) <= set(edit.gist[1]) and edit.result.kind == model.result.kind
    return not (is_more and any(model.gist[1])) and len(edit.smallest) <= len(model.smallest)


def _starts(edit: Edit, pattern: Pattern) -> list[Node]:
    """A name also goes when the expression that it is a direct part of is replaced."""
    gone = (n for n in edit.site.children if n.text in edit.gist[0] and edit.new)
    return [edit.site, *(gone if pattern.before[0].node.role is Role.NAME else ())]


def patterns_made_in(pull: PullRequest, known: Sequence[PatternRecord]) -> list[Pattern]:
    if not pull.edits:
        return []
    recognised = list(known_patterns(known, pull.edits, pull.base))
    learnt = repeated_patterns(pull.edits)
    explained = {part for p in learnt for edit in p.edits for part in (edit, *edit.parts)}
    # `tf.log` to `tf.math.log` is made once, but is the same move as `tf.exp` to `tf.math.exp`.
    kin = [
        pattern
        for edit in pull.edits
        if edit not in explained and not edit.parts and pull.gists[edit.gist] > 1 and any(edit.gist)
        for pattern in single_patterns(edit)[:1]
        if _moves_a_member(pattern)
    ]
    patterns = [*recognised, *learnt, *kin]
    if len(patterns) > limits.PATTERNS:
        pull.hit_limit(f"only the {limits.PATTERNS} most repeated changes were followed")
    return patterns[: limits.PATTERNS]


def _moves_a_member(pattern: Pattern) -> bool:
    sides = (*pattern.before, *(pattern.after or ()))
    is_named = len(sides) == 2 and all(isinstance(term, Reference) for term in sides)
    return is_named and sides[0].node.role is Role.MEMBER and not pattern.is_respelling
