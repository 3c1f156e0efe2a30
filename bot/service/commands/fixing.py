"""`fix`: one commit on the pull request's branch, or else the patch."""

from __future__ import annotations

from dataclasses import replace

from bot.engine.model.results import Review
from bot.git.authorship import FIX_TRAILER
from bot.git.trees import fixed_tree
from bot.github.api import Refused
from bot.github.commands import TRIGGER
from bot.github.markdown import clause, is_utf8, paragraphs
from bot.github.patch_text import patch_offer
from bot.github.review_text import gaps_note
from bot.service.commands.order import Declined, Order, require_settings
from bot.service.pull_work import PullWork
from bot.words import counted


async def fix(order: Order) -> str:
    work = order.work
    branches = work.github.branches
    order.require_open()
    require_settings(work)
    trailer = f"{FIX_TRAILER}: {order.request.id}"
    tip = None if work.pull.is_from_fork else await branches.tip_of(work.pull.head_branch)
    if tip:
        # An earlier attempt may have committed and then failed to answer.
        if commit := await branches.recent_commit_with(trailer, tip):
            return f"Fixed in {commit}."
        work.pull = replace(work.pull, head=tip)  # the pull request lags behind its branch

    if ids := await order.ids():
        review = await work.review(await work.options(only=ids))
    else:
        review = (await work.review_of_what_is_new()).review
    require_fixes(review)
    if obstacle := await _obstacle(order, tip):
        return _patch_instead(obstacle, review)
    try:
        commit = await _commit(order, review, trailer)
    except Refused as refusal:
        return _patch_instead(f"GitHub refused ({clause(str(refusal))})", review)
    return with_remarks(f"Fixed {fixed_count(review)} in {commit}.", review)


async def commit_fixes(work: PullWork, review: Review, parent: str, message: str) -> str:
    """No branch moves."""
    if not all(is_utf8(file.path) for file in review.fixed_files):
        raise Refused("it takes only file names in UTF-8")
    tree = await (await work.clone(parent)).run(fixed_tree, parent, review.fixed_files)
    return await work.github.branches.create_commit(tree, parent, message)


def require_fixes(review: Review) -> None:
    if not review.fixed_files:
        has_hints = any(each.fixed_code is not None for each in review.hints)
        hints = f" A hint is fixed only if you name it: `{TRIGGER} fix PATH:LINE`." * has_hints
        raise Declined(with_remarks(f"Nothing to fix automatically.{hints}", review))


def fixed_count(review: Review) -> str:
    return counted(sum(each.fixed_code is not None for each in review.findings), "place")


def with_remarks(text: str, review: Review) -> str:
    unfixed = sum(each.fixed_code is None for each in review.findings)
    by_hand = f"{counted(unfixed, 'place')} must be changed by hand." if unfixed else ""
    return " ".join(filter(None, (text, by_hand, gaps_note(review))))


async def _obstacle(order: Order, tip: str | None) -> str | None:
    github, pull = order.work.github, order.work.pull
    if pull.is_from_fork:
        return "the branch is in a fork"
    if tip is None:
        return "the branch is gone"
    if not await order.sender_may_write():
        return "you have no write access to the branch"
    if pull.head_branch == github.repository.default_branch:
        return "this is the default branch"
    if order.work.is_long_lived:
        return "this is a long-lived branch"
    if await github.branches.is_a_pull_requests_base(pull.head_branch):
        return "another pull request is based on this branch"
    return None


async def _commit(order: Order, review: Review, trailer: str) -> str:
    branches, pull = order.work.github.branches, order.work.pull
    # No text from the repository: in a commit message, it could close an issue.
    message = paragraphs(
        f"Finish the change in {fixed_count(review)}",
        f"Requested-by: {order.request.sender}\n{trailer}",
    )
    commit = await commit_fixes(order.work, review, pull.head, message)
    try:
        await branches.move(pull.head_branch, before=pull.head, after=commit)
    except Refused:
        tip = await branches.tip_of(pull.head_branch)
        if tip is None or tip == pull.head:
            raise
        # An error can follow a move that went through.
        if await branches.recent_commit_with(trailer, tip) is None:
            raise Declined(
                f"The branch moved meanwhile, so I committed nothing. Try `{TRIGGER} fix` again."
            ) from None
    return commit


def _patch_instead(obstacle: str, review: Review) -> str:
    return paragraphs(
        f"I can't commit the fix for {fixed_count(review)}: {obstacle}.",
        patch_offer(review.fixed_files),
        with_remarks("", review),
    )
