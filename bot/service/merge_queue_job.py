"""A merge queue waits for a required check on a commit of its own."""

from __future__ import annotations

from bot.github.check_run import queued_check_run
from bot.service.job import JobContext
from bot.service.logbook import logbook_of


async def answer_merge_queue(context: JobContext) -> None:
    """In the pull request's lane, so a review that is under way ends first."""
    number, commit = context.delivery.pull_number, context.delivery.commit
    async with logbook_of(context, number) as logbook:
        runs = await logbook.checks_on((await context.github.pull_request(number)).head)
        await logbook.post_unless_latest(queued_check_run(number, commit, runs))
