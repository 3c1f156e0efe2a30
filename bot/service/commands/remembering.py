"""`remember` and `forget`: the repository's known patterns."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from bot.engine.model.results import PatternSummary
from bot.github.markdown import paragraphs, short_code
from bot.knowledge.pattern_files import FOLDER
from bot.outline import change_label
from bot.service.commands.order import Declined, Order, outcome_of, require_among
from bot.service.merges import check_others_for
from rules_store.merging import canonical_id
from rules_store.patterns import StoredPatterns
from rules_store.record import Instance, PatternRecord

_ORIGIN = "a known change in this repository"


async def remember(order: Order) -> str:
    await order.require_write()
    found = [await order.look_up(id) for id in (await order.targets()).ids]
    changes = {change.id: change for change, _ in found}.values()
    return paragraphs(*[await outcome_of(_remember(order, each)) for each in changes])


async def _remember(order: Order, change: PatternSummary) -> str:
    context = order.work.context
    if change.record is None:
        raise Declined("That change holds only in this pull request's context, so I can't keep it.")
    order.take_up(f"remember {change.record.id}")
    stored = await asyncio.to_thread(_same_as, change.record, await context.patterns.stored())
    if stored and stored.is_retired:
        raise Declined(f"Later commits undid that change. To insist, write it in `{FOLDER}/`.")
    # A merge counts its own edits, and remembering again after a push must not count them twice.
    counted = {each.unit for each in stored.instances} if stored else set()
    made_here = [] if stored and stored.landings else _instances(order, change)
    wish = replace(
        change.record,
        origin=_ORIGIN,
        is_remembered=True,
        instances=tuple(each for each in made_here if each.unit not in counted),
        landings=(),
        reversals=(),
    )
    learnt = await context.patterns.learn([wish])
    [record] = (learnt.new | learnt.extended | learnt.unchanged).values()
    order.work.forget_what_was_known()
    await context.feedback.pardon(record.id)
    if order.work.pull.merge_commit:  # until then, the base has the old form
        await check_others_for(order.work, [record])
    return f"Remembered {_label(record)} as {short_code(record.id)}."


async def forget(order: Order) -> str:
    await order.require_write()
    ids = (await order.targets()).ids
    return paragraphs(*[await outcome_of(_forget(order, id)) for id in ids])


async def _forget(order: Order, id: str) -> str:
    patterns = order.work.context.patterns
    known = {record.id: record for record in await patterns.all() if not record.needs_context}
    if id == order.implied_id:
        id = (await order.look_up(id))[0].id
    order.take_up(f"remember {id}")
    require_among(id, known, "this repository remembers")
    await patterns.remove(id)
    order.work.forget_what_was_known()
    return f"Forgot {_label(known[id])}."


def _same_as(record: PatternRecord, stored: StoredPatterns) -> PatternRecord | None:
    change = canonical_id(record)
    return next((each for each in stored.records() if canonical_id(each) == change), None)


def _instances(order: Order, change: PatternSummary) -> list[Instance]:
    pull, repository = order.work.pull, order.work.github.repository
    return [
        Instance(
            project=repository.full_name,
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
