"""A command's first step, which is quick: a reaction for those who may ask, or a refusal."""

from __future__ import annotations

from time import time

import structlog

from bot.github.commands import commands_in
from bot.github.decisions import Receipt
from bot.github.facts import pull_number_in
from bot.service.job import Job, JobContext
from bot.service.logbook import logbook_of
from rules_store.allowance import take_from_allowance
from rules_store.inbox import Request

REFUSALS_PER_HOUR = 5
_REFUSAL = (
    "Sorry, I take commands only from this pull request's author and people with write access."
)

log = structlog.get_logger()


async def admit_request(context: JobContext) -> None:
    github, request = context.github, context.delivery.request
    assert request is not None
    if not commands_in(request.text, github.app.slug):
        return  # it mentions someone else
    for number in await _pull_numbers(context, request):
        pull = await github.pull_request(number)
        if request.sender != pull.author and not await github.may_write(request.sender):
            await _refuse(context, request, number)
            continue
        if request.comment_id:
            is_inline = request.source == "thread"
            await github.conversation(number).acknowledge(request.comment_id, is_inline=is_inline)
        await context.hand_on(Job.OBEY, number)


async def _pull_numbers(context: JobContext, request: Request) -> set[int]:
    if not request.commit:
        return {context.delivery.pull_number}
    runs = await context.github.check_runs(request.commit)
    return set(filter(None, (pull_number_in(each.external_id) for each in runs)))


def refusal_of(sender: str) -> str:
    """The cause in its receipt."""
    return f"refusal-{sender}"


async def _refuse(context: JobContext, request: Request, pull_number: int) -> None:
    """Once for a person on a pull request, and capped: strangers must not use up the rate limit."""
    log.info("command refused", sender=request.sender)
    cause, taker = refusal_of(request.sender), f"{pull_number}/{request.sender}"
    allowance = f"refusals:{context.repository_key}"
    if await take_from_allowance(context.storage, allowance, REFUSALS_PER_HOUR, taker, time()):
        async with logbook_of(context, pull_number, "refusals") as logbook:
            await logbook.read_overview()
            if not logbook.has_answered(cause):
                await logbook.say(_REFUSAL, Receipt(cause), request.thread_id)
