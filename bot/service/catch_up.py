"""Recovers events from GitHub's log of deliveries, since GitHub never sends one again itself.

Those that failed are fetched at start-up and at intervals. Into a new or emptied store, every
event in the log is, and into one that may have gone back in time, all since it last looked. A job
that has already run changes nothing.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

import structlog
from pydantic import ValidationError

from bot.github.api import rate_limit_wait
from bot.github.app import GitHubApp, LoggedDelivery
from bot.service import metrics
from bot.service.events import deliveries_for, may_call_for_a_job
from rules_store.catch_up import CatchUpStore
from rules_store.inbox import Delivery
from rules_store.storage import Storage
from rules_store.turns import Turn, turns_in_force

INTERVAL_SECONDS = 300.0
LOOK_SECONDS = 10.0  # how soon an emptied store is noticed
_OVERLAP_SECONDS = 600.0  # a delivery can enter the log later than newer ones
_TURN = "catch-up"

log = structlog.get_logger()


class CatchUp:
    def __init__(
        self, app: GitHubApp, storage: Storage, submit: Callable[[Delivery], Awaitable[None]]
    ) -> None:
        self._app = app
        self._storage = storage
        self._store = CatchUpStore(storage)
        self._submit = submit

    async def run_forever(self) -> None:
        started_at = time.time()
        while True:
            wait = LOOK_SECONDS
            try:
                await self._run_if_older_than(max(started_at, time.time() - INTERVAL_SECONDS))
            except Exception as error:
                log.exception("not caught up")
                wait = max(wait, rate_limit_wait(error, time.time()))
            await asyncio.sleep(wait)

    async def _run_if_older_than(self, moment: float) -> None:
        mark = await self._store.mark()
        if mark.checked_at >= moment or _TURN in await turns_in_force(self._storage):
            return
        turn = Turn(self._storage, _TURN)
        if await turn.take():
            async with turn.kept():
                await self._catch_up()

    async def _catch_up(self) -> None:
        mark, now = await self._store.mark(), time.time()
        since = mark.newest_delivery_at - _OVERLAP_SECONDS
        logged = await self._app.deliveries_since(since)
        settled = await self._store.recovered_since(since, mark)
        accepted = {each.guid for each in logged if each.was_accepted}
        if mark.checked_at:
            settled |= accepted
        wanted = _to_recover(logged, settled)
        for each in wanted:
            await self._recover(each, each.guid in accepted)
            await self._store.note_recovered(each.guid, each.at, mark)
        newest = max([mark.newest_delivery_at, *(each.at for each in logged)])
        has_a_past = mark.newest_delivery_at or accepted
        lost_at = mark.lost_at if has_a_past else 0.0
        await self._store.advance(
            mark, replace(mark, checked_at=now, newest_delivery_at=newest, lost_at=lost_at)
        )
        log.info("caught up", recovered=len(wanted), store_was_empty=not mark.checked_at)

    async def _recover(self, logged: LoggedDelivery, was_accepted: bool) -> None:
        try:
            event = await self._app.event_of(logged)
            if event and (deliveries := deliveries_for(event, time.time())):
                replayed = (_as_replayed(each, logged.at, was_accepted) for each in deliveries)
                await asyncio.gather(*map(self._submit, replayed))
                metrics.RECOVERED.inc()
        except ValidationError:
            log.warning("a logged delivery is malformed", delivery=logged.guid)


def _as_replayed(delivery: Delivery, sent_at: float, was_accepted: bool) -> Delivery:
    """A comment may have been withdrawn by now, even if it never arrived. A click cannot."""
    is_comment = bool(delivery.request and delivery.request.comment_id)
    return replace(delivery, announced_at=sent_at, is_replayed=was_accepted or is_comment)


def _to_recover(logged: Iterable[LoggedDelivery], settled: set[str]) -> list[LoggedDelivery]:
    """Oldest first, and each event once however often it was sent."""
    by_guid = {
        each.guid: each
        for each in sorted(logged, key=lambda each: (each.at, each.id))
        if each.guid not in settled and may_call_for_a_job(each.event, each.action)
    }
    return list(by_guid.values())
