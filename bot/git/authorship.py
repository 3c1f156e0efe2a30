"""What a pull request's author said, and which of its commits are the App's and not theirs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pygit2

from bot.engine.model.snapshot import Comparison
from bot.git.history import latest_commits
from bot.git.undoing import with_commits_undone

FIX_TRAILER = "Superpattern-Request"
FOLLOW_UP_TRAILER = "Superpattern-Branch"
MOST_COMMITS_READ = 300
_MOST_MESSAGE_CHARACTERS = 10_000
_MOST_OWN_COMMITS = 20  # the App must fetch each, and its parent


@dataclass(frozen=True)
class Commit:
    id: str
    message: str = field(repr=False)
    parents: tuple[str, ...]

    @property
    def is_the_apps(self) -> bool:
        """A subject and trailers. A squash quotes those too, but after other paragraphs."""
        _, *rest = self.message.strip().split("\n\n")
        keys = {line.partition(":")[0] for line in rest[0].split("\n")} if len(rest) == 1 else ()
        return len(self.parents) == 1 and (FIX_TRAILER in keys or FOLLOW_UP_TRAILER in keys)


@dataclass(frozen=True)
class Authorship:
    messages: tuple[str, ...] = field(default=(), repr=False)  # so that no log can show them
    own_commits: tuple[tuple[str, str], ...] = ()  # (parent, commit), newest first

    @classmethod
    def of(cls, commits: Sequence[Commit], *texts: str) -> Authorship:
        """The commits come newest first. `texts` are the title and the description."""
        messages = (*texts, *(each.message for each in commits if not each.is_the_apps))
        own = [(each.parents[0], each.id) for each in commits if each.is_the_apps]
        return cls(
            tuple(each[:_MOST_MESSAGE_CHARACTERS] for each in messages if each),
            tuple(own[:_MOST_OWN_COMMITS]),
        )

    @classmethod
    def between(
        cls, repository: pygit2.Repository, base: pygit2.Commit, head: pygit2.Commit
    ) -> Authorship:
        commits = latest_commits(repository, f"{base.id}..{head.id}", MOST_COMMITS_READ)
        return cls.of(
            [
                Commit(
                    str(each.id),
                    each.raw_message.decode(errors="replace"),
                    tuple(map(str, each.parent_ids)),
                )
                for each in commits
            ]
        )

    @property
    def commits(self) -> list[str]:
        """Those that a clone must hold."""
        return [id for pair in self.own_commits for id in pair]

    def added_to(self, comparison: Comparison, repository: pygit2.Repository) -> Comparison:
        own = self.own_commits
        authored = with_commits_undone(comparison, repository, own) if own else None
        return replace(comparison, messages=self.messages, authored=authored)
