"""A repository's history: its commits in order, and which of them a branch has."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import pygit2
from pygit2.enums import SortMode

from bot.git.repository import commit_named, find_commit

_PARENTS_LAST = SortMode.TOPOLOGICAL | SortMode.TIME
_PULL_NUMBER = re.compile(rb"\(#(\d{1,9})\)\s*$|^Merge pull request #(\d{1,9}) ")
_HOSTED = re.compile(r"^(?:\w+://[^/]+/|[^/:]+:)(?:[^/]+/)*?([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


class Ancestry:
    """Walks back from a commit only as far as the questions require, and only once."""

    def __init__(self, repository: pygit2.Repository, tip: pygit2.Commit) -> None:
        self._repository = repository
        self._pending = deque([tip])
        self._seen = {str(tip.id)}

    def includes(self, commit: str) -> bool:
        if commit not in self._seen and find_commit(self._repository, commit) is None:
            return False
        while commit not in self._seen and self._pending:
            for parent in self._pending.popleft().parents:
                if (id := str(parent.id)) not in self._seen:
                    self._seen.add(id)
                    self._pending.append(parent)
        return commit in self._seen


@dataclass(frozen=True)
class Step:
    """One commit to learn from, as plain values."""

    commit: str
    parent: str
    time: int  # of the commit, but later than that of every commit that it builds on
    pull_number: int = 0


def latest_commits(
    repository: pygit2.Repository, revisions: str, latest: int | None = None
) -> list[pygit2.Commit]:
    """Newest first, for `REV` or `REV..REV`."""
    start, is_range, end = revisions.rpartition("..")
    walker = repository.walk(commit_named(repository, end or "HEAD").id, _PARENTS_LAST)
    if is_range:
        walker.hide(commit_named(repository, start or "HEAD").id)
    return list(islice(walker, latest))


def steps_in(
    repository: pygit2.Repository, revisions: str, latest: int | None = None
) -> list[Step]:
    """Oldest first. A merge is left out: its commits are there."""
    steps, times = [], dict[pygit2.Oid, int]()
    for commit in reversed(latest_commits(repository, revisions, latest)):
        # Clocks are wrong now and then, and a rebase gives many commits the same second.
        parents = commit.parent_ids
        times[commit.id] = max([commit.commit_time, *(times.get(p, 0) + 1 for p in parents)])
        if len(parents) == 1:
            number = pull_number_of(commit)
            steps.append(Step(str(commit.id), str(parents[0]), times[commit.id], number))
    return steps


def pull_number_of(commit: pygit2.Commit) -> int:
    """As GitHub writes it in the subject of a squash or a merge; 0 if it is not there."""
    found = _PULL_NUMBER.search(commit.raw_message.partition(b"\n")[0])
    return int(found[1] or found[2]) if found else 0


def project_name(repository: pygit2.Repository) -> str:
    """`owner/name` from the address of `origin`, or else the folder's name."""
    urls = [remote.url or "" for remote in repository.remotes if remote.name == "origin"]
    if hosted := _HOSTED.search(urls[0] if urls else ""):
        return hosted[1]
    return Path(repository.workdir or repository.path).name.removesuffix(".git")


def author_of(commit: pygit2.Commit) -> tuple[str, str]:
    """The name and the time. Some people give their e-mail address as their name."""
    author = commit.author
    name = re.sub(r"@\S*", "", author.raw_name.decode(errors="replace")).strip()
    try:
        return name, datetime.fromtimestamp(author.time, UTC).isoformat()
    except (OverflowError, OSError, ValueError):
        return name, ""
