"""What became of a pull request's findings: threads are resolved, and outcomes counted."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import astuple

import structlog

from bot.engine.model.results import Review
from bot.github.api import Refused
from bot.github.facts import Posted
from bot.github.ledger import Ledger, ReportedPlace
from bot.github.posting import Policy, finding_id_in, fixed_places, reported_places
from bot.service.pull_work import PullWork
from rules_store.feedback import Outcome

log = structlog.get_logger()


async def reported_on(work: PullWork) -> list[ReportedPlace]:
    """By a review or a check run."""
    stored = (ReportedPlace(*row) for row in await work.context.feedback.reported(work.pull.number))
    return [*stored, *reported_places(Posted(work.overview.reviews))]


async def settle_findings(work: PullWork, review: Review, policy: Policy) -> None:
    feedback, pull = work.context.feedback, work.pull
    every_place = [*await reported_on(work), *map(ReportedPlace.of, review.findings)]
    places = {place.finding_id: place for place in every_place}.values()
    if not places:
        return
    fixed = {place.finding_id for place in fixed_places(review, places, policy)}
    await _resolve_threads(work, fixed)

    left = {finding.id for finding in review.findings} if pull.merge_commit else set()
    ids_by_outcome: dict[Outcome, Collection[str]] = {  # the first that holds counts
        "fixed": fixed,
        "ignored": await _ignored(work, places),
        "thumbed down": await _thumbed_down(work),
        "deferred": left,
    }
    outcomes: dict[str, Counter[Outcome]] = defaultdict(Counter)
    for place in places:
        holding = [outcome for outcome, ids in ids_by_outcome.items() if place.finding_id in ids]
        outcomes[place.pattern_id].update(holding[:1])
    await feedback.record(pull.number, outcomes)
    await feedback.save_reported(pull.number, map(astuple, places))


async def _resolve_threads(work: PullWork, fixed: Collection[str]) -> None:
    comments = work.overview.comments
    openers = {each.node_id for each in comments if finding_id_in(each.body) in fixed}
    threads = [
        thread
        for thread in work.overview.threads
        if thread.first_comment_node_id in openers
        and not (thread.is_resolved or thread.has_replies)
    ]
    try:
        if threads:
            await work.conversation.resolve(threads)
    except Refused as refusal:
        log.warning("threads not resolved", cause=str(refusal))


async def _ignored(work: PullWork, places: Collection[ReportedPlace]) -> set[str]:
    ids = {
        ignore.id
        for ignore in (*work.decisions.ignores, *await work.context.ignores.all())
        if ignore.pull_number == work.pull.number and await _has_a_say(work, ignore.by)
    }
    return {place.finding_id for place in places if ids & {place.finding_id, place.pattern_id}}


async def _thumbed_down(work: PullWork) -> set[str]:
    """A thumb on a suggestion is about its finding, and one on a review about all of its."""
    overview = work.overview
    findings = {
        review.node_id: [place.finding_id for place in ledger.places]
        for review in overview.reviews
        if (ledger := Ledger.read(review.body))
    } | {each.node_id: [id] for each in overview.comments if (id := finding_id_in(each.body))}
    return {
        finding_id
        for node_id in findings
        for login in overview.thumbs_down.get(node_id, ())
        if await _has_a_say(work, login)
        for finding_id in findings[node_id]
    }


async def _has_a_say(work: PullWork, login: str) -> bool:
    """Anyone can open a pull request, so an author's word counts only once it is merged."""
    is_merged_author = login == work.pull.author and work.pull.merge_commit is not None
    return is_merged_author or await work.github.may_write(login)
