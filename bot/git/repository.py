"""Opening a repository, naming its commits, and listing what changed between two trees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, DiffOption

from bot.engine.model.snapshot import Comparison, FileChange
from bot.errors import UserError
from bot.git.objects import Objects
from bot.git.snapshots import TreeSnapshot, WorkingSnapshot

_OBJECT_CACHE_BYTES = 32 * 1024 * 1024  # libgit2's default would fill half of a small dyno
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")
# By a word of libgit2's complaint.
_UNREADABLE_FORMATS = {
    "refstorage": "its references are in a reftable, which cannot be read: "
    "run `git refs migrate --ref-format=files`",
    "sha256": "it names its objects by SHA-256, and only SHA-1 repositories can be read",
}


def open_repository(folder: Path) -> pygit2.Repository:
    found = pygit2.discover_repository(folder) if folder.is_dir() else None
    if found is None:
        raise UserError(f"{folder} is not in a git repository")
    pygit2.settings.cache_max_size(_OBJECT_CACHE_BYTES)
    try:
        return pygit2.Repository(found)
    except pygit2.GitError as error:
        complaint = str(error).lower().rpartition(": ")[2]  # without the path
        known = (cause for word, cause in _UNREADABLE_FORMATS.items() if word in complaint)
        raise UserError(f"cannot open {folder}: {next(known, error)}") from error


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
    repository: pygit2.Repository,
    base: pygit2.Commit,
    head: pygit2.Commit,
    objects: Objects | None = None,
) -> Comparison:
    objects = objects or Objects(repository)
    changes = sorted(_differences(objects, base.tree_id, head.tree_id, ""), key=_path_of)
    if any(not each.old_path for each in changes) and any(not each.new_path for each in changes):
        with suppress(KeyError):  # a partial clone lacks a file that would have to be compared
            changes = _with_renames(base.tree.diff_to_tree(head.tree))
    before, after = (TreeSnapshot(repository, each.tree, objects) for each in (base, head))
    return Comparison(before, after, changes)


def _path_of(change: FileChange) -> str:
    return change.new_path or change.old_path or ""


def _differences(
    objects: Objects, old: pygit2.Oid | None, new: pygit2.Oid | None, prefix: str
) -> Iterator[FileChange]:
    """Unlike libgit2's own diff, this does not open the folders that are the same."""
    before, after = objects.listing(old), objects.listing(new)
    for name in {name for name, _ in before.files.items() ^ after.files.items()}:
        yield FileChange(*(prefix + name if name in s.files else None for s in (before, after)))
    for name in {name for name, _ in before.folders.items() ^ after.folders.items()}:
        inner = before.folders.get(name), after.folders.get(name)
        yield from _differences(objects, *inner, f"{prefix}{name}/")


def compare_working_tree(repository: pygit2.Repository, base: pygit2.Commit) -> Comparison:
    on_disk = WorkingSnapshot(repository)
    index, absent = on_disk.repository.index, on_disk.not_checked_out
    tree = on_disk.repository[base.tree_id].peel(pygit2.Tree)
    diff = tree.diff_to_index(index, DiffOption.INCLUDE_UNTRACKED)  # or the merge drops those
    diff.merge(on_disk.unstaged)
    changes = _with_renames(diff)
    if absent:
        changes = _not_deleted(absent, changes, staged=_with_renames(tree.diff_to_index(index)))
    return Comparison(TreeSnapshot(repository, base.tree), on_disk, changes)


def _not_deleted(
    absent: Iterable[str], changes: list[FileChange], staged: list[FileChange]
) -> list[FileChange]:
    """For the files outside a sparse checkout, the index has the last word."""
    paths = set(absent)
    outside = [each for each in staged if each.new_path in paths]
    settled = {*paths, *(each.old_path for each in outside)}
    inside = (FileChange(None, c.new_path) if c.old_path in settled else c for c in changes)
    return sorted(filter(_path_of, (*inside, *outside)), key=_path_of)


def _with_renames(diff: pygit2.Diff) -> list[FileChange]:
    diff.find_similar(DiffFind.FIND_RENAMES | DiffFind.FIND_FOR_UNTRACKED)
    return [
        FileChange(
            None if d.status in (DeltaStatus.ADDED, DeltaStatus.UNTRACKED) else d.old_file.path,
            None if d.status == DeltaStatus.DELETED else d.new_file.path,
        )
        for d in diff.deltas
    ]
