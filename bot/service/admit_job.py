"""A command's first step, which is quick: a reaction for those who may ask, or a refusal."""

from __future__ import annotations

from time import time

import structlog

from bot.github.commands import commands_in
from bot.github.decisions import Receipt, Receipts
from bot.github.facts import pull_number_in
from bot.github.markdown import paragraphs
from bot.service.job import Job, JobContext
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
    return set(filter(None, map(pull_number_in, await context.github.check_ids(request.commit))))


async def _refuse(context: JobContext, request: Request, pull_number: int) -> None:
    """Once for a person on a pull request, and capped: strangers must not use up the rate limit."""
    log.info("command refused", sender=request.sender)
    github = context.github
    cause = f"refusal-{request.sender}"
    if await take_from_allowance(
        context.storage,
        f"refusals:{context.repository_key}",
        REFUSALS_PER_HOUR,
        taker=f"{pull_number}/{request.sender}",
        now=time(),
    ) and not Receipts((await github.overview(pull_number)).comments).has_answered(cause):
        text = paragraphs(_REFUSAL, Receipt(cause).marker())
        await github.conversation(pull_number).say(text, request.thread_id)
