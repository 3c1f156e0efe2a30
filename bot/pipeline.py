"""Joins git, the languages and the known patterns to the engine, for the App and the CLI."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from bot.engine.model.results import Options, Review
from bot.engine.model.snapshot import Comparison
from bot.engine.review import review, scan
from bot.git.authorship import Authorship
from bot.git.objects import Objects
from bot.git.repository import commit_named, compare_commits, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.languages import all_languages
from rules_store.catalog import shipped_patterns
from rules_store.record import PatternRecord

_DEFAULTS = Options()
_NOTHING_SAID = Authorship()


_last_read: dict[Path, Objects] = {}


def _objects_of(repo: Path) -> Objects:
    """A worker keeps what it has read of one repository, so a later push reads only what is new."""
    repository = open_repository(repo)  # afresh, since the clone may have been fetched into
    objects = _last_read.get(repo) or Objects(repository)
    objects.repository = repository
    _last_read.clear()
    _last_read[repo] = objects
    return objects


def review_commits(
    repo: Path,
    merge_base: str,
    head: str,
    known: Sequence[PatternRecord] = (),
    options: Options = _DEFAULTS,
    target: str | None = None,
    authorship: Authorship = _NOTHING_SAID,
) -> Review:
    """`target` is the tip of the branch that the pull request will join."""
    objects = _objects_of(repo)
    repository = objects.repository
    commits = commit_named(repository, merge_base), commit_named(repository, head)
    joined = (
        TreeSnapshot(repository, commit_named(repository, target).tree, objects) if target else None
    )
    comparison = replace(compare_commits(repository, *commits, objects), target=joined)
    return review_comparison(authorship.added_to(comparison, repository), known, options)


def scan_commit(
    repo: Path, commit: str, known: Sequence[PatternRecord], options: Options = _DEFAULTS
) -> Review:
    objects = _objects_of(repo)
    tree = commit_named(objects.repository, commit).tree
    snapshot = TreeSnapshot(objects.repository, tree, objects)
    return scan(snapshot, all_languages(), known, options)


def review_comparison(
    comparison: Comparison,
    known: Iterable[PatternRecord] = (),
    options: Options = _DEFAULTS,
) -> Review:
    return review(comparison, all_languages(), chain(known, shipped_patterns()), options)
