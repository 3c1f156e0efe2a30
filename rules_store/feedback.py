"""What became of each pattern's findings in a repository, and which patterns it keeps rejecting."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1
REJECTIONS_TO_GO_QUIET = 3  # pull requests, so that one long list of ignored places is one vote
PULL_REQUESTS_KEPT = 500

Outcome = Literal["fixed", "ignored", "thumbed down", "deferred"]
_REJECTIONS: tuple[Outcome, ...] = ("ignored", "thumbed down")


@dataclass
class Tally:
    """One pattern's, over the pull requests that are kept."""

    findings: Counter[Outcome] = field(default_factory=Counter)
    fixed_in: set[int] = field(default_factory=set)
    rejected_in: set[int] = field(default_factory=set)

    @property
    def is_quiet(self) -> bool:
        rejections = len(self.rejected_in)
        return rejections >= REJECTIONS_TO_GO_QUIET and rejections > len(self.fixed_in)


def share_acted_on(findings: Counter[Outcome]) -> float | None:
    """Of the findings that someone decided on: a deferred one is neither taken nor rejected."""
    decided = findings["fixed"] + sum(findings[each] for each in _REJECTIONS)
    return findings["fixed"] / decided if decided else None


class FeedbackStore:
    def __init__(self, storage: Storage, repository_key: str) -> None:
        self._storage = storage
        self._outcomes = f"outcomes:{repository_key}"
        self._pardons = f"pardons:{repository_key}"
        self._reported = f"reported:{repository_key}"

    async def record(self, pull_number: int, outcomes: Mapping[str, Counter[Outcome]]) -> None:
        """By pattern id. It replaces that pull request's earlier counts, so none is doubled."""
        await self._put(self._outcomes, str(pull_number), outcomes)
        numbers = sorted(await self._storage.items(self._outcomes), key=int)
        for number in numbers[:-PULL_REQUESTS_KEPT]:
            await self._storage.delete(self._outcomes, number)

    async def tallies(self) -> dict[str, Tally]:
        tallies: dict[str, Tally] = defaultdict(Tally)
        for number, text in (await self._storage.items(self._outcomes)).items():
            for pattern_id, counts in _value(text).items():
                tally = tallies[pattern_id]
                tally.findings.update(counts)
                if counts.get("fixed"):
                    tally.fixed_in.add(int(number))
                elif any(counts.get(each) for each in _REJECTIONS):
                    tally.rejected_in.add(int(number))
        for pattern_id, text in (await self._storage.items(self._pardons)).items():
            tallies[pattern_id].rejected_in.difference_update(_value(text))
        return dict(tallies)

    async def quiet_patterns(self) -> set[str]:
        return {id for id, tally in (await self.tallies()).items() if tally.is_quiet}

    async def pardon(self, pattern_id: str) -> None:
        """The rejections so far no longer count towards its going quiet."""
        rejected_in = (await self.tallies()).get(pattern_id, Tally()).rejected_in
        earlier = await self._list(self._pardons, pattern_id)
        await self._put(self._pardons, pattern_id, sorted({*earlier, *rejected_in}))

    async def reported(self, pull_number: int) -> list[list[str]]:
        """The findings that an open pull request has had, whether or not a comment named them."""
        return await self._list(self._reported, str(pull_number))

    async def save_reported(self, pull_number: int, rows: Iterable[Sequence[str]]) -> None:
        await self._put(self._reported, str(pull_number), list(rows))

    async def drop_reported(self, pull_number: int) -> None:
        await self._storage.delete(self._reported, str(pull_number))

    async def _put(self, collection: str, key: str, value: object) -> None:
        await self._storage.put(collection, key, stamped({"value": value}, FORMAT_VERSION))

    async def _list(self, collection: str, key: str) -> list[Any]:
        text = await self._storage.get(collection, key)
        return [] if text is None else list(_value(text))


def _value(text: str) -> Any:
    return unstamped(text, FORMAT_VERSION, "stored feedback")["value"]
