"""Reads a repository's history, which the shallow clones do not have."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from bot.git.authorship import MOST_COMMITS_READ, Authorship, Commit
from bot.github.api import Api, Refused, raising_refusals
from bot.github.facts import PullCommits, PullRequest, Repository
from bot.knowledge.learning import Merge

MOST_COMMITS = 2000  # that one question pages through
_PAGE = 100


class Commits:
    def __init__(self, api: Api, repository: Repository) -> None:
        self._api = api
        self._root = repository.api_path
        self._html_url = repository.html_url

    async def of_pull(self, pull: PullRequest, base: str) -> PullCommits:
        """One call for each 100 commits."""
        found = await self._compare(base, pull.head)
        commits = await self._between(base, pull.head, found, MOST_COMMITS_READ)
        authorship = Authorship.of(commits[::-1], pull.title, pull.description)
        merge_base, tip = found["merge_base_commit"]["sha"], found["base_commit"]["sha"]
        return PullCommits(self._html_url, pull.number, merge_base, pull.head, tip, authorship)

    async def latest(self, tip: str, most: int = MOST_COMMITS) -> list[Commit]:
        """Newest first."""
        commits: list[Commit] = []
        listed = self._api.getiter(f"{self._root}/commits?sha={tip}&per_page={_PAGE}")
        while len(commits) < most and (each := await anext(listed, None)):
            commits.append(_commit(each))
        return commits

    async def gained_and_lost(self, old: str, new: str) -> tuple[list[str], list[str]] | None:
        """None if they are too far apart, or unrelated, or the old one is gone."""
        try:
            with raising_refusals():
                first = await self._compare(old, new)
                if first["ahead_by"] + first["behind_by"] > MOST_COMMITS:
                    return None
                gained = await self._between(old, new, first)
                lost = await self._between(new, old) if first["behind_by"] else []
        except Refused:
            return None
        return [each.id for each in gained], [each.id for each in lost]

    async def merge_of(self, pull: PullCommits, merge_commit: str) -> Merge:
        """GitHub does not say how it was merged. A rebase shows in the messages that it keeps."""
        own = await self._between(pull.merge_base, pull.head)
        last, *earlier = await self.latest(merge_commit, min(len(own), _PAGE) or 1)
        if len(last.parents) > 1:
            others = [each.id for each in own if each.id != last.id]
            return Merge(pull.pull_number, last.id, last.parents[0], tuple(others))
        messages = {each.message for each in own}
        rebased = list(takewhile(lambda each: each.message in messages, [last, *earlier]))
        before = (rebased or [last])[-1].parents[0]
        return Merge(pull.pull_number, last.id, before, tuple(each.id for each in rebased[1:]))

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


def _commit(found: Any) -> Commit:
    parents = tuple(each["sha"] for each in found["parents"])
    return Commit(found["sha"], found["commit"]["message"], parents)
