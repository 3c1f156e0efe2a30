"""Reviews a pull request as it is now, whatever the event said, and posts the result."""

from __future__ import annotations

import structlog

from bot.engine.results import Review
from bot.git.fetch import fetch_commits
from bot.github.facts import PullCommits
from bot.github.posting import is_up_to_date, plan_posts
from bot.pipeline import review_commits
from bot.service.job import JobContext
from bot.service.workspace import clone_directory, in_child

log = structlog.get_logger()


async def review_pull_request(context: JobContext) -> None:
    github = context.github
    pull = await github.pull_request(context.delivery.pull_number)
    if not pull.is_open or pull.is_draft:
        log.info("not reviewed: closed or a draft")
        return
    commits = await github.commits_of(pull)
    posted = await github.posted(commits)
    if is_up_to_date(commits, posted):
        log.info("already reviewed", head=pull.head)
        return

    review = await _review(context, commits)
    patches = await github.patches(pull.number) if review.findings else {}
    if await github.pull_request(pull.number) != pull:
        log.info("not posted: the pull request changed, and that event brings its own job")
        return
    for action in plan_posts(review, commits, posted, patches):
        await github.perform(pull.number, action)
    log.info("reviewed", head=pull.head, findings=len(review.findings))


async def _review(context: JobContext, commits: PullCommits) -> Review:
    repository = context.github.repository
    known = await context.patterns.all()
    async with clone_directory(context.data_dir) as clone:
        # A fork's commits are in the base repository too. The child that parses gets no token.
        await in_child(
            fetch_commits,
            clone,
            repository.clone_url,
            context.github.token,
            (commits.merge_base, commits.head),
            repository.default_branch,
        )
        return await in_child(review_commits, clone, commits.merge_base, commits.head, known)
