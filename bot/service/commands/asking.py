"""`explain`, `status` and `help`, which change nothing."""

from __future__ import annotations

from dataclasses import replace

from bot.github import reports
from bot.github.markdown import paragraphs
from bot.github.review_text import gaps_note
from bot.service.commands.order import Order, require_settings
from bot.service.recalling import progress_of


async def explain(order: Order) -> str:
    found = [await order.look_up(id) for id in (await order.targets()).ids]
    links = (await order.work.commits()).links
    return paragraphs(*(reports.explanation(change, entry, links) for change, entry in found))


async def status(order: Order) -> str:
    """The places left are those on the default branch."""
    work, context = order.work, order.work.context
    require_settings(work)
    default_branch, tip = work.github.repository.default_branch, work.overview.default_branch_tip
    known = await work.knowledge(default_branch, tip)
    ignored = frozenset(each.id for each in await context.ignores.all())
    options = replace(work.settings.options, ignored=ignored)
    progress = await (await work.clone(*known.commits)).run(progress_of, known, options)
    is_open, skipped = work.pull.is_open, work.reason_to_skip
    return paragraphs(
        f"Pushes here get no review: {skipped}." if is_open and skipped else "",
        "A follow-up opens once this merges." if is_open and work.decisions.follow_up else "",
        reports.migrations_text(
            progress.migrations, progress.places_left, progress.finished, progress.older
        ),
        gaps_note(progress.gaps),
        reports.feedback_text(await context.feedback.tallies()),
    )


async def help_(_: Order) -> str:
    return reports.HELP
