"""`explain`, `status` and `help`, which change nothing."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from bot.engine.results import Review
from bot.github import reports
from bot.github.markdown import paragraphs
from bot.github.review_text import gaps_note
from bot.pipeline import scan_commit
from bot.service.commands.order import Order, require_settings


async def explain(order: Order) -> str:
    change, finding = await order.look_up(order.one_id)
    return reports.explanation(change, finding, (await order.work.commits()).blob_url)


async def status(order: Order) -> str:
    """The places left are those on the default branch."""
    work, context = order.work, order.work.context
    require_settings(work)
    scan = Review()
    if known := await context.patterns.all():
        # A silenced pattern still has its places left; an ignored place is settled.
        ignored = {each.id for each in await context.ignores.all()} - {each.id for each in known}
        options = replace(work.settings.options, ignored=frozenset(ignored))
        tip = work.overview.default_branch_tip
        scan = await (await work.clone(tip)).run(scan_commit, tip, known, options)
    is_open, skipped = work.pull.is_open, work.reason_to_skip
    return paragraphs(
        f"Pushes here get no review: {skipped}." if is_open and skipped else "",
        "A follow-up opens once this merges." if is_open and work.decisions.follow_up else "",
        reports.migrations_table(known, Counter(each.pattern_id for each in scan.findings)),
        gaps_note(scan),
        reports.feedback_text(await context.feedback.tallies()),
    )


async def help_(_: Order) -> str:
    return reports.HELP
