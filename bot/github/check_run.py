"""The check run: its annotations are the only way to mark lines outside the diff."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import zip_longest

from bot.engine.model.results import Finding, Review
from bot.github.actions import Annotation, Button, CreateCheckRun
from bot.github.change_text import ListLength, diff_lines
from bot.github.facts import PostedCheck, PullCommits, PullRequest, check_id, pull_number_in
from bot.github.markdown import fenced, is_utf8, paragraphs, short_code, visible
from bot.github.memory_text import Asides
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


def check_run_for(
    review: Review,
    commits: PullCommits,
    suggested: Collection[str],
    findings_fail: bool,
    asides: Asides,
) -> CreateCheckRun:
    """Findings whose ids are `suggested` have a comment on their lines, and need no annotation."""
    layout = Layout(commits.links, _IN_DETAIL, folds_hints=False)
    summary = review_body(review, layout, (), asides.deferred_line, otherwise=no_findings(review))
    fails = findings_fail and bool(review.findings)
    is_clean = not (review.findings or review.limits_hit)
    findings = [each for each in review.findings if each.id not in suggested]
    broken_first = sorted(_in_turns(findings), key=lambda each: not each.is_broken)
    marked = [
        each for each in (*broken_first, *_in_turns(review.hints)) if is_utf8(each.place.path)
    ]
    return CreateCheckRun(
        head_sha=commits.head,
        external_id=commits.check_id,
        conclusion="failure" if fails else "success" if is_clean else "neutral",
        title=_title(review, asides),
        summary=paragraphs(summary, asides.mistakes_text),
        annotations=tuple(_annotation(each, fails) for each in marked[:MOST_ANNOTATIONS]),
        buttons=BUTTONS if review.fixed_files else (),
    )


def _title(review: Review, asides: Asides) -> str:
    if review.findings:
        verdict = headline(review)
    elif review.limits_hit:
        verdict = "No findings in the part that was reviewed"
    elif asides.deferred:
        verdict = f"No new findings; {asides.deferred_clause}"
    else:
        verdict = f"No findings; compared {counted(review.coverage.files, 'changed file')}"
    hints = counted(len(review.hints), "hint") if review.hints else ""
    mistakes = asides.mistakes_clause if asides.mistakes else ""
    return "; ".join(filter(None, (verdict, hints, mistakes)))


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


def queued_check_run(pull_number: int, commit: str, runs: Sequence[PostedCheck]) -> CreateCheckRun:
    """`runs` are those on the pull request's head."""
    own = [each for each in runs if pull_number_in(each.external_id) == pull_number]
    return CreateCheckRun(
        commit,
        check_id(pull_number, "queued"),
        own[-1].conclusion if own else "skipped",
        f"As in pull request {pull_number}" if own else "The pull request was not reviewed",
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
