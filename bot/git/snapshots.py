"""The engine's snapshots: a commit's tree, or the files in a working tree."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, FileStatus

_REGULAR = (FileMode.BLOB, FileMode.BLOB_EXECUTABLE)


class TreeSnapshot:
    """Reads only the folders that are asked about, so a small review stays small."""

    def __init__(self, repository: pygit2.Repository, tree: pygit2.Tree) -> None:
        self._repository = repository
        self._listings: dict[str, tuple[dict[str, pygit2.Oid], dict[str, pygit2.Oid]]] = {}
        self._root = tree.id

    def _listing(self, folder: str) -> tuple[dict[str, pygit2.Oid], dict[str, pygit2.Oid]]:
        """The files and the folders in a folder."""
        if folder not in self._listings:
            parent, _, name = folder.rpartition("/")
            tree_id = self._listing(parent)[1].get(name) if folder else self._root
            files, folders = {}, {}
            for entry in self._repository[tree_id].peel(pygit2.Tree) if tree_id else ():
                name = os.fsdecode(entry.raw_name or b"")
                if entry.filemode in _REGULAR:
                    files[name] = entry.id
                elif entry.filemode == FileMode.TREE:
                    folders[name] = entry.id
            self._listings[folder] = files, folders
        return self._listings[folder]

    @cached_property
    def _paths(self) -> list[str]:
        paths, pending = [], [""]
        while pending:
            folder = pending.pop()
            prefix = f"{folder}/" if folder else ""
            files, folders = self._listing(folder)
            paths += [prefix + name for name in files]
            pending += [prefix + name for name in folders]
        return paths

    def paths(self) -> Iterable[str]:
        return self._paths

    def blob_id(self, path: str) -> pygit2.Oid | None:
        folder, _, name = path.rpartition("/")
        return self._listing(folder)[0].get(name)

    def is_file(self, path: str) -> bool:
        return self.blob_id(path) is not None

    def is_folder(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self._listing(folder)[1]

    def read(self, path: str) -> bytes | None:
        blob_id = self.blob_id(path)
        return None if blob_id is None else self._repository[blob_id].read_raw()


class WorkingSnapshot:
    """Tracked files, and untracked ones that are not ignored, as they are on disk."""

    def __init__(self, repository: pygit2.Repository) -> None:
        self._top = Path(repository.workdir).resolve()
        status = repository.status(untracked_files="all")
        untracked = {path for path, flags in status.items() if flags & FileStatus.WT_NEW}
        self._listed = {entry.path for entry in repository.index} | untracked
        self._folders = {str(folder) for path in self._listed for folder in Path(path).parents}

    def paths(self) -> Iterable[str]:
        return (path for path in self._listed if self.is_file(path))

    def is_file(self, path: str) -> bool:
        file = os.path.join(self._top, path)
        # A link anywhere on the way could lead out of the tree.
        return path in self._listed and os.path.isfile(file) and os.path.realpath(file) == file

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def read(self, path: str) -> bytes | None:
        return (self._top / path).read_bytes() if self.is_file(path) else None
