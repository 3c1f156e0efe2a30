"""A review: a pure function from two snapshots, the known patterns and the options to findings."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from bot.engine import limits, report
from bot.engine.definitions import upheavals
from bot.engine.documents import mentions
from bot.engine.fixing import fix_file
from bot.engine.known import compile_record, known_patterns
from bot.engine.language import Language
from bot.engine.patterns import Pattern, repeated_patterns, single_patterns
from bot.engine.project import Project
from bot.engine.pull_request import PullRequest
from bot.engine.results import Dropped, Finding, FixedFile, Options, Review
from bot.engine.settling import settle
from bot.engine.snapshot import FileChange, Snapshot
from bot.engine.suspects import Cause, Investigation, Suspect
from bot.engine.syntax import Source
from bot.engine.terms import Reference
from rules_store.record import PatternRecord

LAST = []

def review(
    base: Snapshot,
    head: Snapshot,
    changes: Sequence[FileChange],
    languages: Sequence[Language],
    known: Iterable[PatternRecord],
    options: Options,
) -> Review:
    """`known` is read only if the pull request edits code."""
    languages = _chosen(languages, options)
    known = (record for record in known if record.id not in options.ignored)
    pull = PullRequest(Project(base, languages), Project(head, languages), changes, options)
    patterns = _patterns(pull, known)
    case = Investigation(pull, upheavals(pull))
    LAST[:] = [case]
    case.follow_definitions(patterns)
    case.follow_patterns(patterns)
    explained = {part for p in patterns for edit in p.edits for part in (edit, *edit.parts)}
    lone = [e for e in pull.edits if e not in explained and not explained.intersection(e.parts)]
    case.follow_copies(lone if len(lone) <= 12 else [])
    return _conclude(case, patterns, options)


def scan(
    head: Snapshot, languages: Sequence[Language], known: Iterable[PatternRecord], options: Options
) -> Review:
    """Every place in one tree where the known patterns are missing."""
    project = Project(head, _chosen(languages, options))
    by_name = {language.name: language for language in project.languages}
    records = [each for each in known if each.language in by_name and each.id not in options.ignored]
    project.expect_searches(word for record in records for word in record.words)
    patterns = [
        compile_record(record, by_name[record.language], project)
        for record in records
        if project.paths_holding(record.words, by_name[record.language])
    ]
    case = Investigation(PullRequest(project, project, (), options), ())
    case.follow_patterns(patterns)
    return _conclude(case, patterns, options)


def _chosen(languages: Sequence[Language], options: Options) -> list[Language]:
    return [each for each in languages if each.name in (options.languages or (each.name,))]


def _patterns(pull: PullRequest, known: Iterable[PatternRecord]) -> list[Pattern]:
    if not pull.edits:
        return []
    recognised = list(known_patterns(known, [e for e in pull.edits if not e.parts], pull.base))
    repeated = repeated_patterns(pull.edits)
    explained = {part for p in repeated for edit in p.edits for part in (edit, *edit.parts)}
    kin = [
        pattern
        for edit in pull.edits
        if edit not in explained and not edit.parts and pull.gists[edit.gist] > 1 and any(edit.gist)
        for pattern in single_patterns(edit)[:1]
        if isinstance(pattern.before[0], Reference)
    ]
    patterns = [*recognised, *repeated, *kin]
    if len(patterns) > limits.PATTERNS:
        pull.limits_hit.append(f"only the {limits.PATTERNS} most repeated changes were followed")
    return patterns[: limits.PATTERNS]


def _conclude(case: Investigation, patterns: Sequence[Pattern], options: Options) -> Review:
    pull = case.pull

    def is_wanted(*ids: str) -> bool:
        return options.ignored.isdisjoint(ids) and not (options.only and options.only.isdisjoint(ids))

    by_source: dict[Source, list[Suspect]] = defaultdict(list)
    for suspect in case.suspects:
        by_source[suspect.nodes[0].source].append(suspect)
    causes: list[Cause] = []
    findings: list[Finding] = []
    files: list[FixedFile] = []
    for source in sorted(by_source, key=lambda each: each.path):
        settled = settle(by_source[source], lambda s, why: case.cleared.append((s.cause, s.nodes[0], why)))
        named = dict(zip(settled, report.finding_ids(settled), strict=True))
        chosen = [each for each in settled if is_wanted(named[each], report.id_of(each.cause))]
        fixed = fix_file(source, chosen)
        findings += [report.finding_of(each, named[each], fixed, chosen) for each in chosen]
        causes += [each.cause for each in chosen]
        before = pull.head.snapshot.read(source.path)
        if fixed and before is not None and fixed.content != before:
            files.append(FixedFile(source.path, before, fixed.content))
    for mention in mentions(case.upheavals, pull):
        finding = report.finding_of_mention(mention)
        if is_wanted(finding.id, finding.pattern_id) and all(finding.place != f.place for f in findings):
            findings.append(finding)
            causes.append(mention.upheaval)
    causes += [*patterns, *(cause for cause, _, _ in case.cleared if options.explain)]
    first_of = {report.id_of(cause): cause for cause in reversed(causes)}
    counts = Counter(finding.pattern_id for finding in findings)
    changes = [report.change_of(cause) for cause in first_of.values()]
    changes.sort(key=lambda each: (not counts[each.id], -len(each.examples), -counts[each.id], each.id))
    dropped = [
        Dropped(report.id_of(cause), report.place_of(node) if node else None, why)
        for cause, node, why in (case.cleared if options.explain else ())
    ]
    skipped = tuple(sorted(pull.head.skipped.items()))
    return Review(tuple(changes), tuple(findings), tuple(files), skipped, tuple(pull.limits_hit), tuple(dropped))
