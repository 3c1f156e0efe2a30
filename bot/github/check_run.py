"""The check run: its annotations are the only way to mark lines outside the diff."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from bot.engine.model.results import Finding, Review
from bot.github.actions import Annotation, Button, CreateCheckRun
from bot.github.facts import PullCommits, PullRequest, check_id
from bot.github.markdown import clipped, fenced, paragraphs, visible
from bot.github.memory_text import Asides
from bot.github.review_text import (
    ListLength,
    diff_lines,
    gaps_note,
    headline,
    review_body,
    short_code,
)

# One request takes 50. More would be appended by further requests, which a retry would repeat.
MOST_ANNOTATIONS = 50
_IN_DETAIL = ListLength(all_up_to=50, otherwise=50)
BUTTONS = (
    Button("Fix", "Commit the fixes to this branch", "fix"),
    Button("Follow up", "Fix in a new pull request after merging", "follow-up"),
)


def check_run_for(
    review: Review,
    commits: PullCommits,
    annotated: Sequence[Finding],
    findings_fail: bool,
    asides: Asides,
) -> CreateCheckRun:
    summary = review_body(review, commits.blob_url, length=_IN_DETAIL, aside=asides.deferred_line)
    quiet = asides.deferred_line or "No repeated change is left unfinished."
    fails = findings_fail and bool(review.findings)
    is_clean = not (review.findings or review.limits_hit)
    return CreateCheckRun(
        head_sha=commits.head,
        external_id=commits.check_id,
        conclusion="failure" if fails else "success" if is_clean else "neutral",
        title=_title(review, asides),
        summary=paragraphs(summary or paragraphs(quiet, gaps_note(review)), asides.mistakes_text),
        annotations=tuple(
            _annotation(finding, fails) for finding in _in_turns(annotated)[:MOST_ANNOTATIONS]
        ),
        buttons=BUTTONS if review.fixed_files else (),
    )


def _title(review: Review, asides: Asides) -> str:
    title = headline(review).removesuffix(".")
    if asides.deferred and not (review.findings or review.limits_hit):
        title = f"Nothing new missed; {asides.deferred_clause}"
    return f"{title}; {asides.mistakes_clause}" if asides.mistakes else title


def mistake_check_run(pull: PullRequest, mistake: str) -> CreateCheckRun:
    """Neutral, since a failure would also block the pull request that mends the file."""
    return CreateCheckRun(
        pull.head,
        check_id(pull.number, "mistake"),
        "neutral",
        "Not reviewed: the settings file has a mistake",
        mistake_text(mistake),
    )


def mistake_text(mistake: str) -> str:
    return paragraphs(
        "Please mend the settings file on the default branch:",
        fenced(clipped(visible(mistake), 1000), "text"),
    )


def skipped_check_run(pull: PullRequest, reason: str) -> CreateCheckRun:
    return CreateCheckRun(
        pull.head,
        check_id(pull.number, "skipped"),
        "skipped",
        f"Not reviewed: {reason}",
        "Comment `/superpattern review` to have it reviewed.",
    )


def abandoned_check_run(pull: PullRequest, reason: str, delivery_id: str) -> CreateCheckRun:
    return CreateCheckRun(
        pull.head,
        check_id(pull.number, "abandoned"),
        "neutral",
        f"Not reviewed: {reason}",
        f"Push again or re-run this check for another try. {operator_hint(delivery_id)}",
    )


def operator_hint(delivery_id: str) -> str:
    return f"Whoever runs this App finds the cause in its log, under {short_code(delivery_id)}."


def _in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """One of each pattern at a time, so that a common pattern cannot take every annotation."""
    by_pattern: dict[str, list[Finding]] = {}
    for finding in findings:
        by_pattern.setdefault(finding.pattern_id, []).append(finding)
    return [finding for turn in zip_longest(*by_pattern.values()) for finding in turn if finding]


def _annotation(finding: Finding, fails: bool) -> Annotation:
    place = finding.place
    fix = "" if finding.fixed_code is None else diff_lines(finding.code, finding.fixed_code)
    return Annotation(
        path=place.path,
        start_line=place.start_line,
        end_line=place.end_line,
        title="The same change may be missing here",
        # GitHub shows an annotation as plain text.
        message=paragraphs(f"Why: {clipped(visible(finding.reason), 1000)}.", fix),
        annotation_level="failure" if fails else "notice",
    )
