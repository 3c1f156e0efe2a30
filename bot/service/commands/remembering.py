"""`remember` and `forget`: the repository's known patterns."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime

from bot.engine.results import Change
from bot.github.reports import change_label
from bot.github.review_text import short_code
from bot.service.commands.order import Declined, Order, require_among
from rules_store.record import Instance, PatternRecord

_ORIGIN = "a known change in this repository"


async def remember(order: Order) -> str:
    context = order.work.context
    await order.require_write()
    change, _ = await order.look_up(order.one_id)
    if change.record is None:
        raise Declined("That change holds only in this pull request's context, so I can't keep it.")
    order.take_up(f"remember {change.record.id}")
    stored = await context.patterns.get(change.record.id)
    record, made_here = stored or change.record, _instances(order, change)
    # Remembering again after a push must not count the same edits twice.
    units = set(map(_unit, made_here))
    earlier = [each for each in (stored.instances if stored else ()) if _unit(each) not in units]
    await context.patterns.save(
        replace(
            record,
            origin=record.origin or _ORIGIN,
            is_remembered=True,
            instances=(*earlier, *made_here),
        )
    )
    await context.feedback.pardon(record.id)
    return f"Remembered {_label(record)} as {short_code(record.id)}."


async def forget(order: Order) -> str:
    patterns = order.work.context.patterns
    await order.require_write()
    known = {record.id: record for record in await patterns.all()}
    id = order.one_id
    if id == order.implied_id:
        id = (await order.look_up(id))[0].id
    order.take_up(f"remember {id}")
    require_among(id, known, "this repository remembers")
    await patterns.remove(id)
    return f"Forgot {_label(known[id])}."


def _unit(instance: Instance) -> tuple[str, str, str]:
    return instance.file, instance.class_name, instance.method


def _instances(order: Order, change: Change) -> list[Instance]:
    pull, repository = order.work.pull, order.work.github.repository
    return [
        Instance(
            project=f"{repository.owner}/{repository.name}",
            commit=pull.head,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            author=pull.author,
            file=place.path,
            class_name=place.class_name,
            method=place.function,
            line=place.start_line,
        )
        for place in change.examples
    ]


def _label(record: PatternRecord) -> str:
    return short_code(change_label(record.before, record.after))
