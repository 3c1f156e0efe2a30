"""Between a tree's paths and those that people read and type in the current folder."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path, PurePath

from bot.engine.model.snapshot import Snapshot
from bot.errors import UserError


def path_shown(path: str, workdir: str | None) -> str:
    is_inside = workdir and Path.cwd().is_relative_to(workdir)
    return os.path.relpath(os.path.join(workdir, path)) if workdir and is_inside else path


def path_in_tree(typed: str, tree: Snapshot, workdir: str | None) -> str:
    """From the current folder, or else from the top of the repository."""
    from_here = []
    with suppress(ValueError):  # on another of Windows's drives
        from_here = [os.path.relpath(typed, workdir)] if workdir else []
    for each in (*from_here, os.path.normpath(typed)):
        if tree.is_file(path := PurePath(each).as_posix()) and not os.path.isabs(path):
            return path
    raise UserError(f"{typed!r} is not reviewed: it is missing, a link, or ignored by git")
