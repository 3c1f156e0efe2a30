"""One job's view of a pull request: its settings, what was decided on it, and its code."""

from __future__ import annotations

import hashlib
import time
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from bot.config.model import RepositorySettings
from bot.engine.model.results import Options, Review
from bot.github.change_text import AT_A_GLANCE, ListLength
from bot.github.check_run import Gate
from bot.github.client import RepositoryClient
from bot.github.conversation import Conversation
from bot.github.decisions import Decisions, Receipt
from bot.github.facts import Posted, PullCommits, PullRequest
from bot.github.memory_text import Asides
from bot.github.overview import Overview
from bot.github.posting import Policy, reported_places
from bot.knowledge.deferral import Trimmed, without_deferred
from bot.knowledge.path_lists import includes_nothing
from bot.service.ancestry import lineage_of
from bot.service.job import JobContext
from bot.service.logbook import Logbook, logbook_of
from bot.service.recalling import Knowledge, pattern_mistakes, review_with
from bot.service.settings_in_force import InForce, settings_in_force
from bot.service.surveying import idle_paths
from bot.service.workspace import Clone
from rules_store.ancestry import Lineage
from rules_store.patterns import StoredPatterns


@dataclass
class PullWork:
    context: JobContext
    pull: PullRequest
    in_force: InForce
    overview: Overview
    logbook: Logbook
    decisions: Decisions  # commands replace it, and their answer stores it
    _cleanup: AsyncExitStack
    topics: set[str] = field(default_factory=set)  # what this job's commands switch on or off
    redoing: Receipt | None = None  # the answer to commands whose effect the store has lost
    _commits: dict[PullRequest, PullCommits] = field(default_factory=dict)
    _clone: Clone | None = None
    _stored: StoredPatterns | None = None
    _lineages: dict[str, Lineage] = field(default_factory=dict)
    _reviews: dict[tuple[PullCommits, Options], Review] = field(default_factory=dict)

    @property
    def github(self) -> RepositoryClient:
        return self.context.github

    @property
    def settings(self) -> RepositorySettings:
        return self.in_force.settings

    @property
    def gate(self) -> Gate:
        return Gate(self.settings.fail_check, self.decisions.waived_by(self.pull.head))

    @property
    def conversation(self) -> Conversation:
        return self.github.conversation(self.pull.number)

    @property
    def reason_to_skip(self) -> str | None:
        """Why a push gets no review."""
        pull, settings = self.pull, self.settings
        if self.decisions.is_paused:
            return "paused"
        if self.decisions.was_review_asked:
            return None
        is_own = pull.author == self.github.app.login
        reasons = {
            "a draft": pull.is_draft and not settings.review_drafts,
            "opened by a bot": is_own or (pull.author_is_bot and not settings.review_bots),
            "from a long-lived branch": self.is_long_lived and not settings.review_branch_merges,
            "reviews are on demand": settings.on_demand,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    @property
    def is_long_lived(self) -> bool:
        branch = self.pull.head_branch
        return not self.pull.is_from_fork and (
            branch == self.github.repository.default_branch
            or any(fnmatchcase(branch, name) for name in self.settings.long_lived_branches)
        )

    async def silenced(self) -> frozenset[str]:
        ignores = (*self.decisions.ignores, *await self.context.ignores.all())
        quiet = await self.context.feedback.quiet_patterns()
        return frozenset((*(each.id for each in ignores), *quiet, *self.settings.disable))

    async def options(self, only: Collection[str] = (), without: Collection[str] = ()) -> Options:
        """What is asked for by its id is not silenced."""
        ignored = (await self.silenced()).difference(only).union(without)
        return replace(self.settings.options, ignored=ignored, only=frozenset(only))

    async def policy(self, trimmed: Trimmed) -> Policy:
        settings, silenced = self.settings, await self.silenced()
        most, turned_off = settings.max_places, await self._turned_off(trimmed.review)
        return Policy(
            check_only=settings.check_only,
            gate=self.gate,
            posts_hints=settings.post_hints,
            length=ListLength(most, most) if most else AT_A_GLANCE,
            hides=lambda place: (
                bool(silenced & {place.finding_id, place.pattern_id})
                or not settings.covers(place.path)
                or place.finding_id in trimmed.finding_ids
                or place.finding_id in turned_off
            ),
            asides=await self._asides(trimmed),
        )

    async def _asides(self, trimmed: Trimmed) -> Asides:
        include, exclude, written_at = (
            self.settings.include,
            self.settings.exclude,
            self._written_at,
        )
        mistakes, idle = [], []
        if written_at:
            mistakes = await (await self.clone(written_at)).run(pattern_mistakes, written_at)
        if include or exclude or written_at:
            ends = self.pull.head, (await self.commits()).merge_base
            clone = await self.clone(*ends)
            idle = await clone.run(idle_paths, ends, (*include, *exclude), written_at)
        is_void = includes_nothing(include, idle)
        return Asides(trimmed.counts, mistakes, self.in_force.mistake, idle, is_void)

    async def _turned_off(self, review: Review) -> set[str]:
        """The places of disabled kinds, if one that was posted may be among them.

        A ledger does not say of which kind a place is.
        """
        kinds, found = self.settings.disabled_kinds, {each.id for each in review.findings}
        posted = reported_places(Posted(self.overview.reviews)) if kinds else []
        if all(place.finding_id in found for place in posted):
            return set()
        options = await self.options()
        everything = await self.review(replace(options, ignored=options.ignored - kinds))
        return {each.id for each in (*everything.findings, *everything.hints)} - found

    async def commits(self) -> PullCommits:
        if self.pull not in self._commits:
            self._commits[self.pull] = await self.github.commits_of(self.pull)
        return self._commits[self.pull]

    async def inputs_digest(self) -> str:
        """Changes when the same commits could get another review."""
        known = (await self._stored_patterns()).digest(), self.overview.pattern_folder
        left_out = sorted(await self.silenced()), sorted(await self._deferred())
        intent = self.pull.title, self.pull.description
        rules = self.settings.model_dump_json(), self.in_force.mistake, self.gate.waived_by
        inputs = rules, known, left_out, intent
        return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]

    async def posted(self) -> Posted:
        checks = await self.logbook.checks_on(self.pull.head)
        return Posted(self.overview.reviews, tuple(each.external_id for each in checks))

    async def clone(self, *commits: str) -> Clone:
        """Holds those commits, and is this job's alone until it ends."""
        repository = self.github.repository
        if self._clone is None:
            in_use = self.context.workspace.clone_of(self.context.holding)
            self._clone = await self._cleanup.enter_async_context(in_use)
        # A fork's commits are in the base repository too.
        await self._clone.fetch(repository.clone_url, self.github.token, commits)
        return self._clone

    async def knowledge(self, branch: str, tip: str, *, is_past: bool = False) -> Knowledge:
        stored = await self._stored_patterns()
        if stored.texts and tip not in self._lineages:
            self._lineages[tip] = await lineage_of(self.context, branch, tip, is_past=is_past)
        return Knowledge(stored, self._lineages.get(tip, Lineage(tip)), self._written_at)

    def forget_what_was_known(self) -> None:
        """After a change to the stored patterns, for the commands that follow it."""
        self._stored = None
        self._reviews.clear()

    async def review(self, options: Options) -> Review:
        """With the places that earlier merges left."""
        commits = await self.commits()
        if (commits, options) not in self._reviews:
            is_merged = self.pull.merge_commit is not None
            known = await self.knowledge(self.pull.base_branch, commits.base_tip, is_past=is_merged)
            ends, authorship = (commits.merge_base, commits.head), commits.authorship
            clone = await self.clone(*ends, *known.commits, *authorship.commits)
            review = await clone.run(review_with, *ends, known, options, authorship)
            self._reviews[commits, options] = review
        return self._reviews[commits, options]

    async def review_of_what_is_new(self, without: Collection[str] = ()) -> Trimmed:
        options = await self.options(without=without)
        trimmed = without_deferred(await self.review(options), await self._deferred())
        if trimmed.finding_ids and trimmed.review.fixed_files:  # they may hold deferred fixes
            again = await self.review(
                replace(options, ignored=options.ignored | trimmed.finding_ids)
            )
            first = trimmed.review
            again = replace(again, patterns=first.patterns, hints=first.hints)
            return replace(trimmed, review=again)
        return trimmed

    @property
    def _written_at(self) -> str | None:
        return self.overview.default_branch_tip if self.overview.pattern_folder else None

    async def _stored_patterns(self) -> StoredPatterns:
        self._stored = self._stored or await self.context.patterns.stored()
        return self._stored

    async def _deferred(self) -> set[str]:
        return await self.context.deferred.all(except_by=self.pull.number)


@asynccontextmanager
async def working_on(context: JobContext, pull: PullRequest) -> AsyncIterator[PullWork]:
    async with logbook_of(context, pull.number) as logbook, AsyncExitStack() as cleanup:
        overview = await logbook.read_overview()
        in_force = await settings_in_force(context, overview.settings_files)
        await logbook.note(
            closed_at=0.0 if pull.is_open else logbook.record.closed_at or time.time()
        )
        yield PullWork(
            context, pull, in_force, overview, logbook, logbook.record.decisions, cleanup
        )
