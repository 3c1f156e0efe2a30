"""Places where the pull request writes an old form that the repository has got rid of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bot.engine import vetoes
from bot.engine.compiling import BadTemplateError, compile_record
from bot.engine.context import Context
from bot.engine.judge import ENOUGH
from bot.engine.patterns import Pattern
from bot.engine.pull_request import PullRequest
from bot.engine.search import clues_for, matches_in, paths_for
from bot.engine.suspects import Docket, Suspect
from bot.engine.syntax import Role
from bot.engine.terms import Reference, leaves_in
from rules_store.record import PatternRecord

_REASON = "it brings back a form that this repository has replaced everywhere"


def follow(
    records: Iterable[PatternRecord], pull: PullRequest, target: PullRequest, docket: Docket
) -> None:
    """`target` is the branch that the pull request will join, with no changes."""
    paths = sorted({*pull.diffs, *filter(pull.files.is_reviewed, pull.added_paths)})
    for record in (each for each in records if each.is_kept_away):
        needles = [word.encode() for word in record.words]
        holding = [p for p in paths if all(n in pull.head.content_of(p) for n in needles)]
        pattern = _compiled(record, pull) if holding else None
        if pattern is None or not (record.is_remembered or _names_something(pattern)):
            continue
        written = [each for each in _places(pattern, holding, pull) if _is_new(each, record, pull)]
        if written and not _is_left_in(target, pattern):
            docket.suspects += (
                Suspect(pattern, each.match.nodes, _REASON, ENOUGH, each.match) for each in written
            )
        else:
            for each in written:
                docket.clear(pattern, each.first, "the repository has the old form elsewhere too")


def _compiled(record: PatternRecord, pull: PullRequest) -> Pattern | None:
    language = next((each for each in pull.head.languages if each.name == record.language), None)
    try:
        return compile_record(record, language, pull.base) if language else None
    except BadTemplateError:  # stored under another version of the grammar
        return None


def _names_something(pattern: Pattern) -> bool:
    """More than builtins and literals, which new code may have its own reasons to use."""
    kept = {leaf.node.last_name for leaf in leaves_in(pattern.after or ())}
    named = [
        leaf
        for leaf in leaves_in(pattern.before)
        if isinstance(leaf, Reference) or leaf.node.role is Role.LABEL
    ]
    return any(isinstance(leaf, Reference) or leaf.node.last_name not in kept for leaf in named)


def _is_left_in(target: PullRequest, pattern: Pattern) -> bool:
    paths = target.head.paths_holding(clues_for(pattern).choices[0], pattern.language)
    return any(_places(pattern, paths, target))


def _is_new(place: Context, record: PatternRecord, pull: PullRequest) -> bool:
    come = (word for edit in pull.edits_within(place.first) for word in edit.gist[1])
    return pull.wrote(place.match.nodes) or any(word in record.words for word in come)


def _places(pattern: Pattern, paths: Iterable[str], pull: PullRequest) -> Iterator[Context]:
    clues, matcher = clues_for(pattern), pull.matcher(by_spelling=pattern.is_respelling)
    for source in pull.head.sources(paths_for(pattern, paths, pull)):
        for match in matches_in(
            source, pattern, clues.choices[0][0], matcher, in_match=clues.in_match
        ):
            place = Context(pattern, match, pull.base)
            if vetoes.veto(place, (), pull) in (None, vetoes.WRITTEN_HERE):
                yield place
