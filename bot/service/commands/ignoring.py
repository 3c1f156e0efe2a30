"""`ignore`, `unignore` and `ignored`."""

from __future__ import annotations

from datetime import UTC, datetime

from bot.github.decisions import ignore_topic
from bot.github.markdown import short_code
from bot.github.reports import ignores_table
from bot.outline import change_label
from bot.service.commands.order import Order, require_among
from bot.words import clipped, listed
from rules_store.catalog import shipped_patterns
from rules_store.ignores import Ignore

_MOST_REASON_CHARACTERS = 200


async def ignore(order: Order) -> str:
    work = order.work
    await order.require_leave_to_silence()
    targets = await order.targets()
    if is_everywhere := targets.scope == "repo":
        await order.require_write("ignore … repo")
    subjects = {id: await _subject(order, id) for id in targets.ids}
    for id in subjects:
        order.take_up(ignore_topic(id))
    reason, today = clipped(targets.reason, _MOST_REASON_CHARACTERS), datetime.now(UTC).date()
    entries = [
        Ignore(id, subject, order.request.sender, today.isoformat(), reason, work.pull.number)
        for id, subject in subjects.items()
    ]
    if is_everywhere:
        for entry in entries:
            await work.context.ignores.save(entry)
    else:
        kept = await _out_of_reach(order)  # taking one over would be a way to undo it
        by_id = {each.id: each for each in (*work.decisions.ignores, *entries, *kept)}
        order.decide(ignores=tuple(by_id.values()))
    where = "repository" if is_everywhere else "pull request"
    return f"Ignoring {listed(list(map(short_code, subjects.values())))} in this {where}."


async def unignore(order: Order) -> str:
    work, context, ids = order.work, order.work.context, (await order.targets()).ids
    everywhere = {each.id for each in await context.ignores.all()}
    quiet = await context.feedback.quiet_patterns()
    silenced = everywhere | quiet | {each.id for each in work.decisions.ignores}
    if (everywhere | quiet | {each.id for each in await _out_of_reach(order)}) & set(ids):
        await order.require_write()
    for id in ids:
        # Even if it is not ignored yet, since that command's event may be late.
        if id in silenced or await order.sender_may_write():
            order.take_up(ignore_topic(id))
        require_among(id, silenced, "is ignored")
    for id in everywhere.intersection(ids):
        await context.ignores.remove(id)
    for id in quiet.intersection(ids):
        await context.feedback.pardon(id)
    order.decide(ignores=tuple(each for each in work.decisions.ignores if each.id not in ids))
    return f"No longer ignoring {listed(list(map(short_code, ids)))}."


async def ignored(order: Order) -> str:
    return ignores_table(order.work.decisions.ignores, await order.work.context.ignores.all())


async def _subject(order: Order, id: str) -> str:
    records = (*await order.work.context.patterns.all(), *shipped_patterns())
    if record := next((each for each in records if each.id == id), None):
        return change_label(record.before, record.after)
    change, finding = await order.look_up(id)
    if finding is None:
        return change_label(change.before, change.after)
    return " in ".join(filter(None, (finding.place.unit, finding.place.path)))


async def _out_of_reach(order: Order) -> list[Ignore]:
    """Without write access, an author can change only their own."""
    others = [each for each in order.work.decisions.ignores if each.by != order.request.sender]
    return others if others and not await order.sender_may_write() else []
