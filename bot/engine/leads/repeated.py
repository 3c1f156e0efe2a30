"""Places where the old form of a repeated or known change is left."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from bot.engine import limits, names, vetoes
from bot.engine.context import Context
from bot.engine.definitions import Fate, Upheaval
from bot.engine.evidence import Evidence
from bot.engine.judge import ENOUGH, Sign, Verdict, weigh
from bot.engine.matching import Match
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.search import Clues, clues_for, matches_in, paths_for
from bot.engine.suspects import DISPUTED, Docket, Suspect
from bot.engine.syntax import Node
from bot.engine.traits import Background, Traits

_KNOWN = Verdict(ENOUGH, Sign.KNOWN.wording)


def follow(
    patterns: Sequence[Pattern], upheavals: Sequence[Upheaval], pull: PullRequest, docket: Docket
) -> None:
    lost = list(filter(_is_lost_definition, upheavals))
    reshaped = frozenset(_called_as(each) for each in upheavals if each.fate is Fate.RESHAPED)
    repeated = [p for p in patterns if len(p.edits) > 1 or p.known]
    parts = {part for p in repeated for edit in p.edits for part in edit.parts}
    explained = {part for pattern in patterns for part in pattern.parts}
    share = len(explained) / (sum(len(diff.smallest) for diff in pull.diffs.values()) or 1)
    background = Background(
        frozenset(each.name for each in lost if not each.owner),
        frozenset(each.name for each in lost if each.owner),
        reshaped,
        share,
    )
    followed = []
    for pattern in patterns:
        if _is_fragment(pattern) and parts.issuperset(pattern.edits):
            docket.clear(pattern, None, "it only ever came as part of a larger change")
        else:
            followed.append(Traits(pattern, pull, background))
    clues = [clues_for(each.pattern, each.examples) for each in followed]
    pull.head.expect_searches(words[0] for c in clues if c.is_telling for words in c.choices)
    for traits, clue in zip(followed, clues, strict=True):
        with pull.skipping_if_too_deep():
            _judge(traits, _matches(traits, clue), docket)


def _is_lost_definition(upheaval: Upheaval) -> bool:
    old = upheaval.old
    if old is None or upheaval.fate in (Fate.RESHAPED, Fate.OUTGROWN, Fate.AWAITED):
        return False
    if old.source.language.imported_as(old):
        return False
    if upheaval.is_top_level and upheaval.diff:
        return not names.declarations_in(upheaval.diff.new.root, upheaval.name)
    return upheaval.is_top_level or upheaval.owner is not None


def _called_as(upheaval: Upheaval) -> str:
    is_constructor = upheaval.old and upheaval.name in upheaval.old.source.language.constructors
    return names.name_of(upheaval.owner) if is_constructor else upheaval.name


def _is_fragment(pattern: Pattern) -> bool:
    """Whether it would mean nothing without a larger change that it always came in."""
    if pattern.holds_anywhere or pattern.placement is Placement.INTO:
        return False
    return pattern.before[0].node.is_statement or pattern.is_wrapping


def _matches(traits: Traits, clues: Clues) -> Collection[Match]:
    pattern, pull = traits.pattern, traits.pull
    matcher = pull.matcher(by_spelling=pattern.is_respelling)
    found: dict[tuple[Node, ...], Match] = {}
    for words in clues.choices:
        is_everywhere = clues.is_telling or pattern.holds_anywhere
        paths = (
            pull.head.paths_holding(words, pattern.language) if is_everywhere else traits.all_paths
        )
        for source in pull.head.sources(paths_for(pattern, paths, pull)):
            if len(found) >= limits.PLACES_PER_PATTERN:
                pull.hit_limit(f"only {limits.PLACES_PER_PATTERN:,} places of a change were judged")
                break
            with pull.skipping_if_too_deep(source.path):
                for each in matches_in(source, pattern, words[0], matcher, in_match=clues.in_match):
                    found.setdefault(each.nodes, each)
    return found.values()


def _judge(traits: Traits, matches: Collection[Match], docket: Docket) -> None:
    pattern, pull = traits.pattern, traits.pull
    if pattern.edits and not matches:
        docket.clear(pattern, None, "its old form is left nowhere")
    places, is_rewritten = [], False
    for match in matches:
        place = Context(pattern, match, pull.base)
        if veto := vetoes.veto(place, traits.examples, pull):
            is_rewritten |= veto == vetoes.WRITTEN_HERE
            docket.clear(pattern, place.first, veto)
        else:
            places.append(place)
    evidence = Evidence(traits, places, is_rewritten=is_rewritten)
    for place in places:
        # With no example, the known pattern was asked for by name, and there is nothing to weigh.
        verdict = weigh(evidence.signs_for(place)) if pattern.edits else _KNOWN
        if not verdict.is_reported:
            docket.clear(pattern, place.first, verdict.reason)
            continue
        suspect = Suspect(pattern, place.match.nodes, verdict.reason, verdict.points, place.match)
        if evidence.is_disputed(place):
            suspect.withdraw_fix(DISPUTED)
        elif evidence.has_other_arguments(place) and not traits.takes_definition_away:
            suspect.withdraw_fix("no example shows what becomes of the arguments")
        docket.suspects.append(suspect)
