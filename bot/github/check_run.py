"""The check run: its annotations are the only way to mark lines outside the diff."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from bot.engine.model.results import Finding, Review
from bot.github.actions import Annotation, Button, Conclusion, CreateCheckRun
from bot.github.change_text import ListLength, diff_lines
from bot.github.facts import PostedCheck, PullCommits, PullRequest, check_id
from bot.github.markdown import is_utf8, paragraphs, prose, short_code, visible
from bot.github.memory_text import Asides, mistake_text
from bot.github.review_text import Layout, review_body
from bot.outline import grounds_of, headline, no_findings
from bot.words import capitalised, clipped, counted

# One request takes 50. More would be appended by further requests, which a retry would repeat.
MOST_ANNOTATIONS = 50
_IN_DETAIL = ListLength(all_up_to=50, otherwise=50)
BUTTONS = (
    Button("Fix", "Commit the fixes to this branch", "fix"),
    Button("Follow up", "Fix in a new pull request after merging", "follow-up"),
)


@dataclass(frozen=True)
class Gate:
    """Whether the check can block a merge. Then what was not looked at does not pass."""

    can_fail: bool = False
    waived_by: str = ""  # for this commit

    @property
    def conclusion_with_a_gap(self) -> Conclusion:
        return "failure" if self.can_fail and not self.waived_by else "neutral"

    @property
    def gap_text(self) -> str:
        if self.can_fail and self.waived_by:
            return f"What was not reviewed in this commit was waived by {prose(self.waived_by)}."
        return (
            "A maintainer can accept what was not reviewed: `/superpattern waive`." * self.can_fail
        )


def check_run_for(
    review: Review,
    commits: PullCommits,
    suggested: Collection[str],
    gate: Gate,
    asides: Asides,
) -> CreateCheckRun:
    """Findings whose ids are `suggested` have a comment on their lines, and need no annotation."""
    layout = Layout(commits.links, _IN_DETAIL, folds_hints=False)
    summary = review_body(review, layout, (), asides.deferred_line, otherwise=no_findings(review))
    fails = gate.can_fail and bool(review.findings)
    has_a_gap = bool(review.limits_hit) or asides.includes_nothing
    unless_failed: Conclusion = (
        gate.conclusion_with_a_gap if has_a_gap else "neutral" if review.findings else "success"
    )
    findings = [each for each in review.findings if each.id not in suggested]
    broken_first = sorted(_in_turns(findings), key=lambda each: not each.is_broken)
    marked = [
        each for each in (*broken_first, *_in_turns(review.hints)) if is_utf8(each.place.path)
    ]
    return CreateCheckRun(
        head_sha=commits.head,
        external_id=commits.check_id,
        conclusion="failure" if fails else unless_failed,
        title=_title(review, asides),
        summary=paragraphs(
            summary, gate.gap_text * has_a_gap, asides.settings_text, asides.mistakes_text
        ),
        annotations=tuple(_annotation(each, fails) for each in marked[:MOST_ANNOTATIONS]),
        buttons=BUTTONS if review.fixed_files else (),
    )


def _title(review: Review, asides: Asides) -> str:
    if review.findings:
        verdict = headline(review)
    elif asides.includes_nothing:
        verdict = "Not reviewed: no file matches the settings' include"
    elif review.limits_hit:
        verdict = "No findings in the part that was reviewed"
    elif asides.deferred:
        verdict = f"No new findings; {asides.deferred_clause}"
    else:
        verdict = f"No findings; compared {counted(review.coverage.files, 'changed file')}"
    hints = counted(len(review.hints), "hint") if review.hints else ""
    mistakes = asides.mistakes_clause if asides.mistakes else ""
    settings = "the settings file has a mistake" if asides.settings_mistake else ""
    return "; ".join(filter(None, (verdict, hints, settings, mistakes)))


def mistake_check_run(pull: PullRequest, mistake: str, gate: Gate) -> CreateCheckRun:
    title = "Not reviewed: the settings file has a mistake"
    return _unreviewed(pull, "mistake", title, mistake_text(mistake), gate)


def _unreviewed(pull: PullRequest, why: str, title: str, text: str, gate: Gate) -> CreateCheckRun:
    conclusion = gate.conclusion_with_a_gap
    id = check_id(pull.number, f"{why}:{conclusion}")
    return CreateCheckRun(pull.head, id, conclusion, title, paragraphs(text, gate.gap_text))


def skipped_check_run(pull: PullRequest, reason: str) -> CreateCheckRun:
    return CreateCheckRun(
        pull.head,
        check_id(pull.number, "skipped"),
        "skipped",
        f"Not reviewed: {reason}",
        "Comment `/superpattern review` to have it reviewed.",
    )


def abandoned_check_run(
    pull: PullRequest, reason: str, delivery_id: str, gate: Gate
) -> CreateCheckRun:
    text = f"Push again or re-run this check for another try. {operator_hint(delivery_id)}"
    return _unreviewed(pull, "abandoned", f"Not reviewed: {reason}", text, gate)


def queued_check_run(pull_number: int, commit: str, runs: Sequence[PostedCheck]) -> CreateCheckRun:
    """`runs` are those on the pull request's head."""
    return CreateCheckRun(
        commit,
        check_id(pull_number, "queued"),
        runs[-1].conclusion if runs else "skipped",
        f"As in pull request {pull_number}" if runs else "The pull request was not reviewed",
        "A merge queue's commit is not reviewed again. It gets the result of its pull request.",
    )


def operator_hint(delivery_id: str) -> str:
    return f"Whoever runs this App finds the cause in its log, under {short_code(delivery_id)}."


def _in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """One of each pattern at a time, so that a common pattern cannot take every annotation."""
    by_pattern: dict[str, list[Finding]] = {}
    for finding in findings:
        by_pattern.setdefault(finding.pattern_id, []).append(finding)
    return [finding for turn in zip_longest(*by_pattern.values()) for finding in turn if finding]


def _annotation(entry: Finding, fails: bool) -> Annotation:
    place, why = entry.place, clipped(visible(capitalised(grounds_of(entry))), 1000)
    fix = "" if entry.fixed_code is None else diff_lines(entry.code, entry.fixed_code)
    state = "This pull request breaks this" if entry.is_broken else "This is left unfinished"
    return Annotation(
        path=place.path,
        start_line=place.start_line,
        end_line=place.end_line,
        title="Hint: worth a look" if entry.doubt else state,
        message=paragraphs(f"{why}.", fix),  # GitHub shows it as plain text
        annotation_level="notice" if entry.doubt else "failure" if fails else "warning",
    )
