"""`fix`: one commit on the pull request's branch, or else the patch."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from bot.engine.model.results import Finding, Review
from bot.git.authorship import FIX_TRAILER
from bot.git.trees import fixed_tree
from bot.github.api import Refused
from bot.github.commands import TRIGGER
from bot.github.fix_list import left_out_text, too_many_to_list
from bot.github.markdown import clause, is_utf8, paragraphs
from bot.github.patch_text import patch_offer
from bot.github.pull_record import FixAttempt
from bot.github.review_text import gaps_note
from bot.service.commands.order import Declined, Order, require_open, require_settings
from bot.service.commands.workflows import (
    WORKFLOW_OBSTACLE,
    ReviewWithout,
    fixable_count,
    split_at_workflows,
)
from bot.service.outcomes import reported_on
from bot.service.pull_work import PullWork
from bot.words import counted

_MOVED = f"The branch moved meanwhile, so I committed nothing. Try `{TRIGGER} fix` again."


async def fix(order: Order) -> str:
    work, branches = order.work, order.work.github.branches
    order.require_open()
    require_settings(work)
    trailer = f"{FIX_TRAILER}: {order.request.id}"
    tip = None if work.pull.is_from_fork else await branches.tip_of(work.pull.head_branch)
    if tip:
        work.pull = replace(work.pull, head=tip)  # the pull request lags behind its branch
        # An earlier attempt may have committed and then failed to answer.
        if commit := await branches.recent_commit_with(trailer, tip):
            return await _late_answer(order, commit)
        _refuse_to_commit_again(order, tip)

    review_without, left_out = await _choice(order)
    review = await review_without(())
    require_fixes(review, left_out)
    if obstacle := await _obstacle(order, tip):
        return _patch_instead(obstacle, review, left_out)
    split = await split_at_workflows(review, review_without)
    if not split.committable.fixed_files:
        return _patch_instead(WORKFLOW_OBSTACLE, review, left_out)
    try:
        commit = await _commit(order, split.committable, trailer)
    except Refused as refusal:
        return _patch_instead(f"GitHub refused ({clause(str(refusal))})", review, left_out)
    done = with_remarks(f"Fixed {fixed_count(split.committable)} in {commit}.", review)
    return paragraphs(done, split.rest_text, left_out)


def merged_without(commit: str) -> str:
    return (
        f"This pull request was merged before my commit {commit} reached it, so the fix is not in "
        f"the merge. `{TRIGGER} follow-up` opens a pull request with it."
    )


async def _choice(order: Order) -> tuple[ReviewWithout, str]:
    """What was named; or else all that the review shows, and a remark on the rest."""
    work, ids = order.work, await order.ids()
    unseen = [] if ids else await _unseen(work)

    async def review_without(held: Collection[str]) -> Review:
        if ids:
            return await work.review(await work.options(only=ids, without=held))
        return (await work.review_of_what_is_new({*held, *(each.id for each in unseen)})).review

    return review_without, left_out_text(unseen, "not listed in the review")


async def _unseen(work: PullWork) -> list[Finding]:
    """A push, or a change of what is known, can bring places that no review has shown yet."""
    review = (await work.review_of_what_is_new()).review
    shown = {place.finding_id for place in await reported_on(work)}
    unlisted = {each.id for each in too_many_to_list(review)}
    fixable = (each for each in review.findings if each.fixed_code is not None)
    return [each for each in fixable if shown and (each.id in unlisted or each.id not in shown)]


async def _late_answer(order: Order, commit: str) -> str:
    logbook = order.work.logbook
    if (attempt := logbook.record.last_fix) and attempt.commit == commit:
        await logbook.note(last_fix=attempt._replace(has_landed=True))
    is_whole = not (await order.work.review_of_what_is_new()).review.fixed_files
    return f"Fixed in {commit}." + ("" if is_whole else " The review lists what is left.")


def _refuse_to_commit_again(order: Order, tip: str) -> None:
    attempt = order.work.logbook.record.last_fix
    if attempt and attempt.request_id == order.request.id:
        if attempt.has_landed:
            raise Declined(f"I committed {attempt.commit}, but the branch no longer has it.")
        if tip != attempt.parent:
            raise Declined(_MOVED)


async def commit_fixes(work: PullWork, review: Review, parent: str, message: str) -> str:
    """No branch moves."""
    if not all(is_utf8(file.path) for file in review.fixed_files):
        raise Refused("it takes only file names in UTF-8")
    tree = await (await work.clone(parent)).run(fixed_tree, parent, review.fixed_files)
    return await work.github.branches.create_commit(tree, parent, message)


def require_fixes(review: Review, left_out: str) -> None:
    if not review.fixed_files:
        has_hints = any(each.fixed_code is not None for each in review.hints)
        hints = f" A hint is fixed only if you name it: `{TRIGGER} fix PATH:LINE`." * has_hints
        raise Declined(left_out or with_remarks(f"Nothing to fix automatically.{hints}", review))


def fixed_count(review: Review) -> str:
    return counted(fixable_count(review), "place")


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
    github, logbook, pull = order.work.github, order.work.logbook, order.work.pull
    branches = github.branches
    # No text from the repository: in a commit message, it could close an issue.
    message = paragraphs(
        f"Finish the change in {fixed_count(review)}",
        f"Requested-by: {order.request.sender}\n{trailer}",
    )
    commit = await commit_fixes(order.work, review, pull.head, message)
    attempt = FixAttempt(order.request.id, pull.head, commit)
    require_open(await github.pull_request(pull.number))
    await logbook.note(last_fix=attempt)
    try:
        await branches.move(pull.head_branch, before=pull.head, after=commit)
    except Refused:
        require_open(await github.pull_request(pull.number))
        tip = await branches.tip_of(pull.head_branch)
        if tip is None or tip == pull.head:
            raise
        # An error can follow a move that went through.
        if await branches.recent_commit_with(trailer, tip) is None:
            raise Declined(_MOVED) from None
    await logbook.note(last_fix=attempt._replace(has_landed=True))
    now = await github.pull_request(pull.number)
    if now.merge_commit and await branches.recent_commit_with(trailer, now.head) is None:
        await logbook.note(last_fix=None)
        raise Declined(merged_without(commit))
    return commit


def _patch_instead(obstacle: str, review: Review, left_out: str) -> str:
    return paragraphs(
        f"I can't commit the fix for {fixed_count(review)}: {obstacle}.",
        patch_offer(review.fixed_files),
        with_remarks("", review),
        left_out,
    )
