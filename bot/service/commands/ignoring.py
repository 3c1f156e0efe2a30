"""`ignore`, `unignore` and `ignored`."""

from __future__ import annotations

from datetime import UTC, datetime

from bot.github.commands import as_keyword
from bot.github.markdown import short_code
from bot.github.reports import ignores_table
from bot.outline import change_label, ids_in
from bot.service.commands.order import Order, require_among
from bot.words import clipped
from rules_store.catalog import shipped_patterns
from rules_store.ignores import Ignore

_MOST_REASON_CHARACTERS = 200


async def ignore(order: Order) -> str:
    work = order.work
    await order.require_leave_to_silence()
    records = {each.id: each for each in (*shipped_patterns(), *await work.context.patterns.all())}
    id, words = await order.one_id(), order.command.words[1:]
    # In a thread, a first word that is no id starts the scope or the reason.
    if order.implied_id and id not in (*records, *ids_in(await order.full_review())):
        id, words = order.implied_id, order.command.words
    scope = as_keyword(words[0]) if words and as_keyword(words[0]) in ("here", "repo") else ""
    if scope == "repo":
        await order.require_write("ignore … repo")
    if record := records.get(id):
        subject = change_label(record.before, record.after)
    else:
        subject = await _subject(order, id)
    order.take_up(f"ignore {id}")
    reason = clipped(" ".join(words[1:] if scope else words), _MOST_REASON_CHARACTERS)
    today = datetime.now(UTC).date().isoformat()
    entry = Ignore(id, subject, order.request.sender, today, reason, work.pull.number)
    if scope == "repo":
        await work.context.ignores.save(entry)
    else:
        order.decide(ignores=(*_others_here(order, id), entry))
    where = "repository" if scope == "repo" else "pull request"
    return f"Ignoring {short_code(subject)} in this {where}."


async def unignore(order: Order) -> str:
    context, id = order.work.context, await order.one_id()
    everywhere = {each.id for each in await context.ignores.all()}
    quiet = await context.feedback.quiet_patterns()
    here = {each.id for each in order.work.decisions.ignores}
    if id in everywhere | quiet:
        await order.require_write()
    order.take_up(f"ignore {id}")
    require_among(id, here | everywhere | quiet, "is ignored")
    if id in everywhere:
        await context.ignores.remove(id)
    if id in quiet:
        await context.feedback.pardon(id)
    order.decide(ignores=_others_here(order, id))
    return f"No longer ignoring {short_code(id)}."


async def ignored(order: Order) -> str:
    return ignores_table(order.work.decisions.ignores, await order.work.context.ignores.all())


async def _subject(order: Order, id: str) -> str:
    change, finding = await order.look_up(id)
    if finding is None:
        return change_label(change.before, change.after)
    return " in ".join(filter(None, (finding.place.unit, finding.place.path)))


def _others_here(order: Order, id: str) -> tuple[Ignore, ...]:
    return tuple(each for each in order.work.decisions.ignores if each.id != id)
