"""Reviews a pull request as it is now, whatever the event said, and posts the result."""

from __future__ import annotations

from dataclasses import replace

import structlog

from bot.engine.model.results import Review
from bot.github.actions import CreateCheckRun
from bot.github.check_run import Gate, abandoned_check_run, mistake_check_run, skipped_check_run
from bot.github.posting import is_up_to_date, plan_posts
from bot.service.job import Job, JobContext
from bot.service.logbook import logbook_of
from bot.service.outcomes import settle_findings
from bot.service.pull_work import PullWork, working_on
from bot.service.settings_in_force import last_good_settings
from bot.service.surveying import has_sound_settings

log = structlog.get_logger()


async def review_pull_request(context: JobContext) -> None:
    pull = await context.announced_pull()
    if not pull.is_open:
        log.info("not reviewed", reason="closed")
        return
    async with working_on(context, pull) as work:
        if reason := work.reason_to_skip:
            log.info("not reviewed", reason=reason)
            # A required check that never reports would block the merge.
            if work.settings.fail_check and not pull.is_draft:
                await work.logbook.post_unless_latest(skipped_check_run(pull, reason))
        elif not work.in_force.is_known:
            await work.logbook.post_unless_latest(await check_run_without_settings(work))
        else:
            await publish_review(work)


async def recheck_pull_request(context: JobContext) -> None:
    """After another one has completed a change. Nothing is posted unless this one undoes that."""
    pull = await context.github.pull_request(context.delivery.pull_number)
    if not pull.is_open:
        return
    async with working_on(context, pull) as work:
        if work.reason_to_skip or not work.in_force.is_known:
            return
        review = await work.review(await work.options())
        ended = (each for each in review.patterns if each.record and each.record.is_kept_away)
        if any(map(review.findings_of, ended)):
            await publish_review(work)


async def apologise_for_review(context: JobContext, reason: str) -> None:
    pull = await context.github.pull_request(context.delivery.pull_number)
    if not pull.is_open:
        return
    # From the store alone: reading the rest may be what failed.
    async with logbook_of(context, pull.number) as logbook:
        settings = await last_good_settings(context)
        waived_by = logbook.record.decisions.waived_by(pull.head)
        gate = Gate(bool(settings and settings.fail_check), waived_by)
        await logbook.post_unless_latest(
            abandoned_check_run(pull, reason, context.delivery.guid, gate)
        )


async def check_run_without_settings(work: PullWork) -> CreateCheckRun:
    """The pull request that mends the file must be able to merge."""
    gate, head = work.gate, work.pull.head
    if gate.can_fail:
        merge_base = (await work.commits()).merge_base
        clone = await work.clone(merge_base, head)
        was, is_now = [await clone.run(has_sound_settings, each) for each in (merge_base, head)]
        gate = replace(gate, can_fail=was or not is_now)
    return mistake_check_run(work.pull, work.in_force.mistake, gate)


async def publish_review(work: PullWork, occasion: str = "") -> Review | None:
    """None if nothing was posted. Each `occasion` gets a check run of its own."""
    github, pull = work.github, work.pull
    commits = replace(await work.commits(), inputs=await work.inputs_digest(), occasion=occasion)
    posted = await work.posted()
    if not occasion and is_up_to_date(commits, posted):
        log.info("already reviewed", head=pull.head)
        return None

    trimmed = await work.review_of_what_is_new()
    review, policy = trimmed.review, await work.policy(trimmed)
    suggestible = {each.place.path for each in review.findings if each.fix_stands_alone}
    patches = await github.patches(pull.number, suggestible)
    actions = plan_posts(review, commits, posted, patches, policy)
    check_runs = [action for action in actions if isinstance(action, CreateCheckRun)]
    comments = actions[: len(actions) - len(check_runs)]
    # A check run belongs to its commit, so on its own it cannot be out of date.
    if comments and await github.pull_request(pull.number) != pull:
        log.info("not posted: the pull request changed")
        await work.context.hand_on(Job.REVIEW, pull.number)  # not every change has an event
        return None
    for action in comments:
        await work.logbook.post(action)
    await settle_findings(work, review, policy)
    for check_run in check_runs:  # last, since it tells a second attempt that all is done
        await work.logbook.post(check_run)
    log.info("reviewed", head=pull.head, findings=len(review.findings), hints=len(review.hints))
    return review
