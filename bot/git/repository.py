"""Opening a repository, naming its commits, and listing what changed between two trees."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, DiffOption

from bot.engine.snapshot import FileChange, Snapshot
from bot.errors import UserError
from bot.git.snapshots import TreeSnapshot, WorkingSnapshot

_OBJECT_CACHE_BYTES = 32 * 1024 * 1024  # libgit2's default would fill half of a small dyno
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")


@dataclass(frozen=True)
class Comparison:
    base: Snapshot
    head: Snapshot
    changes: list[FileChange]


def open_repository(folder: Path) -> pygit2.Repository:
    found = pygit2.discover_repository(folder) if folder.is_dir() else None
    if found is None:
        raise UserError(f"{folder} is not in a git repository")
    pygit2.settings.cache_max_size(_OBJECT_CACHE_BYTES)
    try:
        return pygit2.Repository(found)
    except pygit2.GitError as error:
        raise UserError(f"cannot open {folder}: {error}") from error


def find_commit(repository: pygit2.Repository, revision: str) -> pygit2.Commit | None:
    try:
        return repository.revparse_single(revision).peel(pygit2.Commit)
    except (KeyError, ValueError, pygit2.GitError):
        return None


def commit_named(repository: pygit2.Repository, revision: str) -> pygit2.Commit:
    commit = find_commit(repository, revision)
    if commit is None:
        shallow = "; the history is shallow, so try `git fetch --unshallow`"
        raise UserError(f"unknown revision {revision!r}{shallow if repository.is_shallow else ''}")
    return commit


def default_branch(repository: pygit2.Repository) -> pygit2.Commit:
    for name in _DEFAULT_BRANCHES:
        if commit := find_commit(repository, name):
            return commit
    raise UserError("found no default branch (origin/HEAD, main or master): name one with --base")


def merge_base(
    repository: pygit2.Repository, base: pygit2.Commit, head: pygit2.Commit
) -> pygit2.Commit:
    found = repository.merge_base(base.id, head.id)
    if found is not None:
        return repository[found].peel(pygit2.Commit)
    if repository.is_shallow:
        raise UserError("the history is too shallow for a merge base: run `git fetch --unshallow`")
    raise UserError(f"{base.short_id} and {head.short_id} have no history in common")


def compare_commits(
    repository: pygit2.Repository, base: pygit2.Commit, head: pygit2.Commit
) -> Comparison:
    changes = _changes(base.tree.diff_to_tree(head.tree))
    before, after = TreeSnapshot(repository, base.tree), TreeSnapshot(repository, head.tree)
    return Comparison(before, after, changes)


def compare_working_tree(repository: pygit2.Repository, base: pygit2.Commit) -> Comparison:
    diff = base.tree.diff_to_index(repository.index)
    untracked = DiffOption.INCLUDE_UNTRACKED | DiffOption.RECURSE_UNTRACKED_DIRS
    diff.merge(repository.index.diff_to_workdir(untracked))
    before = TreeSnapshot(repository, base.tree)
    return Comparison(before, WorkingSnapshot(repository), _changes(diff))


def _changes(diff: pygit2.Diff) -> list[FileChange]:
    diff.find_similar(DiffFind.FIND_RENAMES | DiffFind.FIND_FOR_UNTRACKED)
    return [
        FileChange(
            None if d.status in (DeltaStatus.ADDED, DeltaStatus.UNTRACKED) else d.old_file.path,
            None if d.status == DeltaStatus.DELETED else d.new_file.path,
        )
        for d in diff.deltas
    ]
