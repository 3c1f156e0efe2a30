"""Runs a comment's commands in order, and gives one answer."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping

import structlog

from bot.github.check_run import operator_hint
from bot.github.commands import MOST_COMMANDS, TRIGGER, Command, Mistyped, commands_in
from bot.github.markdown import first_that_fit, paragraphs
from bot.github.markers import MOST_MARKER_BYTES
from bot.github.review_text import MOST_BODY_BYTES
from bot.service.commands import asking, fixing, following_up, ignoring, remembering, reviewing
from bot.service.commands.order import Declined, Order, answer
from bot.service.job import Job, JobContext
from bot.service.pull_work import PullWork, working_on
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
    "status": asking.status,
    "help": asking.help_,
}

_CHANGE_THE_REVIEW = ("ignore", "unignore", "resume")

log = structlog.get_logger()


async def obey_request(context: JobContext) -> None:
    github, request = context.github, context.delivery.request
    assert request is not None
    commands = commands_in(request.text, github.app.slug)
    obeyed = commands[:MOST_COMMANDS]
    # Even if answered: the store may have lost that review. It runs after this job.
    if any(isinstance(each, Command) and each.name in _CHANGE_THE_REVIEW for each in obeyed):
        await context.hand_on(Job.REVIEW, context.delivery.pull_number)
    async with working_on(context, await github.pull_request(context.delivery.pull_number)) as work:
        if work.receipts.has_answered(request.id):
            return
        texts = [await _obey(work, request, command) for command in obeyed]
        if commands[MOST_COMMANDS:]:
            texts.insert(0, f"I ran only the first {MOST_COMMANDS} commands.")
        shown = first_that_fit(texts, MOST_BODY_BYTES - MOST_MARKER_BYTES)
        cut = "The other answers do not fit in one comment." if shown != texts else ""
        if text := paragraphs(*shown, cut):
            await answer(work, request, text)


async def apologise_for_request(context: JobContext, reason: str) -> None:
    delivery, request = context.delivery, context.delivery.request
    assert request is not None
    async with working_on(context, await context.github.pull_request(delivery.pull_number)) as work:
        if not work.receipts.has_answered(request.id):
            text = f"Sorry, I could not finish that: {reason}. {operator_hint(delivery.guid)}"
            await answer(work, request, text)


async def _obey(work: PullWork, request: Request, command: Command | Mistyped) -> str:
    if isinstance(command, Mistyped):
        if command.meant:
            return f"Did you mean `{TRIGGER} {command.meant}`?"
        return f"I don't know that command. `{TRIGGER} help` lists them."
    log.info("command", name=command.name, sender=request.sender)
    try:
        return await HANDLERS[command.name](Order(work, request, command))
    except Declined as declined:
        return str(declined)
