"""The patterns that a clone knows, from all sources, and those that a command's words name."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property

import pygit2

from bot.cli.text import printable
from bot.engine.model.snapshot import Snapshot
from bot.errors import UserError
from bot.git.repository import commit_named
from bot.git.snapshots import TreeSnapshot, WorkingSnapshot
from bot.knowledge.local import CloneStore
from bot.knowledge.pattern_files import Mistake, PatternFiles, pattern_files_in
from rules_store.catalog import shipped_patterns
from rules_store.merging import canonical_id, merged
from rules_store.record import PatternRecord

NONE_KNOWN = (
    "This repository knows no patterns yet. Run `superpattern learn`, write some in "
    ".github/superpatterns/, or add --catalog."
)


def add_choice_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="an id, or a wildcard such as 'numpy-*'; default: all of the repository's",
    )
    parser.add_argument("--catalog", action="store_true", help="also the shipped migrations")


def written_patterns(snapshot: Snapshot) -> PatternFiles:
    """Names their mistakes on standard error."""
    files = pattern_files_in(snapshot)
    warn_of(files.mistakes)
    return files


def warn_of(mistakes: Iterable[Mistake]) -> None:
    for mistake in mistakes:
        print(printable(f"superpattern: {mistake}"), file=sys.stderr)


class Known:
    """`revision` is None for the working tree."""

    def __init__(self, repository: pygit2.Repository, revision: str | None = None) -> None:
        self.store = CloneStore(repository)
        self._repository = repository
        self._revision = revision

    @cached_property
    def commit(self) -> pygit2.Commit:
        return commit_named(self._repository, self._revision or "HEAD")

    @cached_property
    def snapshot(self) -> Snapshot:
        if self._revision or self._repository.is_bare:
            return TreeSnapshot(self._repository, self.commit.tree)
        return WorkingSnapshot(self._repository)

    @cached_property
    def written(self) -> PatternFiles:
        return written_patterns(self.snapshot)

    def chosen(
        self, names: Sequence[str], *, catalog: bool, in_force: bool = False
    ) -> list[PatternRecord]:
        """`in_force` leaves out, unless they are named, the retired and other branches' ones."""
        if names or not in_force or self._repository.head_is_unborn:
            stored: Iterable[PatternRecord] = self.store.all()
        else:
            stored = self.store.applicable_to(self.commit)
        own = _together(self.written.records, stored)
        if not names:
            return _together(own, shipped_patterns()) if catalog else own
        by_id = {each.id: each for each in (*shipped_patterns(), *stored, *own)}
        found = [record for name in names for record in _named(name, by_id)]
        return _together(found, shipped_patterns() if catalog else ())


def _together(*sources: Iterable[PatternRecord]) -> list[PatternRecord]:
    """One record for each change, under the id that the first source gives it."""
    by_change: dict[tuple[str, tuple[str, ...]], PatternRecord] = {}
    taken = set()
    for record in (each for source in sources for each in source):
        change = canonical_id(record)
        if first := by_change.get((change, record.paths)):
            by_change[change, record.paths] = merged(first, record)
        else:
            is_free = record.id not in taken
            by_change[change, record.paths] = record if is_free else replace(record, id=change)
            taken.add(record.id)
    return list(by_change.values())


def _named(name: str, by_id: dict[str, PatternRecord]) -> list[PatternRecord]:
    if found := [record for id, record in by_id.items() if fnmatchcase(id, name)]:
        return found
    from bot.spelling import nearest  # slow to load

    meant = nearest(name, by_id, least_likeness=60)
    hint = f"did you mean {meant}?" if meant else "see `superpattern patterns list --catalog`"
    raise UserError(f"no pattern is named {name!r}; {hint}")
