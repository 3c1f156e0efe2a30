"""A review: a pure function from two snapshots, the known patterns and the options to findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from bot.engine.change.analysis import Analysis, patterns_made_in
from bot.engine.change.definitions import Upheaval, upheavals
from bot.engine.change.intent import Intent
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors import (
    broken_use,
    copy,
    dead_name,
    known_pattern,
    missing_entry,
    orphan,
    stale_value,
    sweep,
)
from bot.engine.detectors.candidates import Outcome
from bot.engine.findings.conclusion import conclude
from bot.engine.model import collector
from bot.engine.model.results import Kind, Options, Review
from bot.engine.model.snapshot import Comparison, Snapshot
from bot.engine.patterns.compiling import compile_record
from bot.engine.patterns.pattern import Pattern
from bot.engine.search.occurrences import expect_searches_for
from bot.engine.syntax.language import Language
from bot.engine.syntax.project import Project
from rules_store.record import PatternRecord

DETECTORS: dict[Kind, Callable[[Analysis], Iterator[Outcome]]] = {
    Kind.BROKEN_USE: broken_use.detect,
    Kind.KNOWN_PATTERN: known_pattern.detect,
    Kind.SWEEP: sweep.detect,
    Kind.DEAD_NAME: dead_name.detect,
    Kind.COPY: copy.detect,
    Kind.ORPHAN: orphan.detect,
    Kind.STALE_VALUE: stale_value.detect,
    Kind.MISSING_ENTRY: missing_entry.detect,
}


@collector.paused()
def review(
    comparison: Comparison,
    languages: Sequence[Language],
    known: Iterable[PatternRecord],
    options: Options,
) -> Review:
    analysis = analyse(comparison, _chosen(languages, options), known, options)
    outcomes: list[Outcome] = []
    for kind, detect in DETECTORS.items():
        if kind not in options.ignored:
            with analysis.pull.guarded():
                outcomes += list(detect(analysis))
    return conclude(outcomes, analysis)


def analyse(
    comparison: Comparison,
    languages: Sequence[Language],
    known: Iterable[PatternRecord],
    options: Options,
) -> Analysis:
    base, head = Project(comparison.base, languages), Project(comparison.head, languages)
    authored = Project(comparison.authored, languages) if comparison.authored else None
    pull = PullRequest(base, head, comparison.changes, options, authored)
    records = [each for each in known if each.id not in options.ignored] if pull.changes else []
    patterns: list[Pattern] = []
    changed: list[Upheaval] = []
    with pull.guarded():
        patterns = patterns_made_in(pull, records)
        expect_searches_for(patterns, pull)
    with pull.guarded():
        changed = upheavals(pull)
    joined = Project(comparison.target, languages) if comparison.target else base
    target = PullRequest(joined, joined, (), options)
    return Analysis(pull, patterns, changed, records, Intent(comparison.messages), target)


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
    tree = PullRequest(project, project, (), options)
    analysis = Analysis(tree, patterns, (), (), Intent(), tree)
    return conclude(list(known_pattern.detect(analysis)), analysis)


def _chosen(languages: Sequence[Language], options: Options) -> list[Language]:
    return [each for each in languages if each.name in (options.languages or (each.name,))]
