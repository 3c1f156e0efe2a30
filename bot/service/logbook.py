"""Keeps a pull request's record in step with what a job writes on GitHub.

Each write is noted as unsure before it is sent. If the job ends before its effect is noted too, the
next one waits until GitHub would show that write, and then reads its marker.
"""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bot.github.actions import Action, CreateCheckRun
from bot.github.decisions import Receipt, receipts_in
from bot.github.facts import PostedCheck, pull_number_in
from bot.github.markdown import paragraphs
from bot.github.overview import Overview
from bot.github.pull_record import PullRecord
from bot.service.job import JobContext
from bot.service.lag import require_lag_over
from rules_store.catch_up import CatchUpStore, Mark
from rules_store.pulls import PullEntry
from rules_store.storage import StorageError
from rules_store.turns import TurnLost


@dataclass
class Logbook:
    record: PullRecord
    mark: Mark
    _context: JobContext
    _number: int
    _entry: PullEntry
    _receipts: dict[str, Receipt] = field(default_factory=dict)  # those that GitHub shows

    async def read_overview(self) -> Overview:
        """With the reviews that the App knows it has posted, whatever GitHub's list says."""
        overview = await self._context.github.overview(self._number)
        receipts = receipts_in(overview.comments)
        self._receipts = {each.cause: each for each in receipts}
        await self._save(self.record.recovered(receipts, overview.reviews, self.mark.store_id))
        return replace(overview, reviews=self.record.reviews_given(overview.reviews))

    def has_answered(self, cause: str) -> bool:
        return cause in self.record.answered or cause in self._receipts

    def unrecorded_answer(self, cause: str) -> Receipt | None:
        """One that only GitHub has."""
        return None if cause in self.record.answered else self._receipts.get(cause)

    async def checks_on(self, commit: str) -> list[PostedCheck]:
        """This pull request's, oldest first."""
        runs = {*await self._context.github.check_runs(commit), *self.record.checks}
        own = (each for each in runs if pull_number_in(each.external_id) == self._number)
        return sorted(each for each in own if each.head == commit)

    async def post(self, action: Action) -> None:
        posted = await self._context.github.perform(self._number, action)
        if isinstance(posted, PostedCheck):
            await self._confirm(self.record.with_check(posted))
        else:
            await self._confirm(self.record.with_review(posted))

    async def post_unless_latest(self, check_run: CreateCheckRun) -> None:
        latest = (await self.checks_on(check_run.head_sha))[-1:]
        if [each.external_id for each in latest] != [check_run.external_id]:
            await self.post(check_run)

    async def say(self, text: str, receipt: Receipt, thread_id: int) -> None:
        conversation = self._context.github.conversation(self._number)
        await conversation.say(paragraphs(text, receipt.marker()), thread_id)
        await self.note_answer(receipt)

    async def note_answer(self, receipt: Receipt) -> None:
        await self._confirm(self.record.with_answer(receipt))

    async def note(self, **changes: Any) -> None:
        await self._save(replace(self.record, **changes))

    async def _confirm(self, record: PullRecord) -> None:
        await self._save(replace(record, unsure_since=0.0))

    async def _save(self, record: PullRecord) -> None:
        if record != self.record:
            await self._entry.write(asdict(record))
            self.record = record


@asynccontextmanager
async def logbook_of(context: JobContext, number: int, part: str = "") -> AsyncIterator[Logbook]:
    """A job in another lane than the pull request's main one names a `part` of its own."""
    entry = PullEntry(context.storage, context.repository_key, f"{number}/{part}".rstrip("/"))
    data, mark = await entry.read(), await CatchUpStore(context.storage).mark()
    record = PullRecord.from_data(data) if data else PullRecord()
    require_lag_over(max(record.unsure_since, mark.lost_at))
    if record.unsure_since:  # so the markers may be newer, as after a loss
        record = replace(record, unsure_since=0.0, store_id="")
    book = Logbook(record, mark, context, number, entry)

    async def doubt() -> None:
        await book.note(unsure_since=time.time())

    try:
        with context.github.before_each_write(doubt):
            yield book
    except Exception:
        if book.record.unsure_since:  # the lag counts from the write's end
            with suppress(StorageError, TurnLost):
                await doubt()
        raise
    await book.note(unsure_since=0.0)
