"""Every kind of job, and what all of them need before they start."""

from __future__ import annotations

from collections.abc import Mapping

import structlog

from bot.github.app import GitHubApp, OutOfReach
from bot.service.admit_job import admit_request
from bot.service.close_job import apologise_for_follow_up, close_pull_request
from bot.service.custody import Custody
from bot.service.job import Job, JobContext, JobKind, holding_of
from bot.service.learn_job import learn_history
from bot.service.merge_queue_job import answer_merge_queue
from bot.service.obey_job import apologise_for_request, obey_request
from bot.service.review_job import apologise_for_review, recheck_pull_request, review_pull_request
from rules_store.inbox import Delivery
from rules_store.turns import Turn

log = structlog.get_logger()


async def _do_nothing(_: JobContext) -> None:
    """Asking for the token has settled whether the repository's data may stay."""


JOBS: Mapping[str, JobKind] = {
    Job.REVIEW: JobKind(review_pull_request, apologise_for_review, absorbs_repeats=True),
    Job.ADMIT: JobKind(admit_request, pace="quick"),
    Job.OBEY: JobKind(obey_request, apologise_for_request),
    Job.CLOSE: JobKind(close_pull_request, apologise_for_follow_up),
    Job.RECHECK: JobKind(recheck_pull_request, absorbs_repeats=True),
    Job.LEARN: JobKind(learn_history, pace="background", absorbs_repeats=True),
    Job.VERIFY: JobKind(_do_nothing, pace="quick"),
    Job.MERGE_QUEUE: JobKind(answer_merge_queue),
}


async def run_job(delivery: Delivery, turn: Turn, app: GitHubApp, custody: Custody) -> None:
    if not delivery.repository_id:
        await custody.spread(delivery)
        return
    holding = holding_of(delivery)
    try:
        # A job that has lost its turn must not write: its successor would not see that in time.
        github = await app.client_for(
            delivery.installation_id, delivery.repository_id, before_write=turn.renew
        )
    except OutOfReach as error:
        log.info("repository out of reach", cause=str(error))
        await (custody.erase if error.is_gone else custody.keep_for_now)(holding)
        return
    await custody.claim(holding)
    kind = JOBS[delivery.job]
    context = JobContext(delivery, github, custody.storage, custody.workspace, custody.submit)
    if not delivery.failure:
        await kind.run(context)
    else:
        log.error("job abandoned", reason=delivery.failure)
        if kind.apologise:
            await kind.apologise(context, delivery.failure)
    await custody.verify_if_released(holding)
