"""Reads a repository's history, which the shallow clones do not have."""

from __future__ import annotations

from collections.abc import AsyncIterator
from itertools import takewhile
from typing import Any, NamedTuple

from bot.git.authorship import MOST_COMMITS_READ, Authorship, Commit
from bot.github.api import DIFF_FAILURES, Api, raising_refusals
from bot.github.facts import PullCommits, PullRequest, Repository
from bot.knowledge.learning import Merge

MOST_COMMITS = 2000  # that one question pages through
_PAGE = 100


class _Branching(NamedTuple):
    base_tip: str
    merge_base: str
    commits: list[Commit]  # the head's own, oldest first


class Commits:
    def __init__(self, api: Api, repository: Repository) -> None:
        self._api = api
        self._root = repository.api_path
        self._html_url = repository.html_url

    async def of_pull(self, pull: PullRequest, base: str) -> PullCommits:
        """One call for each 100 commits."""
        tip, merge_base, commits = await self._branching(base, pull.head, MOST_COMMITS_READ)
        authorship = Authorship.of(commits[::-1], pull.title, pull.description)
        return PullCommits(self._html_url, pull.number, merge_base, pull.head, tip, authorship)

    async def latest(self, tip: str, most: int = MOST_COMMITS) -> list[Commit]:
        """Newest first."""
        return await _next_of(self._history(tip), most)

    async def gained_and_lost(self, old: str, new: str) -> tuple[list[str], list[str]] | None:
        """None if they are unrelated or too far apart for a diff, or the old one is gone."""
        try:
            with raising_refusals():
                first = await self._compare(old, new)
                if first["ahead_by"] + first["behind_by"] > MOST_COMMITS:
                    return None
                gained = await self._between(old, new, first)
                lost = await self._between(new, old) if first["behind_by"] else []
        except DIFF_FAILURES:
            return None
        return [each.id for each in gained], [each.id for each in lost]

    async def merge_of(self, pull: PullCommits, merge_commit: str) -> Merge:
        """GitHub does not say how it was merged. A rebase shows in the messages that it keeps."""
        own = (await self._branching(pull.merge_base, pull.head)).commits
        last, *earlier = await self.latest(merge_commit, min(len(own), _PAGE) or 1)
        if len(last.parents) > 1:
            others = [each.id for each in own if each.id != last.id]
            return Merge(pull.pull_number, last.id, last.parents[0], tuple(others))
        messages = {each.message for each in own}
        rebased = list(takewhile(lambda each: each.message in messages, [last, *earlier]))
        before = (rebased or [last])[-1].parents[0]
        return Merge(pull.pull_number, last.id, before, tuple(each.id for each in rebased[1:]))

    async def _branching(self, base: str, head: str, most: int = MOST_COMMITS) -> _Branching:
        try:
            with raising_refusals():
                found = await self._compare(base, head)
                commits = await self._between(base, head, found, most)
        except DIFF_FAILURES:
            if walked := await self._branching_without_a_diff(base, head):
                return walked._replace(commits=walked.commits[:most])
            raise
        return _Branching(found["base_commit"]["sha"], found["merge_base_commit"]["sha"], commits)

    async def _branching_without_a_diff(self, base: str, head: str) -> _Branching | None:
        """Reads both histories until they meet. None if they do not within the limit."""
        bases, heads = self._history(base), self._history(head)
        of_base: dict[str, Commit] = {}
        of_head: dict[str, Commit] = {}
        for _ in range(0, MOST_COMMITS, _PAGE):
            of_base |= {each.id: each for each in await _next_of(bases, _PAGE)}
            of_head |= {each.id: each for each in await _next_of(heads, _PAGE)}
            reached, waiting = set(), [head]
            while waiting:
                if (id := waiting.pop()) not in reached:
                    reached.add(id)
                    waiting += of_head[id].parents if id in of_head and id not in of_base else ()
            shared = [id for id in of_base if id in reached]
            if shared and all(id in of_base or id in of_head for id in reached):
                own = [of_head[id] for id in of_head if id in reached and id not in of_base]
                return _Branching(next(iter(of_base)), shared[0], own[::-1])
        return None

    def _history(self, tip: str) -> AsyncIterator[Any]:
        return self._api.getiter(f"{self._root}/commits?per_page={_PAGE}{{&sha}}", {"sha": tip})

    async def _between(
        self, base: str, head: str, first_page: Any = None, most: int = MOST_COMMITS
    ) -> list[Commit]:
        """Oldest first."""
        found = first_page or await self._compare(base, head)
        listed = list(found["commits"])
        for page, _ in enumerate(range(_PAGE, min(found["ahead_by"], most), _PAGE), 2):
            listed += (await self._compare(base, head, page))["commits"]
        return list(map(_commit, listed))

    async def _compare(self, base: str, head: str, page: int = 1) -> Any:
        url = f"{self._root}/compare/{{base}}...{{head}}?per_page={_PAGE}&page={page}"
        return await self._api.getitem(url, {"base": base, "head": head})


async def _next_of(listed: AsyncIterator[Any], most: int) -> list[Commit]:
    commits: list[Commit] = []
    while len(commits) < most and (each := await anext(listed, None)):
        commits.append(_commit(each))
    return commits


def _commit(found: Any) -> Commit:
    parents = tuple(each["sha"] for each in found["parents"])
    return Commit(found["sha"], found["commit"]["message"], parents)
