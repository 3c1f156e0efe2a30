"""Learns a newly installed repository's history, in the background and a slice at a time."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace

import structlog

from bot.engine.model.results import Options
from bot.git.fetch import FetchTooLarge
from bot.git.history import Step
from bot.knowledge.learning import Mined, batches_to_mine, mine_commits
from bot.service.children import LimitExceeded
from bot.service.job import JobContext
from bot.service.settings_in_force import settings_in_force
from bot.service.surveying import latest_commit_ids
from bot.service.workspace import Clone
from rules_store.ancestry import Lineage, Start
from rules_store.history import HistoryStore

DEPTHS = (2000, 200, 20)  # commits; the next is tried if the fetch passes a limit
SLICE_SECONDS = 120.0  # then another installation may have its turn
MOST_SHARE_OF_STORE = 0.6  # the rest is for merges, and for the inbox

log = structlog.get_logger()


async def learn_history(context: JobContext) -> None:
    github, start = context.github, await context.ancestry.start()
    if (start and start.is_learnt) or not await _has_room(context):
        return
    if (tip := await github.branches.tip_of(github.repository.default_branch)) is None:
        return  # the repository is empty
    if start and start.lineage.ids:  # what lands after it is learnt from its pull request
        tip = start.lineage.tip
    else:
        start = None
    in_force = await settings_in_force(context, await github.settings_files())
    if not in_force.is_known:
        log.warning("history not learnt: the settings file has a mistake")
        return
    async with context.workspace.history_of(context.holding) as clone:
        if depth := await _fetch(context, clone, tip, len(start.lineage.ids) if start else None):
            if start is None:
                commits = await clone.run(latest_commit_ids, tip, depth)
                await context.ancestry.set_start(start := Start(Lineage.of(tip, commits)))
            if not await _mine_a_slice(context, clone, tip, depth, in_force.settings.options):
                return
    start = start or await context.ancestry.start() or Start(Lineage(tip))
    await context.ancestry.set_start(replace(start, is_learnt=True))
    await context.workspace.forget_history(context.holding)
    log.info("history learnt", commits=len(start.lineage.ids))


async def _fetch(context: JobContext, clone: Clone, tip: str, settled_depth: int | None) -> int:
    """How many commits there are to mine; 0 if even a few are too much."""
    github = context.github
    for depth in [settled_depth] if settled_depth else DEPTHS:
        try:
            # One more, which is the oldest one's parent.
            await clone.fetch(github.repository.clone_url, github.token, [tip], depth + 1)
        except (FetchTooLarge, LimitExceeded) as limit:
            log.warning("history not fetched", commits=depth, reason=str(limit))
        else:
            return depth
    return 0


async def _mine_a_slice(
    context: JobContext, clone: Clone, tip: str, depth: int, options: Options
) -> bool:
    """True once nothing is left."""
    history = HistoryStore(context.storage, context.repository_key)
    batches = await clone.run(batches_to_mine, tip, await history.mined_commits(), depth)
    project, deadline = context.github.repository.full_name, time.monotonic() + SLICE_SECONDS
    for done, batch in enumerate(batches):
        if not await _has_room(context):
            return False
        if done and (time.monotonic() > deadline or not await context.is_still_held()):
            await context.go_on_later()
            return False
        mined = await _mine(clone, batch, project, options)
        clone.free_memory()
        # Those that were skipped too, since another try would end the same way.
        await history.keep([step.commit for step in batch], mined.records)
    return True


async def _mine(clone: Clone, steps: Sequence[Step], project: str, options: Options) -> Mined:
    """One commit that is too much for a child must not block the others."""
    try:
        return await clone.run(mine_commits, steps, project, options)
    except (LimitExceeded, BrokenProcessPool):
        if len(steps) == 1:
            log.warning("commit not mined", commit=steps[0].commit)
            return Mined()
    singly = [await _mine(clone, [step], project, options) for step in steps]
    return Mined(records=[record for each in singly for record in each.records])


async def _has_room(context: JobContext) -> bool:
    if await context.storage.share_used() < MOST_SHARE_OF_STORE:
        return True
    log.warning("learning stopped: the store is filling up")
    return False
