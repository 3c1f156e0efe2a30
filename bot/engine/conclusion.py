"""From suspects to a review: settles and fixes each file, and keeps what the options ask for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.engine import report
from bot.engine.collector import swept_after_each
from bot.engine.documents import Mention
from bot.engine.fixing import fix_file
from bot.engine.patterns import Pattern
from bot.engine.pull_request import PullRequest
from bot.engine.results import Change, Dropped, Finding, FixedFile, Options, Review
from bot.engine.settling import recheck, settle
from bot.engine.suspects import Cause, Docket, Suspect
from bot.engine.syntax import Source


def conclude(
    docket: Docket,
    mentions: Iterable[Mention],
    patterns: Sequence[Pattern],
    pull: PullRequest,
    options: Options,
) -> Review:
    by_source: dict[Source, list[Suspect]] = defaultdict(list)
    for suspect in docket.suspects:
        by_source[suspect.nodes[0].source].append(suspect)
        if not options.with_fixes:
            suspect.withdraw_fix("none was asked for")
    causes: list[Cause] = []
    findings: list[Finding] = []
    files: list[FixedFile] = []
    for source in swept_after_each(sorted(by_source, key=lambda each: each.path)):
        with pull.skipping_if_too_deep(source.path):
            settled = settle(by_source[source], pull, docket)
            ids = dict(zip(settled, report.finding_ids(settled), strict=True))
            chosen = [s for s in settled if _is_wanted(options, ids[s], report.id_of(s.cause))]
            recheck(chosen)
            fixed = fix_file(source, chosen)
            findings += report.findings_of(chosen, ids, fixed)
            causes += [suspect.cause for suspect in chosen]
            before = pull.head.snapshot.read(source.path)
            if fixed and before and before != fixed.content:
                files.append(FixedFile(source.path, before, fixed.content))
    taken = {finding.place for finding in findings}
    for mention in mentions:
        finding = report.finding_of_mention(mention)
        if finding.place not in taken and _is_wanted(options, finding.id, finding.pattern_id):
            taken.add(finding.place)
            findings.append(finding)
            causes.append(mention.upheaval)
    cleared = docket.cleared if options.explain else []
    return Review(
        _changes([*causes, *patterns, *(cause for cause, _, _ in cleared)], findings),
        tuple(findings),
        tuple(files),
        tuple(sorted(pull.head.skipped.items())),
        tuple(pull.limits_hit),
        tuple(
            Dropped(report.id_of(cause), report.place_of(at) if at else None, why)
            for cause, at, why in cleared
        ),
    )


def _is_wanted(options: Options, *ids: str) -> bool:
    return options.ignored.isdisjoint(ids) and not (options.only and options.only.isdisjoint(ids))


def _changes(causes: Sequence[Cause], findings: Sequence[Finding]) -> tuple[Change, ...]:
    first_with_id = {report.id_of(cause): cause for cause in reversed(causes)}
    left = Counter(finding.pattern_id for finding in findings)
    changes = map(report.change_of, first_with_id.values())
    return tuple(
        sorted(changes, key=lambda c: (not left[c.id], -len(c.examples), -left[c.id], c.id))
    )
