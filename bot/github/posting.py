"""Decides what to post. Pure: a review and what is already on GitHub in, actions out.

The first findings get a review, the summary. After that the summary is edited in place, which
notifies nobody, and only findings that no review has named get a short new one, an addition.
Hints ride along in the summary. No ledger has them, so none is announced or ticked off.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.engine.model.results import Review
from bot.github.actions import Action, CreateReview, EditReview, Suggestion
from bot.github.change_text import AT_A_GLANCE, ListLength, suggestion_body
from bot.github.check_run import Gate, check_run_for
from bot.github.facts import Posted, PostedReview, PullCommits
from bot.github.hunks import lies_in_a_hunk
from bot.github.ledger import Ledger, ReportedPlace
from bot.github.links import Links
from bot.github.markdown import is_utf8, paragraphs, size_of
from bot.github.markers import Marker
from bot.github.memory_text import Asides
from bot.github.review_text import MOST_BODY_BYTES, Layout, addition_body, review_body

MOST_SUGGESTIONS = 10  # each opens a thread, which a branch rule may require someone to resolve
_FINDING_MARKER = Marker("superpattern-finding", version=1)  # ties a thread to its finding


@dataclass(frozen=True)
class Policy:
    """What the repository's settings, memory and people's commands ask of a review."""

    check_only: bool = False
    gate: Gate = field(default_factory=Gate)
    posts_hints: bool = False
    length: ListLength = AT_A_GLANCE
    hides: Callable[[ReportedPlace], bool] = lambda _: False  # ignored, excluded or deferred since
    asides: Asides = field(default_factory=Asides)


_DEFAULT_POLICY = Policy()


def is_up_to_date(commits: PullCommits, posted: Posted) -> bool:
    """The check run is written last, so it proves that a review of these commits finished."""
    return commits.has_check_run(posted) and all(
        (ledger.merge_base, ledger.head) == (commits.merge_base, commits.head)
        for _, ledger in _ledgers(posted)[:1]
    )


def plan_posts(
    review: Review,
    commits: PullCommits,
    posted: Posted,
    patches: Mapping[str, str],
    policy: Policy = _DEFAULT_POLICY,
) -> list[Action]:
    """In order. Stopping after any action and planning again repeats nothing."""
    suggestions = {} if policy.check_only else _suggestions(review, patches, commits.links)
    actions: list[Action] = []
    if _ledgers(posted):
        actions += _updates(review, commits, posted, suggestions, policy)
    elif (review.findings or (review.hints and policy.posts_hints)) and not policy.check_only:
        body = _summary_body(review, commits, policy, earlier=[], complete=True)
        actions.append(CreateReview(commits.head, body, tuple(suggestions.values())))
    if not commits.has_check_run(posted):
        actions.append(check_run_for(review, commits, suggestions, policy.gate, policy.asides))
    return actions


def reported_places(posted: Posted) -> list[ReportedPlace]:
    return [place for _, ledger in _ledgers(posted) for place in ledger.places]


def _updates(
    review: Review,
    commits: PullCommits,
    posted: Posted,
    suggestions: Mapping[str, Suggestion],
    policy: Policy,
) -> list[Action]:
    ledgers = _ledgers(posted)
    summary, _ = ledgers[0]
    earlier = {place.finding_id: place for place in reported_places(posted)}
    complete = all(ledger.complete for _, ledger in ledgers)
    new = [finding for finding in review.findings if finding.id not in earlier]
    actions: list[Action] = []
    # With places missing from the ledgers, old findings would pass for new at every push.
    if new and complete and not policy.check_only:
        places = list(map(ReportedPlace.of, new))
        body = paragraphs(
            addition_body(review, new, commits.links, summary.html_url),
            Ledger("addition", commits.merge_base, commits.head, places).marker(),
        )
        inline = tuple(suggestions[finding.id] for finding in new if finding.id in suggestions)
        actions.append(CreateReview(commits.head, body, inline))
    for double, ledger in ledgers[1:]:
        if ledger.kind == "summary":  # a write that had failed, and landed after its retry
            pointer = f"See [the first review]({summary.html_url})."
            marker = replace(ledger, kind="addition").marker()
            actions.append(EditReview(double.id, paragraphs(pointer, marker)))
    body = _summary_body(review, commits, policy, list(earlier.values()), complete)
    if body != summary.body:
        actions.append(EditReview(summary.id, body))
    return actions


def _ledgers(posted: Posted) -> list[tuple[PostedReview, Ledger]]:
    """The summary first. If its marker was edited away, the oldest addition takes its place."""
    marked = [(review, ledger) for review in posted.reviews if (ledger := Ledger.read(review.body))]
    return sorted(marked, key=lambda pair: pair[1].kind != "summary")


def _summary_body(
    review: Review,
    commits: PullCommits,
    policy: Policy,
    earlier: Sequence[ReportedPlace],
    complete: bool,
) -> str:
    fixed = fixed_places(review, earlier, policy)
    shows_hints = policy.posts_hints and bool(review.hints)
    layout = Layout(commits.links, policy.length, folds_hints=not shows_hints)
    withdrawn = "" if shows_hints else "The places listed here earlier are no longer reported."
    text = review_body(review, layout, fixed, policy.asides.deferred_line, otherwise=withdrawn)
    every_place = [*earlier, *map(ReportedPlace.of, review.findings)]
    places = list({place.finding_id: place for place in every_place}.values())
    ledger = Ledger("summary", commits.merge_base, commits.head, places, complete)
    return paragraphs(text, ledger.marker())


def fixed_places(
    review: Review, earlier: Iterable[ReportedPlace], policy: Policy
) -> list[ReportedPlace]:
    """A place that is gone was not fixed if its change was withdrawn or nobody looked at it."""
    if review.limits_hit:
        return []
    still_found = {finding.id for finding in (*review.findings, *review.hints)}
    still_made = {change.id for change in review.changes_made}
    unread = {path for path, _ in review.skipped}
    return [
        place
        for place in earlier
        if place.finding_id not in still_found
        and place.pattern_id in still_made
        and place.path not in unread
        and not policy.hides(place)
    ]


def _suggestions(review: Review, patches: Mapping[str, str], links: Links) -> dict[str, Suggestion]:
    """By finding id. No two share a line, since GitHub applies only one to each."""
    suggestions: dict[str, Suggestion] = {}
    taken: set[tuple[str, int]] = set()
    changes = {change.id: change for change in review.patterns}
    for finding in sorted(review.findings, key=lambda each: not each.is_broken):
        if finding.fixed_code is None or not finding.fix_stands_alone:
            continue
        place = finding.place
        lines = {(place.path, line) for line in range(place.start_line, place.end_line + 1)}
        if lines & taken or not _survives_as_text(finding.fixed_code):
            continue
        body = paragraphs(
            suggestion_body(finding, finding.fixed_code, changes[finding.pattern_id], links),
            _FINDING_MARKER.holding({"id": finding.id}),
        )
        if size_of(body) <= MOST_BODY_BYTES and lies_in_a_hunk(finding, patches):
            suggestions[finding.id] = Suggestion(place.path, place.start_line, place.end_line, body)
            taken |= lines
        if len(suggestions) == MOST_SUGGESTIONS:
            break
    return suggestions


def finding_id_in(suggestion: str) -> str | None:
    fields = _FINDING_MARKER.read(suggestion)
    return fields["id"] if fields else None


def _survives_as_text(code: str) -> bool:
    """Bytes that are not UTF-8 would be committed as other bytes."""
    return is_utf8(code) and not any(char in "\r\ufffd" for char in code)
