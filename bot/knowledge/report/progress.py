"""How many places were done, and how many were left, at some commits of a branch's history."""

from __future__ import annotations

import gc
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

import pygit2

from bot.engine.model.results import Options, Review
from bot.engine.model.snapshot import Snapshot
from bot.engine.review import scan
from bot.git.history import Ancestry
from bot.git.repository import commit_named, compare_commits, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.languages import all_languages
from rules_store.record import PatternRecord

_SUFFIXES = tuple(suffix for language in all_languages() for suffix in language.suffixes)
_LATEST_TIME = 32_000_000_000  # seconds; a commit may claim any date


@dataclass(frozen=True)
class Sample:
    commit: str
    day: date
    done: Counter[str]  # by the pattern's id
    left: Counter[str]


@dataclass(frozen=True)
class _Changed:
    """A snapshot in which only some source files are listed, so only they are searched."""

    whole: Snapshot
    listed: set[str]

    def paths(self, under: str = "") -> Iterable[str]:
        return [p for p in self.whole.paths(under) if p in self.listed or not p.endswith(_SUFFIXES)]

    def is_file(self, path: str) -> bool:
        return self.whole.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.whole.is_folder(path)

    def is_link(self, path: str) -> bool:
        return self.whole.is_link(path)

    def read(self, path: str) -> bytes | None:
        return self.whole.read(path)


def progress(
    repository: pygit2.Repository,
    head: pygit2.Commit,
    records: Sequence[PatternRecord],
    options: Options,
    samples: int,
) -> tuple[Review, list[Sample]]:
    """The places left at `head`, and the samples, oldest first."""
    commits = _spread(head, records, samples)
    ids = [str(commit.id) for commit in commits]
    # Collecting garbage during a scan takes a third of its time, and frees nothing.
    with ProcessPoolExecutor(min(len(ids), os.cpu_count() or 1), initializer=gc.disable) as pool:
        scanned = partial(_scanned, Path(repository.path), records, options)
        reviews = list(pool.map(scanned, ids, [None, *ids[:-1]]))
    places: list[tuple[str, str]] = []
    found = []
    for commit, (touched, review) in zip(commits, reviews, strict=True):
        places = [place for place in places if place[0] not in touched]
        places += [(finding.place.path, finding.pattern_id) for finding in review.findings]
        day = datetime.fromtimestamp(min(max(commit.commit_time, 0), _LATEST_TIME), UTC).date()
        done = _done(Ancestry(repository, commit), records)
        found.append(Sample(str(commit.id), day, done, Counter(id for _, id in places)))
    return reviews[0][1], found[::-1]


def _scanned(
    clone: Path, records: Sequence[PatternRecord], options: Options, commit: str, later: str | None
) -> tuple[set[str], Review]:
    """Only the files that differ in the later commit, which are returned too."""
    gc.collect()
    repository = open_repository(clone)
    own = commit_named(repository, commit)
    tree: Snapshot = TreeSnapshot(repository, own.tree)
    touched: set[str] = set()
    if later:
        changes = compare_commits(repository, own, commit_named(repository, later)).changes
        touched = {path for each in changes for path in (each.old_path, each.new_path) if path}
        tree = _Changed(tree, touched)
    return touched, replace(scan(tree, all_languages(), records, options), fixed_files=())


def _done(ancestry: Ancestry, records: Sequence[PatternRecord]) -> Counter[str]:
    return Counter(
        record.id
        for record in records
        for instance in record.instances
        if _is_commit_id(instance.commit) and ancestry.includes(instance.commit)
    )


def _is_commit_id(text: str) -> bool:
    return len(text) == 40 and set(text) <= set("0123456789abcdef")


def _spread(
    head: pygit2.Commit, records: Sequence[PatternRecord], samples: int
) -> list[pygit2.Commit]:
    """Newest first, evenly along first parents, back to just before the first instance."""
    line = list(_first_parents(head))
    times = [landing.time for record in records for landing in record.landings]
    if times and all(record.landings for record in records):
        first = min(times)
        line = line[: sum(commit.commit_time >= first for commit in line) + 1]
    if len(line) <= samples:
        return line
    return [line[step * (len(line) - 1) // max(samples - 1, 1)] for step in range(samples)]


def _first_parents(commit: pygit2.Commit) -> Iterator[pygit2.Commit]:
    yield commit
    while commit.parents:
        commit = commit.parents[0]
        yield commit
