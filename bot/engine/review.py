"""A review: a pure function from two snapshots, the known patterns and the options to findings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bot.engine import collector, limits
from bot.engine.compiling import compile_record
from bot.engine.conclusion import conclude
from bot.engine.definitions import upheavals
from bot.engine.documents import mentions
from bot.engine.grouping import repeated_patterns, single_patterns
from bot.engine.known import known_patterns
from bot.engine.language import Language
from bot.engine.leads import broken, copied, repeated, revived, threaded
from bot.engine.patterns import Pattern
from bot.engine.project import Project
from bot.engine.pull_request import PullRequest
from bot.engine.results import Options, Review
from bot.engine.snapshot import FileChange, Snapshot
from bot.engine.suspects import Docket
from bot.engine.syntax import Role
from bot.engine.terms import Reference
from rules_store.record import PatternRecord


@collector.paused()
def review(
    base: Snapshot,
    head: Snapshot,
    changes: Sequence[FileChange],
    languages: Sequence[Language],
    known: Iterable[PatternRecord],
    options: Options,
    target: Snapshot | None = None,
) -> Review:
    """`target` is the branch that the pull request will join, if that has moved on from `base`."""
    languages = _chosen(languages, options)
    pull = PullRequest(Project(base, languages), Project(head, languages), changes, options)
    records = [each for each in known if each.id not in options.ignored] if pull.changes else []
    patterns = _patterns(pull, records)
    changed, docket = upheavals(pull), Docket()
    joined = Project(target, languages) if target else pull.base
    with pull.skipping_if_too_deep():
        broken.follow(patterns, changed, pull, docket)
    repeated.follow(patterns, changed, pull, docket)
    with pull.skipping_if_too_deep():
        threaded.follow(patterns, pull, docket)
        copied.follow(patterns, pull, docket)
        revived.follow(records, pull, PullRequest(joined, joined, (), options), docket)
    if target:
        _drop_what_was_done_meanwhile(docket, base, target)
    return conclude(docket, mentions(changed, pull), patterns, pull, options)


@collector.paused()
def scan(
    head: Snapshot, languages: Sequence[Language], known: Iterable[PatternRecord], options: Options
) -> Review:
    """Every place in one tree where the known patterns are missing."""
    project = Project(head, _chosen(languages, options))
    by_name = {language.name: language for language in project.languages}
    records = [
        each for each in known if each.language in by_name and each.id not in options.ignored
    ]
    project.expect_searches(word for record in records for word in record.words)
    patterns = [
        compile_record(record, by_name[record.language], project)
        for record in records
        if project.paths_holding(record.words, by_name[record.language])
    ]
    pull, docket = PullRequest(project, project, (), options), Docket()
    repeated.follow(patterns, (), pull, docket)
    return conclude(docket, (), patterns, pull, options)


def _drop_what_was_done_meanwhile(docket: Docket, base: Snapshot, target: Snapshot) -> None:
    """A branch that began before a change landed still has the places which that change took."""
    suspects, docket.suspects = docket.suspects, []
    for suspect in suspects:
        first, known = suspect.nodes[0], suspect.pattern.known if suspect.pattern else None
        source = first.source
        lines = source.text[source.line_start(first.start) : source.line_end(first.end)].strip()
        was_there, is_there = (lines in (each.read(source.path) or b"") for each in (base, target))
        if known and known.landings and was_there and not is_there:
            docket.clear(suspect.cause, first, "the base branch has changed this place since")
        else:
            docket.suspects.append(suspect)


def _chosen(languages: Sequence[Language], options: Options) -> list[Language]:
    return [each for each in languages if each.name in (options.languages or (each.name,))]


def _patterns(pull: PullRequest, known: Iterable[PatternRecord]) -> list[Pattern]:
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
