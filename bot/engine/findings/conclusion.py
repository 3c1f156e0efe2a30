"""From candidates to a review: settles and fixes each file, and keeps what the options ask for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome, Passage, Subject
from bot.engine.findings import identity, report
from bot.engine.findings.drafts import Draft
from bot.engine.findings.fixing import Fixed, fix_file
from bot.engine.findings.masking import without_secrets
from bot.engine.findings.settling import settle
from bot.engine.findings.summaries import summary_of
from bot.engine.findings.wholes import Item, with_partners, withdraw_halves
from bot.engine.model.collector import swept_after_each
from bot.engine.model.results import (
    Coverage,
    Finding,
    FixedFile,
    Options,
    PatternSummary,
    Review,
)
from bot.engine.syntax.text import Text


@dataclass(frozen=True)
class _Entry:
    item: Item
    subject: Subject
    names: frozenset[str]  # all that it can be ignored or chosen by
    id: str


def conclude(outcomes: Sequence[Outcome], analysis: Analysis) -> Review:
    pull, options = analysis.pull, analysis.pull.options
    dismissals = [each for each in outcomes if isinstance(each, Dismissal)]
    entries: dict[Text, list[_Entry]] = {}
    for file, (candidates, passages) in sorted(_by_file(outcomes).items(), key=lambda f: f[0].path):
        with pull.guarded(file.path):
            settled = settle(candidates, pull)
            dismissals += settled.dismissals
            entries[file] = _entries(settled.drafts, passages)
    wanted = _wanted(entries, options)
    everything = [entry for own in entries.values() for entry in own if entry.item in wanted]
    sure = {
        file: {e.item: e.id for e in own if wanted.get(e.item)} for file, own in entries.items()
    }
    fixed = _fixed(sure, [entry.item for own in entries.values() for entry in own], pull)
    findings: list[Finding] = []
    hints: list[Finding] = []
    files: list[FixedFile] = []
    for file, own in swept_after_each(entries.items()):
        doubted = {e.item: e.id for e in own if wanted.get(e.item) is False}
        before, after = pull.head.snapshot.read(file.path), fixed.get(file)
        with pull.guarded(file.path):
            findings += [replace(each, doubt="") for each in report.findings_of(sure[file], after)]
            if after and before and before != after.content:
                files.append(FixedFile(file.path, before, after.content))
            hints += report.findings_of(doubted, fix_file(file, doubted))
    explained = [each for each in dismissals if each.why] if options.explain else []
    made = [each.subject for each in dismissals if each.at is None]
    subjects = [
        *(e.subject for e in everything),
        *analysis.patterns,
        *(each for each in made if not isinstance(each, PatternSummary)),
        *(d.subject for d in explained),
    ]
    listed = {each.id for each in subjects}
    review = Review(
        _summaries(subjects, findings),
        tuple(findings),
        tuple(hints),
        tuple(files),
        tuple(sorted(pull.head.skipped.items())),
        tuple(pull.limits_hit),
        tuple(map(report.dropped_of, explained)),
        _coverage(analysis),
        tuple(
            {e.id: e for e in made if isinstance(e, PatternSummary) and e.id not in listed}.values()
        ),
    )
    return without_secrets(review, pull)


def _by_file(outcomes: Iterable[Outcome]) -> dict[Text, tuple[list[Candidate], list[Passage]]]:
    found: dict[Text, tuple[list[Candidate], list[Passage]]] = defaultdict(lambda: ([], []))
    for each in outcomes:
        if isinstance(each, Candidate):
            found[each.nodes[0].source][0].append(each)
        elif isinstance(each, Passage):
            found[each.file][1].append(each)
    return found


def _entries(drafts: Sequence[Draft], passages: Sequence[Passage]) -> list[_Entry]:
    entries = []
    for draft, ids in zip(drafts, identity.ids_of_drafts(drafts), strict=True):
        subjects = (each.subject.id for each in (draft.candidate, *draft.twins))
        names = frozenset((*ids, *subjects))
        entries.append(_Entry(draft, draft.candidate.subject, names, ids[0]))
    for passage, id in identity.ids_of_passages(report.uncovered(passages, drafts)).items():
        entries.append(_Entry(passage, passage.subject, frozenset((id, passage.subject.id)), id))
    return entries


def _wanted(entries: Mapping[Text, Sequence[_Entry]], options: Options) -> dict[Item, bool]:
    """What the options keep, and whether each is a finding."""
    kept = [e for own in entries.values() for e in own if options.ignored.isdisjoint(e.names)]
    if not options.only:
        return {each.item: not each.item.doubt for each in kept}
    named = [each for each in kept if options.only & each.names]
    # A pattern's id stands for its findings, and for its hints only if it has nothing else.
    hint_ids = options.only - {each.subject.id for each in named if not each.item.doubt}
    chosen = (each.item for each in named if not each.item.doubt or each.names & hint_ids)
    whole = with_partners(chosen, {file: [e.item for e in own] for file, own in entries.items()})
    return {each.item: False for each in named} | {e.item: True for e in kept if e.item in whole}


def _fixed(
    findings: Mapping[Text, Collection[Item]], everything: Sequence[Item], pull: PullRequest
) -> dict[Text, Fixed | None]:
    """A fix that one file refuses may take others, in other files, along."""
    kept = {each for own in findings.values() for each in own}
    fixed: dict[Text, Fixed | None] = {}
    pending = findings.keys() | withdraw_halves(kept, everything)
    while pending:
        for file in swept_after_each(pending):
            fixed[file] = None
            with pull.guarded(file.path):
                fixed[file] = fix_file(file, findings[file])
        unfixed = {each for file in pending if not fixed[file] for each in findings[file]}
        pending = withdraw_halves(kept - unfixed, everything)
    return fixed


def _summaries(
    subjects: Sequence[Subject], findings: Sequence[Finding]
) -> tuple[PatternSummary, ...]:
    first_with_id = {subject.id: subject for subject in reversed(subjects)}
    left = Counter(finding.pattern_id for finding in findings)
    summaries = map(summary_of, first_with_id.values())
    return tuple(
        sorted(summaries, key=lambda s: (not left[s.id], -len(s.examples), -left[s.id], s.id))
    )


def _coverage(analysis: Analysis) -> Coverage:
    pull = analysis.pull
    return Coverage(
        files=sum(pull.files.is_reviewed(c.new_path or c.old_path or "") for c in pull.all_changes),
        edits=sum(len(diff.smallest) for diff in pull.diffs.values()),
        patterns=len({each.id for each in analysis.patterns}),
        definitions=sum(each.is_shared for each in analysis.upheavals),
    )
