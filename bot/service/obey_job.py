"""Runs a comment's commands in order, and gives one answer."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence

import structlog

from bot.github.check_run import operator_hint
from bot.github.commands import MOST_COMMANDS, TRIGGER, Command, Mistyped, commands_in
from bot.github.markdown import first_that_fit, paragraphs
from bot.github.markers import MOST_MARKER_BYTES
from bot.github.review_text import MOST_BODY_BYTES
from bot.service.commands import asking, fixing, following_up, ignoring, remembering, reviewing
from bot.service.commands.order import Declined, NotUnderstood, Order, answer
from bot.service.job import Job, JobContext
from bot.service.lag import require_lag_over
from bot.service.pull_work import PullWork, working_on
from bot.service.replays import is_replayed, still_stands
from rules_store.inbox import Request

HANDLERS: Mapping[str, Callable[[Order], Awaitable[str]]] = {
    "fix": fixing.fix,
    "follow-up": following_up.follow_up,
    "ignore": ignoring.ignore,
    "unignore": ignoring.unignore,
    "ignored": ignoring.ignored,
    "explain": asking.explain,
    "remember": remembering.remember,
    "forget": remembering.forget,
    "review": reviewing.review,
    "pause": reviewing.pause,
    "resume": reviewing.resume,
    "waive": reviewing.waive,
    "status": asking.status,
    "help": asking.help_,
}

_CHANGE_THE_REVIEW = ("ignore", "unignore", "resume", "waive")
_COMMIT = ("fix", "follow-up")
_REACH_THE_REPOSITORY = ("ignore", "unignore", "remember", "forget")

log = structlog.get_logger()


async def obey_request(context: JobContext) -> None:
    github, request = context.github, context.delivery.request
    assert request is not None
    lines = commands_in(request.text, github.app.slug)
    # Even if answered: the store may have lost that review. It runs after this job.
    if any(isinstance(each, Command) and each.name in _CHANGE_THE_REVIEW for each in lines):
        await context.hand_on(Job.REVIEW, context.delivery.pull_number)
    async with working_on(context, await github.pull_request(context.delivery.pull_number)) as work:
        orders = [Order(work, request, each) for each in lines if isinstance(each, Command)]
        if work.logbook.has_answered(request.id):
            await _redo_what_the_store_lost(work, request, orders)
            return
        if is_replayed(work) and not await still_stands(work, request):
            log.info("replayed command dropped", sender=request.sender)
            return
        if request.thread_id not in (0, *(each.first_comment_id for each in work.overview.threads)):
            # Until it is listed, a `fix` of the thread's one place would pass for a bare one.
            require_lag_over(context.delivery.announced_at)
        texts = await _objections(lines, orders) or await _obey(orders)
        shown = first_that_fit(texts, MOST_BODY_BYTES - MOST_MARKER_BYTES)
        cut = "The other answers do not fit in one comment." if shown != texts else ""
        if text := paragraphs(*shown, cut):
            await answer(work, request, text)


async def apologise_for_request(context: JobContext, reason: str) -> None:
    delivery, request = context.delivery, context.delivery.request
    assert request is not None
    async with working_on(context, await context.github.pull_request(delivery.pull_number)) as work:
        if not work.logbook.has_answered(request.id):
            text = f"Sorry, I could not finish that: {reason}. {operator_hint(delivery.guid)}"
            await answer(work, request, text)


async def _objections(lines: Sequence[Command | Mistyped], orders: Sequence[Order]) -> list[str]:
    """With any, nothing runs: the command that is unclear may be there to restrain another."""
    if len(lines) > MOST_COMMANDS:
        return [f"I ran none of these commands: a comment may have {MOST_COMMANDS} at most."]
    objections = [_suggestion_for(each) for each in lines if isinstance(each, Mistyped)]
    if len(lines) == 1:
        return objections
    for order in orders:
        try:
            await order.require_understood()
        except NotUnderstood as objection:
            objections.append(str(objection))
    return ["I ran none of this comment's commands.", *objections] if objections else []


def _suggestion_for(command: Mistyped) -> str:
    if command.meant:
        return f"Did you mean `{TRIGGER} {command.meant}`?"
    return f"I don't know that command. `{TRIGGER} help` lists them."


async def _obey(orders: Sequence[Order]) -> list[str]:
    texts, is_unprotected = [], False
    for order in orders:
        name = order.command.name
        log.info("command", name=name, sender=order.request.sender)
        try:
            if name in _COMMIT and is_unprotected:
                raise Declined(f"I skipped `{name}`, since an `ignore` did not take effect.")
            if name in _COMMIT and order.request.source == "check" and is_replayed(order.work):
                raise Declined(
                    f"I lost track of that click. If you still want it: `{TRIGGER} {name}`."
                )
            texts.append(await HANDLERS[name](order))
        except Declined as declined:
            texts.append(str(declined))
            is_unprotected |= name == "ignore"
    return texts


async def _redo_what_the_store_lost(
    work: PullWork, request: Request, orders: Sequence[Order]
) -> None:
    """Silently. No marker holds what was decided for the whole repository."""
    if is_replayed(work) and (receipt := work.logbook.unrecorded_answer(request.id)):
        work.redoing = receipt
        await _obey(
            [o for o in orders if receipt.topics and o.command.name in _REACH_THE_REPOSITORY]
        )
        await work.logbook.note_answer(receipt)
