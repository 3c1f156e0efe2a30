"""A repository's history: its commits in order, and which of them a branch has."""

from __future__ import annotations

import pygit2


class Ancestry:
    """Walks back from a commit only as far as the questions require, and only once."""

    def __init__(self, repository: pygit2.Repository, tip: pygit2.Commit) -> None:
        self._repository = repository
        self._pending = [tip]
        self._seen = {str(tip.id)}

    def includes(self, commit: str) -> bool:
        while commit not in self._seen and self._pending and commit in self._repository:
            for parent in self._pending.pop(0).parents:
                if (id := str(parent.id)) not in self._seen:
                    self._seen.add(id)
                    self._pending.append(parent)
        return commit in self._seen
