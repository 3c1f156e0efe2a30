"""The check run: its annotations are the only way to mark lines outside the diff."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from bot.engine.results import Finding, Review
from bot.github.actions import Annotation, CreateCheckRun
from bot.github.facts import PullCommits
from bot.github.markdown import clipped, paragraphs, visible
from bot.github.review_text import ListLength, diff_lines, gaps_note, headline, review_body

# One request takes 50. More would be appended by further requests, which a retry would repeat.
MOST_ANNOTATIONS = 50
_IN_DETAIL = ListLength(all_up_to=50, otherwise=50)


def check_run_for(
    review: Review, commits: PullCommits, annotated: Sequence[Finding]
) -> CreateCheckRun:
    summary = review_body(review, commits.blob_url, length=_IN_DETAIL)
    return CreateCheckRun(
        head_sha=commits.head,
        external_id=commits.check_id,
        conclusion="neutral" if review.findings or review.limits_hit else "success",
        title=headline(review).removesuffix("."),
        summary=summary or paragraphs("No repeated change is left unfinished.", gaps_note(review)),
        annotations=tuple(map(_annotation, _in_turns(annotated)[:MOST_ANNOTATIONS])),
    )


def _in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """One of each pattern at a time, so that a common pattern cannot take every annotation."""
    by_pattern: dict[str, list[Finding]] = {}
    for finding in findings:
        by_pattern.setdefault(finding.pattern_id, []).append(finding)
    return [finding for turn in zip_longest(*by_pattern.values()) for finding in turn if finding]


def _annotation(finding: Finding) -> Annotation:
    place = finding.place
    fix = "" if finding.fixed_code is None else diff_lines(finding.code, finding.fixed_code)
    return Annotation(
        path=place.path,
        start_line=place.start_line,
        end_line=place.end_line,
        title="The same change may be missing here",
        # GitHub shows an annotation as plain text.
        message=paragraphs(f"Why: {clipped(visible(finding.reason), 1000)}.", fix),
    )
