"""A command that comes back after a loss in the store may have been refused, or withdrawn since."""

from __future__ import annotations

from bot.github.commands import addressed_lines
from bot.github.decisions import Receipt
from bot.github.posting import finding_id_in
from bot.service.admit_job import refusal_of
from bot.service.lag import require_lag_over
from bot.service.pull_work import PullWork
from rules_store.inbox import Request


def is_replayed(work: PullWork) -> bool:
    """From GitHub's log, or from the inbox of an older snapshot."""
    delivery = work.context.delivery
    return delivery.is_replayed or delivery.received < work.logbook.mark.lost_at


async def still_stands(work: PullWork, request: Request) -> bool:
    """Whether its comment is as it was sent, and nothing that follows can have been its answer."""
    if work.logbook.has_answered(refusal_of(request.sender)):
        return False
    if not request.comment_id:
        return True
    later = (each.body for each in work.overview.comments if each.id > request.comment_id)
    if any(not (Receipt.read(body) or finding_id_in(body)) for body in later):
        return False  # its marker was edited away
    is_inline = request.source == "thread"
    text = await work.conversation.text_of(request.comment_id, is_inline=is_inline)
    if not text:
        require_lag_over(work.context.delivery.announced_at)
    return addressed_lines(text) == request.text
