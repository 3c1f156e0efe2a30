"""Settles one file's candidates: which are findings, which are hints, and which have a fix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Candidate, Dismissal
from bot.engine.findings.drafts import Draft
from bot.engine.findings.interfaces import would_break_callers
from bot.engine.findings.needs import Lack, needs_of
from bot.engine.findings.overlaps import grouped_by_place
from bot.engine.model.results import Kind
from bot.engine.rewrite.rewriting import Rewrite, rewrite
from bot.engine.rewrite.spelling import NoSafeFixError, UnfitPlaceError


@dataclass(frozen=True)
class Settled:
    drafts: list[Draft]  # in the order of the file
    dismissals: list[Dismissal]


def settle(candidates: Sequence[Candidate], pull: PullRequest) -> Settled:
    """A finding may not lean on a hint, so the findings are settled first, by themselves."""
    alone, _ = _workable([each for each in candidates if not each.doubt], pull)
    findings = [each for each in alone if not each.doubt]
    sure = {each.candidate for each in findings}
    together, dismissals = _workable(candidates, pull) if len(sure) < len(candidates) else ([], [])
    hints = [each for each in together if each.candidate not in sure]
    for hint in hints:
        hint.doubt = hint.doubt or "it needs another change that is in doubt"
    drafts = []
    for best, *others in grouped_by_place([*findings, *hints]):
        best.twins = [each.candidate for each in others]
        drafts.append(best)
        best.needs_others |= bool(best.bundles)
        if refusal := next(
            (c.no_fix for c in best.twins if c.bundle and not c.match and c.no_fix), ""
        ):
            best.withdraw_fix(refusal)
    drafts.sort(key=lambda each: (each.nodes[0].start, -each.nodes[-1].end))
    return Settled(drafts, dismissals)


def _workable(
    candidates: Sequence[Candidate], pull: PullRequest
) -> tuple[list[Draft], list[Dismissal]]:
    drafts, reasons = [], dict[Candidate, str]()
    for candidate in candidates:
        try:
            drafts.append(_drafted(candidate, pull))
        except UnfitPlaceError as cause:
            reasons[candidate] = str(cause)
    while unfit := {
        draft.candidate: need.why
        for draft in drafts
        for need in needs_of(draft, drafts)
        if need.lack is Lack.NOT_MISSED and not need.providers
    }:
        drafts = [each for each in drafts if each.candidate not in unfit]
        reasons |= unfit
    for draft, why in withdraw_unmet(drafts).items():
        if draft.candidate.kind is not Kind.BROKEN_USE and not _was_asked_for(draft.candidate):
            draft.doubt = draft.doubt or why
    return drafts, [Dismissal(each.subject, each.nodes[0], why) for each, why in reasons.items()]


def _was_asked_for(candidate: Candidate) -> bool:
    """As in a scan, which is to list every place."""
    return candidate.pattern is not None and not candidate.pattern.edits


def _drafted(candidate: Candidate, pull: PullRequest) -> Draft:
    fix = Rewrite((candidate.fix,)) if candidate.fix else None
    draft = Draft(candidate, fix, candidate.no_fix, candidate.doubt)
    pattern, match, is_bound = draft.pattern, draft.match, candidate.kind is Kind.BROKEN_USE
    if not pull.options.with_fixes:
        draft.withdraw_fix("none was asked for")
    if pattern is None or match is None or draft.no_fix:
        return draft
    if not is_bound and would_break_callers(pattern, match, pull):
        draft.withdraw_fix("its callers would have to change too")
        return draft
    try:
        draft.rewrite = rewrite(pattern, match)
    except NoSafeFixError as cause:
        # A broken place must be mended in some way.
        if isinstance(cause, UnfitPlaceError) and not (is_bound or _was_asked_for(candidate)):
            raise
        draft.withdraw_fix(str(cause))
    return draft


def withdraw_unmet(drafts: Sequence[Draft]) -> dict[Draft, str]:
    """Takes away each fix that needs one which is not going to be made, and says which and why."""
    needs = {draft: list(needs_of(draft, drafts)) for draft in drafts if draft.rewrite}
    withdrawn: dict[Draft, str] = {}
    for draft, own in needs.items():
        draft.needs_others |= bool(own)
    while unmet := {
        draft: "it needs another change first" if need.providers else need.why
        for draft, own in needs.items()
        for need in own
        if draft.rewrite and not any(each.rewrite for each in need.providers)
    }:
        for draft, why in unmet.items():
            draft.withdraw_fix(why)
        withdrawn |= unmet
    return withdrawn
