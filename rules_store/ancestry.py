"""Which commits each branch has, as far back as anything was learnt."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
BRANCHES_KEPT = 50
_ID_LENGTH = 12
_START = "start"


@dataclass(frozen=True)
class Lineage:
    """A commit and its ancestors. That never changes, so it is never out of date."""

    tip: str
    ids: frozenset[str] = frozenset()  # shortened

    def includes(self, commit: str) -> bool:
        return commit[:_ID_LENGTH] in self.ids

    def moved(self, tip: str, gained: Iterable[str], lost: Iterable[str] = ()) -> Lineage:
        return Lineage(tip, (self.ids - _shortened(lost)) | _shortened(gained))

    @classmethod
    def of(cls, tip: str, commits: Iterable[str]) -> Lineage:
        return cls(tip, _shortened(commits))


@dataclass(frozen=True)
class Start:
    """Where learning began. Of the commits up to there, only those listed can have been learnt."""

    lineage: Lineage
    is_learnt: bool = False


class AncestryStore:
    """A branch is kept as its difference from the start, and holds only as long as that does."""

    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._start = f"learning-start:{repository_key}"
        self._branches = f"lineages:{repository_key}"

    async def start(self) -> Start | None:
        if (text := await self._storage.get(self._start, _START)) is None:
            return None
        fields = _read(text)
        return Start(Lineage(fields["tip"], frozenset(fields["ids"].split())), fields["is_learnt"])

    async def set_start(self, start: Start) -> None:
        await self._storage.put(self._start, _START, _start_text(start))

    async def start_unless_begun(self, commit: str) -> None:
        await self._storage.add(self._start, _START, _start_text(Start(Lineage(commit))))

    async def of_branch(self, branch: str, start: Start) -> Lineage | None:
        text = await self._storage.get(self._branches, branch)
        if text is None or (fields := _read(text))["start"] != _name_of(start):
            return None
        return Lineage(fields["tip"], start.lineage.ids ^ frozenset(fields["ids"].split()))

    async def save_branch(self, branch: str, lineage: Lineage, start: Start) -> None:
        difference = Lineage(lineage.tip, lineage.ids ^ start.lineage.ids)
        text = _text(difference, start=_name_of(start), at=time.time())
        await self._storage.put(self._branches, branch, text)
        if await self._storage.count(self._branches) > BRANCHES_KEPT:
            texts = await self._storage.items(self._branches)
            for name in sorted(texts, key=lambda each: _read(texts[each])["at"])[:-BRANCHES_KEPT]:
                await self._storage.delete(self._branches, name)


def _shortened(commits: Iterable[str]) -> frozenset[str]:
    return frozenset(commit[:_ID_LENGTH] for commit in commits)


def _name_of(start: Start) -> str:
    return f"{start.lineage.tip}~{len(start.lineage.ids)}"


def _start_text(start: Start) -> str:
    return _text(start.lineage, is_learnt=start.is_learnt)


def _text(lineage: Lineage, **fields: object) -> str:
    ids = " ".join(sorted(lineage.ids))
    return stamped({"tip": lineage.tip, "ids": ids, **fields}, FORMAT_VERSION)


def _read(text: str) -> dict[str, Any]:
    return unstamped(text, FORMAT_VERSION, "a branch's ancestry")
