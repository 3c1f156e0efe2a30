"""When a pull request closes: opens its follow-up, counts the outcomes, and learns from it."""

from __future__ import annotations

import time

from bot.github.check_run import operator_hint
from bot.knowledge.deferral import ids_to_defer
from bot.service.commands.fixing import merged_without
from bot.service.commands.following_up import open_follow_up
from bot.service.commands.order import answer, outcome_of
from bot.service.job import JobContext
from bot.service.merges import learn_from_merge
from bot.service.outcomes import settle_findings
from bot.service.pull_work import PullWork, working_on
from rules_store.pulls import drop_long_closed

_CAUSE = "merge"


async def close_pull_request(context: JobContext) -> None:
    pull = await context.announced_pull()
    if pull.is_open:
        return
    async with working_on(context, pull) as work:
        if pull.merge_commit:
            await _own_up_to_a_late_fix(work)
            await _follow_up(work)
        if pull.merge_commit and work.in_force.is_known:
            await _settle_what_is_left(work)
            await learn_from_merge(work, pull.merge_commit)
    await context.feedback.drop_reported(pull.number)
    await drop_long_closed(context.storage, context.repository_key, time.time())


async def apologise_for_follow_up(context: JobContext, reason: str) -> None:
    pull = await context.github.pull_request(context.delivery.pull_number)
    async with working_on(context, pull) as work:
        is_owed = pull.merge_commit and work.decisions.follow_up
        if is_owed and not work.logbook.has_answered(_CAUSE):
            hint = operator_hint(context.delivery.guid)
            await answer(work, _CAUSE, f"Sorry, I could not open the follow-up: {reason}. {hint}")
    await context.feedback.drop_reported(pull.number)


async def _own_up_to_a_late_fix(work: PullWork) -> None:
    """When it was committed, GitHub may not have shown the merge yet."""
    fix, cause = work.logbook.record.last_fix, f"{_CAUSE}-without-fix"
    is_late = fix and fix.has_landed and fix.parent == work.pull.head
    if fix and is_late and not (work.decisions.follow_up or work.logbook.has_answered(cause)):
        await answer(work, cause, merged_without(fix.commit))


async def _follow_up(work: PullWork) -> None:
    wish = work.decisions.follow_up
    if wish is None or work.logbook.has_answered(_CAUSE):
        return
    await answer(work, _CAUSE, await outcome_of(open_follow_up(work, wish)))


async def _settle_what_is_left(work: PullWork) -> None:
    """From a review of the last head, which may have been merged before its own review ran."""
    was_reported = bool(await work.context.feedback.reported(work.pull.number))
    if work.reason_to_skip and not was_reported:
        return  # nobody was shown the places, so nobody has put them off
    trimmed = await work.review_of_what_is_new()
    await work.context.deferred.save(work.pull.number, ids_to_defer(trimmed.review))
    if was_reported:
        await settle_findings(work, trimmed.review, await work.policy(trimmed))
