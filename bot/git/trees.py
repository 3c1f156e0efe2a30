"""Trees made in a job's own clone: one with the fixes, and one without a merged change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, MergeFavor

from bot.engine.model.results import FixedFile

_SIGNATURE = pygit2.Signature("Superpattern", "superpattern@invalid", 0, 0)


@dataclass(frozen=True)
class TreeEntry:
    path: str
    mode: int
    content: bytes


@dataclass(frozen=True)
class FixedTree:
    """Writing `entries` over the tree `base_id` gives the tree `id`."""

    base_id: str
    id: str
    entries: tuple[TreeEntry, ...]


def fixed_tree(clone: Path, commit: str, files: Sequence[FixedFile]) -> FixedTree:
    repository = pygit2.Repository(clone)
    base = tree = repository[commit].peel(pygit2.Tree)
    entries = tuple(TreeEntry(file.path, base[file.path].filemode, file.after) for file in files)
    for entry in entries:
        tree = _with_entry(repository, tree, entry.path, entry)
    return FixedTree(str(base.id), str(tree.id), entries)


def _with_entry(
    repository: pygit2.Repository, tree: pygit2.Tree, path: str, entry: TreeEntry
) -> pygit2.Tree:
    name, _, rest = path.partition("/")
    builder = repository.TreeBuilder(tree)
    if rest:
        folder = _with_entry(repository, tree[name].peel(pygit2.Tree), rest, entry)
        builder.insert(name, folder.id, FileMode.TREE)
    else:
        builder.insert(name, repository.create_blob(entry.content), entry.mode)
    return repository[builder.write()].peel(pygit2.Tree)


def commit_without(clone: Path, tip: str, merge_base: str, head: str) -> str:
    """`tip` with the change from `merge_base` to `head` undone.

    From there to `tip` is that change alone, however it was merged and whatever landed beside it.
    """
    repository = pygit2.Repository(clone)
    ancestor, ours, theirs = (repository[c].peel(pygit2.Tree) for c in (head, tip, merge_base))
    index = repository.merge_trees(ancestor, ours, theirs, favor=MergeFavor.THEIRS)
    for sides in list(index.conflicts or ()):  # a file that one side deleted
        del index.conflicts[next(side.path for side in sides if side)]
        if before := sides[2]:
            index.add(before)
    tree = index.write_tree(repository)
    return str(repository.create_commit(None, _SIGNATURE, _SIGNATURE, "Undone", tree, []))
