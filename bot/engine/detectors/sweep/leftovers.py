"""The places where a pattern's old form is left: counted first, then judged, then ruled out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome
from bot.engine.detectors.exclusions import WRITTEN_HERE, exclusion, other_form
from bot.engine.detectors.sweep.doubts import doubt_about
from bot.engine.detectors.sweep.grounds import HALF, Examples
from bot.engine.detectors.sweep.migration import (
    Tally,
    Verdict,
    may_be_a_choice,
    may_be_reported,
    verdict_on,
)
from bot.engine.model.results import Kind
from bot.engine.patterns.context import Context
from bot.engine.patterns.pattern import Pattern
from bot.engine.search.occurrences import matches_of
from bot.engine.syntax.nodes import Node
from bot.engine.syntax.paths import is_test

_HALF_A_KEY = "all that give this key and all that read it must change together"


def leftovers_of(pattern: Pattern, analysis: Analysis, kind: Kind) -> Iterator[Outcome]:
    if analysis.is_fragment(pattern):
        yield Dismissal(pattern, None, "it only ever came as part of a larger change")
        return
    pull, examples = analysis.pull, Examples(pattern, analysis)
    made, left = len(pattern.edits) + examples.elsewhere, list[Context]()
    for match in matches_of(pattern, pull, examples.contexts):
        place, path = Context(pattern, match), match.nodes[0].source.path
        if difference := other_form(place, examples.contexts, pull):
            yield Dismissal(pattern, place.first, difference)
        elif pattern.is_made_only_in_tests and not is_test(path):
            yield Dismissal(pattern, place.first, "the change was made only in tests")
        else:
            left.append(place)
            is_counted = pull.options.explain or pattern.is_near_an_example(path)
            if not (is_counted or may_be_reported(examples, Tally(made, len(left)))):
                break
    if not left:
        yield Dismissal(pattern, None, "its old form is left nowhere")
    verdicts = _verdicts(examples, made, left)
    judged = [each for each in left if pull.options.explain or each.first in verdicts]
    reasons = {each.first: exclusion(each, examples.contexts, pull) for each in judged}
    written = {each.first for each in judged if pull.wrote(each.match.nodes)}
    earlier = verdicts.keys() - written
    is_chosen = sum(bool(reasons[node]) for node in earlier) > max(
        len(earlier) / 2, len(examples.pattern.edits) / 2
    )
    is_written = any(not reasons[node] for node in written & verdicts.keys())
    paths = {node.source.path for node in earlier if not reasons[node]}
    is_a_choice = may_be_a_choice(examples, Tally(made, len(left)), paths)
    for place in judged:
        verdict = verdicts.get(place.first)
        why = reasons[place.first] or WRITTEN_HERE * (place.first in written)
        if verdict is None or why:
            yield Dismissal(pattern, place.first, why or _shortfall(Tally(made, len(left))))
            continue
        doubt = (
            verdict.doubt
            or "this pull request also writes the old form" * is_written
            or "most places that are left have a reason to" * is_chosen
            or doubt_about(place, examples)
            or "the places may have been chosen" * is_a_choice
        )
        nodes = place.match.nodes
        no_fix = HALF * examples.are_halves or _HALF_A_KEY * _renames_a_key(pattern, analysis)
        yield Candidate(kind, pattern, verdict.fact, nodes, place.match, no_fix=no_fix, doubt=doubt)


def _renames_a_key(pattern: Pattern, analysis: Analysis) -> bool:
    gists = {((e.name,), (e.new.text,)) for e in analysis.renamed_keys if e.new}
    return any(part.gist in gists for part in pattern.parts)


def _shortfall(tally: Tally) -> str:
    count = f"changed at {tally.made:,} of {tally.made + tally.left:,} places"
    if tally.is_everyday:
        return f"the old form is everyday code: {count}"
    return f"{count}, and nothing shows that every place was meant"


def _verdicts(examples: Examples, made: int, left: Sequence[Context]) -> dict[Node, Verdict]:
    """For the whole tree; or else for the folder or the files that were plainly being swept."""
    whole = verdict_on(examples, Tally(made, len(left))) if left else None
    found = {each.first: whole for each in left} if whole else {}
    pattern = examples.pattern
    if (whole and not whole.doubt) or pattern.known:
        return found
    paths = {each.first.source.path for each in left}
    scopes = {
        " in its folder": set(filter(pattern.is_near_an_example, paths)),
        " in the edited files": paths & pattern.paths,
    }
    for scope, own in scopes.items():
        inside = [each.first for each in left if each.first.source.path in own]
        tally = Tally(made, len(inside))
        verdict = verdict_on(examples, tally, scope) if inside and tally.is_most else None
        if verdict is None or len(inside) == len(left):
            continue
        # Once these are fixed, the rest must not come up.
        rest = verdict_on(examples, Tally(made + len(inside), len(left) - len(inside)))
        if (
            verdict.doubt
            or (rest and not whole)
            or (rest and not rest.doubt)
            or not examples.are_most_of_the_work
            or examples.choose_a_type
        ):
            doubt = verdict.doubt or "the old form is common elsewhere"
            return dict.fromkeys(inside, replace(verdict, doubt=doubt)) | found
        return found | dict.fromkeys(inside, verdict)
    return found
