"""Reviews a pull request as it is now, whatever the event said, and posts the result."""

from __future__ import annotations

from dataclasses import replace

import structlog

from bot.engine.model.results import Review
from bot.github.actions import CreateCheckRun
from bot.github.check_run import abandoned_check_run, mistake_check_run, skipped_check_run
from bot.github.facts import PullRequest
from bot.github.posting import is_up_to_date, plan_posts
from bot.service.job import Job, JobContext
from bot.service.outcomes import settle_findings
from bot.service.pull_work import PullWork, working_on

log = structlog.get_logger()


async def review_pull_request(context: JobContext) -> None:
    pull = await context.github.pull_request(context.delivery.pull_number)
    if not pull.is_open:
        log.info("not reviewed", reason="closed")
        return
    async with working_on(context, pull) as work:
        if reason := work.reason_to_skip:
            log.info("not reviewed", reason=reason)
            # A required check that never reports would block the merge.
            if work.settings.fail_check and not pull.is_draft:
                await _post_once(context, pull, skipped_check_run(pull, reason))
        elif work.settings_mistake:
            await _post_once(context, pull, mistake_check_run(pull, work.settings_mistake))
        else:
            await publish_review(work)


async def recheck_pull_request(context: JobContext) -> None:
    """After another one has completed a change. Nothing is posted unless this one undoes that."""
    pull = await context.github.pull_request(context.delivery.pull_number)
    if not pull.is_open:
        return
    async with working_on(context, pull) as work:
        if work.reason_to_skip or work.settings_mistake:
            return
        review = await work.review(await work.options())
        ended = (each for each in review.patterns if each.record and each.record.is_kept_away)
        if any(map(review.findings_of, ended)):
            await publish_review(work)


async def apologise_for_review(context: JobContext, reason: str) -> None:
    pull = await context.github.pull_request(context.delivery.pull_number)
    if pull.is_open:
        await _post_once(context, pull, abandoned_check_run(pull, reason, context.delivery.guid))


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
        await github.perform(pull.number, action)
    await settle_findings(work, review, policy)
    for check_run in check_runs:  # last, since it tells a second attempt that all is done
        await github.perform(pull.number, check_run)
    log.info("reviewed", head=pull.head, findings=len(review.findings), hints=len(review.hints))
    return review


async def _post_once(context: JobContext, pull: PullRequest, check_run: CreateCheckRun) -> None:
    if check_run.external_id not in await context.github.check_ids(pull.head):
        await context.github.perform(pull.number, check_run)
