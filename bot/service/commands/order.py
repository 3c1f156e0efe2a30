"""One command as someone gave it: who may, which ids it means, and how it is answered."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.engine.model.results import Finding, PatternSummary, Review
from bot.github.commands import CONJUNCTIONS, TRIGGER, Command, ids_in_word
from bot.github.decisions import Receipt
from bot.github.facts import PullRequest
from bot.github.markdown import short_code
from bot.github.memory_text import mistake_text
from bot.github.posting import finding_id_in
from bot.outline import Line, ids_in
from bot.service.pull_work import PullWork
from bot.spelling import nearest
from rules_store.catalog import shipped_patterns
from rules_store.inbox import Request

_ID_LIKENESS = 70
_SAME_ID_LIKENESS = 80  # one wrong letter in seven
_ID_SHAPE = re.compile(r"[fp](?=.*[2-7].)[a-z2-7]{6}")  # with a digit inside, so that it is no word
_MOST_CHOICES = 10
_SCOPES = ("here", "repo")
_TAKE_TARGETS = ("ignore", "unignore", "explain", "remember", "forget")


class Declined(Exception):
    """The command changed nothing. The message is the answer, in Markdown."""


class NotUnderstood(Declined):
    """Then none of the comment's commands runs."""


@dataclass(frozen=True)
class Targets:
    ids: tuple[str, ...]
    scope: str
    reason: str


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

    async def ids(self) -> tuple[str, ...]:
        """For a command whose every word is one. Each is an id that the pull request has."""
        names = self.command.ids or filter(None, [self.implied_id])
        ids = [id for name in names for id in await self._ids_for(name)]
        for id in ids:
            await self.look_up(id)
        return tuple(dict.fromkeys(ids))

    async def targets(self) -> Targets:
        """For a command whose ids, one at least, may be followed by other words."""
        names: list[str] = []
        scope, words, taken = "", self.command.words, 0
        for at, pieces in enumerate(map(ids_in_word, words)):
            if not pieces or pieces[0] in CONJUNCTIONS:
                continue
            is_first = not (names or self.implied_id)
            if len(pieces) == 1 and pieces[0] in _SCOPES and not scope:
                scope = pieces[0]
            elif is_first or any([await self._is_meant_as_an_id(each) for each in pieces]):
                names += pieces
            else:
                break
            taken = at + 1
        if not (names := names or list(filter(None, [self.implied_id]))):
            raise NotUnderstood(
                f"Which one? Use `{TRIGGER} {self.command.name} ID`, with an id from the review."
            )
        ids = dict.fromkeys([await self._one_id_for(name) for name in names])
        return Targets(tuple(ids), scope, " ".join(words[taken:]))

    async def require_understood(self) -> None:
        """Raises NotUnderstood, and changes nothing. Any other obstacle shows when it runs."""
        try:
            if self.command.name in ("fix", "follow-up"):
                await self.ids()
            elif self.command.name in _TAKE_TARGETS:
                for id in (await self.targets()).ids:
                    require_among(id, await self._known_ids(), "this pull request has")
        except NotUnderstood:
            raise
        except Declined:
            pass

    async def _is_meant_as_an_id(self, word: str) -> bool:
        """A mistyped one must not pass for the start of a reason."""
        if Line.read(word) or _ID_SHAPE.fullmatch(word):
            return True
        return nearest(word, await self._known_ids(), _SAME_ID_LIKENESS) is not None

    async def _known_ids(self) -> set[str]:
        records = (*shipped_patterns(), *await self.work.context.patterns.all())
        known = {*(each.id for each in records), *await self.work.silenced()}
        with suppress(Declined):
            known.update(ids_in(await self.full_review()))
        return known

    async def _one_id_for(self, name: str) -> str:
        first, *others = await self._ids_for(name)
        if others:
            choices = " or ".join(map(short_code, (first, *others[:_MOST_CHOICES])))
            raise NotUnderstood(f"That line has more than one place. Name one: {choices}.")
        return first

    async def _ids_for(self, name: str) -> list[str]:
        if (line := Line.read(name)) is None:
            return [name]
        if entries := line.entries_in(await self.full_review()):
            return [each.id for each in entries]
        raise NotUnderstood(
            f"There is no finding or hint at {short_code(name)} in the latest commit."
        )

    async def sender_may_write(self) -> bool:
        return await self.work.github.may_write(self.request.sender)

    async def require_write(self, what: str = "") -> None:
        if not await self.sender_may_write():
            raise Declined(f"Sorry, `{what or self.command.name}` needs write access.")

    async def require_leave_to_silence(self) -> None:
        """An author must not be able to pass a failing check alone."""
        may_fail = self.work.settings.fail_check or self.work.in_force.mistake
        if may_fail and not await self.sender_may_write():
            raise Declined(
                f"Sorry, `{self.command.name}` needs write access where findings fail the check."
            )

    def require_open(self) -> None:
        require_open(self.work.pull)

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
        if self.work.redoing and topic not in self.work.redoing.topics:
            raise Declined("It had no effect the first time.")
        if self.work.logbook.record.was_decided_after(topic, _moment_of(self.request)):
            raise Declined(f"I skipped this `{self.command.name}`: a later command overrides it.")
        self.work.topics.add(topic)


async def outcome_of(attempt: Awaitable[str]) -> str:
    try:
        return await attempt
    except Declined as declined:
        return str(declined)


def require_open(pull: PullRequest) -> None:
    if pull.merge_commit:
        raise Declined(f"This pull request is merged. `{TRIGGER} follow-up` fixes what is left.")
    if not pull.is_open:
        raise Declined("This pull request is closed.")


def require_among(id: str, ids: Collection[str], which: str) -> None:
    if id not in ids:
        meant = nearest(id, ids, _ID_LIKENESS)
        hint = f" Did you mean {short_code(meant)}?" if meant else ""
        raise NotUnderstood(f"{short_code(id)} is not an id that {which}.{hint}")


def require_settings(work: PullWork) -> None:
    if not work.in_force.is_known:
        raise Declined(mistake_text(work.in_force.mistake))


async def answer(work: PullWork, cause: Request | str, text: str) -> None:
    """`cause` is the request, or a name for an answer that nobody asked for just now."""
    request = Request(cause, "", "conversation", "") if isinstance(cause, str) else cause
    serial, topics = work.logbook.record.serial + 1, tuple(sorted(work.topics))
    receipt = Receipt(request.id, serial, work.decisions, _moment_of(request), topics)
    await work.logbook.say(text, receipt, request.thread_id)


def _moment_of(request: Request) -> tuple[str, int]:
    """Times are in whole seconds, so the id settles a tie."""
    return request.asked_at, request.comment_id
