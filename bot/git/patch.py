"""Fixes as a patch that `git apply` takes."""

from __future__ import annotations

from collections.abc import Iterable

import pygit2

from bot.engine.results import FixedFile


def patch_of(files: Iterable[FixedFile]) -> bytes:
    return b"".join(_file_patch(file) for file in files)


def _file_patch(file: FixedFile) -> bytes:
    patch = pygit2.Patch.create_from(
        file.before, file.after, old_as_path=file.path, new_as_path=file.path
    )
    # The index line claims mode 100644, which makes git warn about executable files.
    title, _index, rest = patch.data.split(b"\n", 2)
    return title + b"\n" + rest
