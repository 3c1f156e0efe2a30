"""Joins git, the languages and the known patterns to the engine, for the App and the CLI."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from bot.engine.results import Options, Review
from bot.engine.review import review, scan
from bot.git.repository import Comparison, commit_named, compare_commits, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.languages import all_languages
from rules_store.catalog import shipped_patterns
from rules_store.record import PatternRecord

_DEFAULTS = Options()


def review_commits(
    repo: Path,
    merge_base: str,
    head: str,
    known: Sequence[PatternRecord] = (),
    options: Options = _DEFAULTS,
) -> Review:
    repository = open_repository(repo)
    commits = commit_named(repository, merge_base), commit_named(repository, head)
    return review_comparison(compare_commits(repository, *commits), known, options)


def scan_commit(
    repo: Path, commit: str, known: Sequence[PatternRecord], options: Options = _DEFAULTS
) -> Review:
    repository = open_repository(repo)
    snapshot = TreeSnapshot(repository, commit_named(repository, commit).tree)
    return scan(snapshot, all_languages(), known, options)


def review_comparison(
    comparison: Comparison, known: Iterable[PatternRecord] = (), options: Options = _DEFAULTS
) -> Review:
    records = chain(known, shipped_patterns())
    return review(
        comparison.base, comparison.head, comparison.changes, all_languages(), records, options
    )
