"""`follow-up`: the fixes as a pull request of their own, worked out on the merged code."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from dataclasses import replace

from bot.engine.model.results import Review
from bot.git.authorship import FOLLOW_UP_TRAILER
from bot.git.trees import commit_without
from bot.github.api import Refused
from bot.github.decisions import FollowUp
from bot.github.markdown import clause, paragraphs, short_code
from bot.github.patch_text import patch_offer
from bot.outline import change_label
from bot.service.commands.fixing import commit_fixes, fixed_count, with_remarks
from bot.service.commands.order import Declined, Order, require_settings
from bot.service.commands.workflows import WORKFLOW_OBSTACLE, Split, split_at_workflows
from bot.service.pull_work import PullWork
from bot.service.recalling import review_with

_MOST_CHANGES_LISTED = 20


async def follow_up(order: Order) -> str:
    work = order.work
    await order.require_write()
    ids = await order.ids()
    if work.pull.merge_commit:
        return await open_follow_up(work, FollowUp(order.request.sender, ids))
    order.require_open()
    if earlier := work.decisions.follow_up:
        ids = tuple(sorted({*earlier.ids, *ids})) if earlier.ids and ids else ()
    order.decide(follow_up=FollowUp(order.request.sender, ids))
    chosen = f" for {', '.join(map(short_code, ids))}" if ids else ""
    return f"Once this merges, I'll open a pull request with the fixes{chosen}."


async def open_follow_up(work: PullWork, wish: FollowUp) -> str:
    """The branch's name says what it holds, so asking twice opens one pull request."""
    branches, pull = work.github.branches, work.pull
    name = _branch_name(pull.number, wish)
    if number := await branches.pull_request_from(name):
        return f"The follow-up is #{number}."
    require_settings(work)
    if (base := await branches.tip_of(pull.base_branch)) is None:
        raise Declined("I can't open the follow-up: the base branch is gone.")

    commits = await work.commits()
    # What was known before the merge, so that the places have the ids that people were shown.
    known = await work.knowledge(pull.base_branch, commits.base_tip, is_past=True)
    known = replace(known, base=replace(known.base, tip=base))
    authorship = commits.authorship
    clone = await work.clone(
        commits.merge_base, commits.head, base, *known.commits, *authorship.commits
    )
    undone = await clone.run(commit_without, base, commits.merge_base, commits.head)

    async def review_without(held: Collection[str]) -> Review:
        options = await work.options(only=wish.ids, without=held)
        return await clone.run(review_with, undone, base, known, options, authorship)

    whole = await review_without(())
    if not whole.fixed_files:
        raise Declined(with_remarks("No fix is left for a follow-up.", whole))
    split = await split_at_workflows(whole, review_without)
    if not split.committable.fixed_files:
        return _patch_instead(WORKFLOW_OBSTACLE, whole)
    title = f"Finish the change from #{pull.number}"
    try:
        await _create_branch(work, name, base, split.committable, title)
        body = _description(split, wish, pull.number)
        number = await branches.open_pull_request(name, pull.base_branch, title, body)
    except Refused as refusal:
        return _patch_instead(f"GitHub refused ({clause(str(refusal))})", whole)
    opened = f"Opened #{number}, which fixes {fixed_count(split.committable)}."
    return paragraphs(with_remarks(opened, whole), split.rest_text)


def _patch_instead(obstacle: str, review: Review) -> str:
    return paragraphs(f"I can't open the follow-up: {obstacle}.", patch_offer(review.fixed_files))


def _branch_name(pull_number: int, wish: FollowUp) -> str:
    choice = hashlib.sha256(" ".join(sorted(wish.ids)).encode()).hexdigest()[:6]
    return f"superpattern/follow-up-{pull_number}" + (f"-{choice}" if wish.ids else "")


async def _create_branch(
    work: PullWork, name: str, parent: str, review: Review, title: str
) -> None:
    """A branch that an earlier attempt made is used as it is; anyone else's is left alone."""
    branches = work.github.branches
    trailer = f"{FOLLOW_UP_TRAILER}: {name}"
    existing = await branches.tip_of(name)
    if existing and await branches.recent_commit_with(trailer, existing):
        return
    commit = await commit_fixes(work, review, parent, paragraphs(title, trailer))
    await branches.create(name, commit)


def _description(split: Split, wish: FollowUp, pull_number: int) -> str:
    review = split.committable
    changes = [
        f"- {short_code(change_label(change.before, change.after))}"
        for change in review.patterns
        if any(each.fixed_code is not None for each in review.findings_of(change))
    ]
    return paragraphs(
        f"Makes the change from #{pull_number} in the {fixed_count(review)} that it left, "
        f"as @{wish.requested_by} asked.",
        "\n".join(changes[:_MOST_CHANGES_LISTED]),
        with_remarks("", split.whole),
        split.rest_text,
    )
