"""`review`, `pause`, `resume` and `waive`."""

from __future__ import annotations

from bot.github.commands import TRIGGER
from bot.github.decisions import Waiver
from bot.github.review_text import gaps_note
from bot.service.commands.order import Order, require_settings
from bot.service.review_job import check_run_without_settings, publish_review
from bot.words import counted


async def review(order: Order) -> str:
    """A re-run from the check gets no comment: the new check run is its answer."""
    work = order.work
    is_rerun = order.request.source == "check"
    if is_rerun and not work.pull.is_open:
        return ""
    order.require_open()
    if is_rerun and not work.in_force.is_known:
        await work.logbook.post(await check_run_without_settings(work))
        return ""
    require_settings(work)
    order.decide(was_review_asked=True)
    found = await publish_review(work, occasion=order.request.id)
    if is_rerun:
        return ""
    if found is None:
        return "The pull request has just changed, so I posted nothing for the old commit."
    left = f"{counted(len(found.findings), 'place')} left" if found.findings else "no findings"
    hints = f"; {counted(len(found.hints), 'hint')} in the check run" if found.hints else ""
    return f"Reviewed {work.pull.head}: {left}{hints}. {gaps_note(found)}".rstrip()


async def pause(order: Order) -> str:
    await order.require_leave_to_silence()
    order.take_up("pause")
    order.decide(is_paused=True)
    return f"Paused here until `{TRIGGER} resume`."


async def resume(order: Order) -> str:
    order.take_up("pause")
    if not order.work.decisions.is_paused:
        return "Reviews are not paused here."
    order.decide(is_paused=False)
    return "Resumed."


async def waive(order: Order) -> str:
    await order.require_write()
    order.require_open()
    head = order.work.pull.head
    order.decide(waiver=Waiver(head, order.request.sender))
    return f"What was not reviewed in {head} does not fail the check. Findings still do."
