"""Finds out which commits a branch has, from the nearest answer that the store holds."""

from __future__ import annotations

from bot.service.job import JobContext
from rules_store.ancestry import Lineage


async def lineage_of(context: JobContext, branch: str, tip: str, *, is_past: bool) -> Lineage:
    """No API call if the branch has not moved, and one if it has gained up to 100 commits.

    `is_past` says that the branch has left `tip` behind, so the answer is not worth keeping.
    """
    store, github = context.ancestry, context.github
    if (start := await store.start()) is None:
        return Lineage(tip)  # nothing was learnt from any commit
    own = await store.of_branch(branch, start)
    near = own or await store.of_branch(github.repository.default_branch, start) or start.lineage
    if near.tip == tip:
        return near
    if difference := await github.commits.gained_and_lost(near.tip, tip):
        lineage = near.moved(tip, *difference)
    else:
        lineage = Lineage.of(tip, (each.id for each in await github.commits.latest(tip)))
    if not is_past:
        await store.save_branch(branch, lineage, start)
    return lineage
