"""One command as someone gave it: who may, which ids it means, and how it is answered."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from bot.engine.model.results import Finding, PatternSummary, Review
from bot.github.check_run import mistake_text
from bot.github.commands import TRIGGER, Command
from bot.github.decisions import Receipt
from bot.github.markdown import paragraphs, short_code
from bot.github.posting import finding_id_in
from bot.outline import Line, ids_in
from bot.service.pull_work import PullWork
from bot.spelling import nearest
from rules_store.inbox import Request

_ID_LIKENESS = 70
_MOST_CHOICES = 10


class Declined(Exception):
    """The command changed nothing. The message is the answer, in Markdown."""


@dataclass(frozen=True)
class Order:
    work: PullWork
    request: Request
    command: Command

    @property
    def implied_id(self) -> str | None:
        """The finding in whose thread the command was given."""
        comments = self.work.overview.comments
        openers = (each for each in comments if each.id == self.request.thread_id)
        opener = next(openers, None) if self.request.thread_id else None
        return finding_id_in(opener.body) if opener else None

    @property
    def _names(self) -> tuple[str, ...]:
        return self.command.ids or ((self.implied_id,) if self.implied_id else ())

    async def ids(self) -> tuple[str, ...]:
        """Each is one that the pull request has."""
        ids = [id for name in self._names for id in await self._ids_for(name)]
        for id in ids:
            await self.look_up(id)
        return tuple(dict.fromkeys(ids))

    async def one_id(self) -> str:
        if not self._names:
            raise Declined(
                f"Which one? Use `{TRIGGER} {self.command.name} ID`, with an id from the review."
            )
        first, *others = await self._ids_for(self._names[0])
        if others:
            choices = " or ".join(map(short_code, (first, *others[:_MOST_CHOICES])))
            raise Declined(f"That line has more than one place. Name one: {choices}.")
        return first

    async def _ids_for(self, name: str) -> list[str]:
        if (line := Line.read(name)) is None:
            return [name]
        if entries := line.entries_in(await self.full_review()):
            return [each.id for each in entries]
        raise Declined(f"There is no finding or hint at {short_code(name)} in the latest commit.")

    async def sender_may_write(self) -> bool:
        return await self.work.github.may_write(self.request.sender)

    async def require_write(self, what: str = "") -> None:
        if not await self.sender_may_write():
            raise Declined(f"Sorry, `{what or self.command.name}` needs write access.")

    async def require_leave_to_silence(self) -> None:
        """An author must not be able to pass a failing check alone."""
        may_fail = self.work.settings.fail_check or self.work.settings_mistake
        if may_fail and not await self.sender_may_write():
            raise Declined(
                f"Sorry, `{self.command.name}` needs write access where findings fail the check."
            )

    def require_open(self) -> None:
        pull = self.work.pull
        if pull.merge_commit:
            raise Declined(
                f"This pull request is merged. `{TRIGGER} follow-up` fixes what is left."
            )
        if not pull.is_open:
            raise Declined("This pull request is closed.")

    async def full_review(self) -> Review:
        """With what is silenced too, so that every id can be looked up."""
        if not self.work.pull.merge_commit:
            self.require_open()
        require_settings(self.work)
        settings = self.work.settings
        return await self.work.review(replace(settings.options, ignored=settings.disabled_kinds))

    async def look_up(self, id: str) -> tuple[PatternSummary, Finding | None]:
        review = await self.full_review()
        require_among(id, ids_in(review), "this pull request has")
        finding = next((each for each in (*review.findings, *review.hints) if each.id == id), None)
        pattern_id = finding.pattern_id if finding else id
        return next(each for each in review.patterns if each.id == pattern_id), finding

    def decide(self, **changes: Any) -> None:
        decisions = replace(self.work.decisions, **changes)
        if not decisions.fit_in_a_marker:
            raise Declined("That is more than I can keep for one pull request. Use patterns' ids.")
        self.work.decisions = decisions

    def take_up(self, topic: str) -> None:
        """Events can arrive out of order, and a late one must not undo what was asked after it."""
        if self.work.receipts.was_decided_after(topic, _moment_of(self.request)):
            raise Declined(f"I skipped this `{self.command.name}`: a later command overrides it.")
        self.work.topics.add(topic)


def require_among(id: str, ids: Collection[str], which: str) -> None:
    if id not in ids:
        meant = nearest(id, ids, _ID_LIKENESS)
        hint = f" Did you mean {short_code(meant)}?" if meant else ""
        raise Declined(f"{short_code(id)} is not an id that {which}.{hint}")


def require_settings(work: PullWork) -> None:
    if work.settings_mistake:
        raise Declined(mistake_text(work.settings_mistake))


async def answer(work: PullWork, cause: Request | str, text: str) -> None:
    """`cause` is the request, or a name for an answer that nobody asked for just now."""
    request = Request(cause, "", "conversation", "") if isinstance(cause, str) else cause
    serial, topics = work.receipts.latest.serial + 1, tuple(sorted(work.topics))
    receipt = Receipt(request.id, serial, work.decisions, _moment_of(request), topics)
    await work.conversation.say(paragraphs(text, receipt.marker()), request.thread_id)


def _moment_of(request: Request) -> tuple[str, int]:
    """Times are in whole seconds, so the id settles a tie."""
    return request.asked_at, request.comment_id
