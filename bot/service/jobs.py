"""Every kind of job, and what all of them need before they start."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping

import structlog

from bot.github.app import GitHubApp, OutOfReach
from bot.service.admit_job import admit_request
from bot.service.close_job import apologise_for_follow_up, close_pull_request
from bot.service.job import Job, JobContext, JobKind
from bot.service.obey_job import apologise_for_request, obey_request
from bot.service.review_job import apologise_for_review, review_pull_request
from bot.service.workspace import Workspace
from rules_store.inbox import Delivery
from rules_store.storage import Storage
from rules_store.turns import Turn

JOBS: Mapping[str, JobKind] = {
    Job.REVIEW: JobKind(review_pull_request, apologise_for_review, absorbs_repeats=True),
    Job.ADMIT: JobKind(admit_request, is_quick=True),
    Job.OBEY: JobKind(obey_request, apologise_for_request),
    Job.CLOSE: JobKind(close_pull_request, apologise_for_follow_up),
}

log = structlog.get_logger()


async def run_job(
    delivery: Delivery,
    turn: Turn,
    app: GitHubApp,
    storage: Storage,
    workspace: Workspace,
    submit: Callable[[Delivery], Awaitable[None]],
) -> None:
    try:
        # A job that has lost its turn must not write: its successor would not see that in time.
        github = await app.client_for(
            delivery.installation_id, delivery.repository_id, before_write=turn.renew
        )
    except OutOfReach as error:
        log.info("repository out of reach", cause=str(error))
        await workspace.forget(delivery.repository_id)
        return
    kind, context = JOBS[delivery.job], JobContext(delivery, github, storage, workspace, submit)
    if not delivery.failure:
        await kind.run(context)
        return
    log.error("job abandoned", reason=delivery.failure)
    if kind.apologise:
        await kind.apologise(context, delivery.failure)
