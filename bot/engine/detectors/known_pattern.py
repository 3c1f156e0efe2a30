"""`known-pattern`: the pull request makes an edit of a known pattern, or writes a form that ended.

It must show the edit, or the old form in the pull request's own lines. A pattern that was shipped,
written, imported or remembered holds wherever its old form is, though a shipped one only hints
where many more are left than were made. One that was only learnt from
history is counted as a sweep is, with history's edits beside the pull request's.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome
from bot.engine.detectors.exclusions import WRITTEN_HERE, exclusion, other_form
from bot.engine.detectors.sweep.doubts import ANOTHER_PACKAGE, is_in_another_package
from bot.engine.detectors.sweep.leftovers import leftovers_of
from bot.engine.model.results import Fact, Kind, literally
from bot.engine.patterns.compiling import BadTemplateError, compile_record
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.pattern import Pattern
from bot.engine.patterns.terms import Reference
from bot.engine.search.occurrences import matches_of
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.paths import is_test
from rules_store.record import PatternRecord

_KIND = Kind.KNOWN_PATTERN
_FEW_PLACES = 10
_OF_ITS_OWN = "so many are left that they would be a migration of their own"
_BROUGHT_BACK = ("place brings it back", "places bring it back")


def detect(analysis: Analysis) -> Iterator[Outcome]:
    for pattern in analysis.patterns:
        if pattern.known:
            with analysis.pull.guarded():
                yield from list(_left_of(pattern, pattern.known, analysis))
    for record in (each for each in analysis.records if each.is_kept_away):
        with analysis.pull.guarded():
            yield from list(_brought_back(record, analysis))


def _left_of(pattern: Pattern, record: PatternRecord, analysis: Analysis) -> Iterator[Outcome]:
    is_given = record.holds_on_every_branch or record.is_remembered
    if not pattern.edits or (is_given and pattern.holds_anywhere):
        found = _everywhere(pattern, record, analysis.pull)
    else:
        found = leftovers_of(pattern, analysis, _KIND)
    for each in found:
        node = each.nodes[0] if isinstance(each, Candidate) and record.landings else None
        if node and _was_done_meanwhile(node, analysis):
            yield Dismissal(pattern, node, "the base branch has changed it since")
        else:
            yield each


def _everywhere(pattern: Pattern, record: PatternRecord, pull: PullRequest) -> Iterator[Outcome]:
    examples, origin = examples_of(pattern), f" ({literally(record.origin)})" * bool(record.origin)
    if pattern.edits:
        fact = Fact(f"a known change is made {{here}}{origin}", (), pattern.places[0])
    else:
        fact = Fact(f"this is the old form of a known change{origin}")
    left = []
    for match in matches_of(pattern, pull, examples):
        place = Context(pattern, match)
        why = other_form(place, examples, pull) or exclusion(place, examples, pull)
        if why := why or WRITTEN_HERE * pull.wrote(match.nodes):
            yield Dismissal(pattern, place.first, why)
        else:
            left.append(place)
    # Nobody asked for a shipped pattern, so the pull request must show that it is wanted.
    made = len(pattern.edits) if record.is_shipped else 0
    doubt = _OF_ITS_OWN * (made > 0 and len(left) > max(_FEW_PLACES, made))
    for place in left:
        is_apart = made > 0 and is_in_another_package(place, pull)
        own = doubt or ANOTHER_PACKAGE * is_apart
        yield Candidate(_KIND, pattern, fact, place.match.nodes, place.match, doubt=own)


def _was_done_meanwhile(node: Node, analysis: Analysis) -> bool:
    """A branch that began before a change landed still has the places which that change took."""
    source, base, target = node.source, analysis.pull.base, analysis.target.head
    lines = source.text[source.line_start(node.start) : source.line_end(node.end)].strip()
    return lines in base.content_of(source.path) and lines not in target.content_of(source.path)


def _brought_back(record: PatternRecord, analysis: Analysis) -> Iterator[Outcome]:
    pull = analysis.pull
    needles = [word.encode() for word in record.words]
    changed = (*pull.diffs, *pull.added_paths)
    paths = [path for path in changed if all(n in pull.head.content_of(path) for n in needles)]
    pattern = _compiled(record, pull) if paths else None
    if pattern is None or not (record.is_remembered or _loses_a_name(pattern)):
        return
    if not record.is_remembered:
        # A test may check the old form.
        paths = [] if _is_defined_again(pattern, pull) else [p for p in paths if not is_test(p)]
    written = [each for each in _places(pattern, pull, paths) if _is_new(each, record, pull)]
    is_left = bool(written) and any(_places(pattern, analysis.target))
    origin = f" ({literally(record.origin.removeprefix('also '))})" * bool(record.origin)
    wording = f"this repository has replaced the old form everywhere{origin}"
    for each in written:
        if is_left:
            yield Dismissal(pattern, each.first, "the repository has the old form elsewhere too")
        else:
            fact = Fact(wording, remainder=_BROUGHT_BACK)
            yield Candidate(_KIND, pattern, fact, each.match.nodes, each.match)


def _is_defined_again(pattern: Pattern, pull: PullRequest) -> bool:
    """By the pull request itself, so it is not the thing that ended."""
    return any(
        names.resolve(leaf.symbol, pattern.language, pull.head).declaration
        and not names.resolve(leaf.symbol, pattern.language, pull.base).declaration
        for leaf in pattern.gone
        if isinstance(leaf, Reference)
    )


def _compiled(record: PatternRecord, pull: PullRequest) -> Pattern | None:
    language = next((each for each in pull.head.languages if each.name == record.language), None)
    try:
        return compile_record(record, language, pull.base) if language else None
    except BadTemplateError:  # stored under another version of the grammar
        return None


def _loses_a_name(pattern: Pattern) -> bool:
    """More than builtins and literals, which new code may have its own reasons to use."""
    is_named = any(isinstance(t, Reference) or t.node.role is Role.LABEL for t in pattern.gone)
    return is_named and not pattern.is_respelling


def _is_new(place: Context, record: PatternRecord, pull: PullRequest) -> bool:
    come = (word for edit in pull.edits_within(place.first) for word in edit.gist[1])
    return pull.wrote(place.match.nodes) or any(word in record.words for word in come)


def _places(
    pattern: Pattern, pull: PullRequest, paths: Iterable[str] | None = None
) -> Iterator[Context]:
    found = (Context(pattern, match) for match in matches_of(pattern, pull, paths=paths))
    return (each for each in found if not (other_form(each, (), pull) or exclusion(each, (), pull)))
