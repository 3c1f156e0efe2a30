"""Fixes as a patch that `git apply` takes."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pygit2

from bot.engine.model.results import FixedFile

# libgit2 takes only names in UTF-8. Another byte passes through it as a private character, which
# it writes in octal like any that is not ASCII.
_CARRIER = "\U0010fffd"
_CARRIED_BYTE = re.compile(rb"\\364\\217\\277\\275(\d{3})")


def patch_of(files: Iterable[FixedFile]) -> bytes:
    return b"".join(_file_patch(file) for file in files)


def _file_patch(file: FixedFile) -> bytes:
    path = re.sub("[\udc80-\udcff]", lambda byte: f"{_CARRIER}{ord(byte[0]) & 0xFF:o}", file.path)
    patch = pygit2.Patch.create_from(file.before, file.after, old_as_path=path, new_as_path=path)
    # The index line claims mode 100644, which makes git warn about executable files.
    title, _index, old, new, hunks = patch.data.split(b"\n", 4)
    return _CARRIED_BYTE.sub(rb"\\\1", b"\n".join((title, old, new))) + b"\n" + hunks
