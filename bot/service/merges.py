"""What is learnt from a merged pull request, and which open ones that concerns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import structlog

from bot.knowledge.learning import mine_merge
from bot.pipeline import scan_commit
from bot.service.ancestry import lineage_of
from bot.service.job import Job
from bot.service.pull_work import PullWork
from rules_store.history import HistoryStore
from rules_store.record import PatternRecord

MOST_SHARE_OF_STORE = 0.8  # a full store would take no events

log = structlog.get_logger()


async def learn_from_merge(work: PullWork, merge_commit: str) -> None:
    context, github = work.context, work.github
    if await context.storage.share_used() >= MOST_SHARE_OF_STORE:
        log.warning("learning stopped: the store is filling up")
        return
    commits, project = await work.commits(), github.repository.full_name
    merge = await github.commits.merge_of(commits, merge_commit)
    clone = await work.clone(merge.before, merge.commit, *commits.authorship.commits)
    mined = await clone.run(mine_merge, merge, project, work.settings.options, commits.authorship)
    await context.ancestry.start_unless_begun(merge.before)
    history = HistoryStore(context.storage, context.repository_key)
    await history.keep_merge(mined.commits, mined.records)
    log.info("merge learnt", commit=merge.commit, changes=len(mined.records))

    # From the store: to a second attempt, nothing that was mined is new.
    made = (await context.patterns.stored()).mentioning(merge.commit, *merge.own_commits)
    await check_others_for(work, made.records())
    if base := await github.branches.tip_of(work.pull.base_branch):
        await lineage_of(context, work.pull.base_branch, base, is_past=False)  # for reviews
    start = await context.ancestry.start()
    if not (start and start.is_learnt):  # its installation's event was lost, or the store emptied
        await context.hand_on(Job.LEARN, 0)


async def check_others_for(work: PullWork, records: Sequence[PatternRecord]) -> None:
    """If one of those changes is complete, the base's open pull requests may bring it back."""
    branches, name = work.github.branches, work.pull.base_branch
    ended = [each for each in records if each.is_kept_away]
    if not (ended and (base := await branches.tip_of(name))):
        return
    options = replace(work.settings.options, with_fixes=False)
    scan = await (await work.clone(base)).run(scan_commit, base, ended, options)
    if {each.id for each in ended} - {finding.pattern_id for finding in scan.findings}:
        for number in await branches.pull_requests_into(name):
            await work.context.hand_on(Job.RECHECK, number)
