"""What libgit2 does not know of a working tree: a split or sparse index, and a sparse checkout."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

import pygit2
from pygit2.enums import DeltaStatus, RepositoryOpenFlag

from bot.errors import UserError
from bot.git.objects import REGULAR_MODES

_INDEX_VARIABLE = "GIT_INDEX_FILE"


def with_readable_index(repository: pygit2.Repository) -> pygit2.Repository:
    """For a split or sparse index, HEAD's files stand in. What was added shows as untracked."""
    try:
        len(repository.index)
    except (pygit2.GitError, OSError) as error:
        if "unsupported mandatory extension" not in str(error):
            raise UserError(f"cannot read git's index: {error}") from error
        repository = _with_empty_index(repository.path)
        if not repository.head_is_unborn:
            repository.index.read_tree(repository.head.peel(pygit2.Tree))
    return repository


def _with_empty_index(git_folder: str) -> pygit2.Repository:
    """pygit2 takes another index only from the environment. This one is never written."""
    earlier = os.environ.get(_INDEX_VARIABLE)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[_INDEX_VARIABLE] = os.path.join(scratch, "index")
        try:
            repository = pygit2.Repository(git_folder, RepositoryOpenFlag.FROM_ENV)
            repository.index.clear()  # loads it, while the variable is set
            return repository
        finally:
            del os.environ[_INDEX_VARIABLE]
            os.environ.update({_INDEX_VARIABLE: earlier} if earlier else {})


def not_checked_out(repository: pygit2.Repository, unstaged: pygit2.Diff) -> dict[str, pygit2.Oid]:
    """The files that a sparse checkout leaves off the disk, which libgit2 takes for deleted."""
    config, listing = repository.config, Path(repository.path, "info/sparse-checkout")
    is_sparse = "core.sparseCheckout" in config and config.get_bool("core.sparseCheckout")
    if not (is_sparse and listing.is_file()):
        return {}
    from pathspec import PathSpec

    wanted = PathSpec.from_lines("gitignore", os.fsdecode(listing.read_bytes()).splitlines())
    absent = (each.old_file for each in unstaged.deltas if each.status == DeltaStatus.DELETED)
    return {
        file.path: file.id
        for file in absent
        if file.mode in REGULAR_MODES and not wanted.match_file(file.path)
    }
