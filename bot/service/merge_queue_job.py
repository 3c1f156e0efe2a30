"""A merge queue waits for a required check on a commit of its own."""

from __future__ import annotations

from bot.github.check_run import queued_check_run
from bot.service.job import JobContext


async def answer_merge_queue(context: JobContext) -> None:
    """In the pull request's lane, so a review that is under way ends first."""
    github, number, commit = context.github, context.delivery.pull_number, context.delivery.commit
    if not await github.check_runs(commit):
        runs = await github.check_runs((await github.pull_request(number)).head)
        await github.perform(number, queued_check_run(number, commit, runs))
