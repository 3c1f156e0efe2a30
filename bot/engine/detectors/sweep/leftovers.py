"""The places where a pattern's old form is left: counted first, then judged, then ruled out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome
from bot.engine.detectors.exclusions import exclusion, other_form
from bot.engine.detectors.sweep.doubts import doubt_about
from bot.engine.detectors.sweep.migration import Migration
from bot.engine.model.results import Kind
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.pattern import Pattern
from bot.engine.search.occurrences import matches_of


def leftovers(pattern: Pattern, analysis: Analysis, kind: Kind) -> Iterator[Outcome]:
    pull, examples = analysis.pull, examples_of(pattern)
    if analysis.is_fragment(pattern):
        yield Dismissal(pattern, None, "it only ever came as part of a larger change")
        return
    migration, left = Migration(pattern, analysis), list[Context]()
    for match in matches_of(pattern, pull, examples):
        place = Context(pattern, match)
        if difference := other_form(place, examples, pull):
            yield Dismissal(pattern, place.first, difference)
            continue
        left.append(place)
        if not pull.options.explain and migration.is_out_of_reach(place, len(left)):
            break
    if not left:
        yield Dismissal(pattern, None, "its old form is left nowhere")
        return
    verdicts = migration.verdicts(left)
    for place in left:
        verdict = verdicts[place.first.source.path]
        if isinstance(verdict, str):
            yield Dismissal(pattern, place.first, verdict)
        elif why := ruled_out(place, examples, pull):
            yield Dismissal(pattern, place.first, why)
        else:
            doubt = verdict.doubt or doubt_about(place, examples, analysis)
            yield Candidate(
                kind, pattern, verdict.fact, place.match.nodes, place.match, doubt=doubt
            )


def ruled_out(place: Context, examples: Sequence[Context], pull: PullRequest) -> str | None:
    written = "this pull request wrote it" if pull.wrote(place.match.nodes) else None
    return exclusion(place, examples, pull) or written
