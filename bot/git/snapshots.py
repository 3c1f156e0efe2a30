"""The engine's snapshots: a commit's tree, the files in a working tree, or either one edited."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

import pygit2
from pygit2.enums import DeltaStatus, DiffOption

from bot.engine.model.snapshot import Snapshot
from bot.git.index import not_checked_out, with_readable_index
from bot.git.objects import Listing, Objects


class TreeSnapshot:
    """Reads only the folders that are asked about, so a small review stays small."""

    def __init__(
        self, repository: pygit2.Repository, tree: pygit2.Tree, objects: Objects | None = None
    ) -> None:
        self._objects = objects or Objects(repository)
        self._listings = {"": self._objects.listing(tree.id)}

    def _listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            parent, _, name = folder.rpartition("/")
            self._listings[folder] = self._objects.listing(self._listing(parent).folders.get(name))
        return self._listings[folder]

    def paths(self, under: str = "") -> Iterator[str]:
        pending = [under]
        for folder in pending:
            prefix = f"{folder}/" if folder else ""
            files, folders, _ = self._listing(folder)
            yield from [prefix + name for name in files]
            pending += [prefix + name for name in folders]

    def blob_id(self, path: str) -> pygit2.Oid | None:
        folder, _, name = path.rpartition("/")
        return self._listing(folder).files.get(name)

    def is_file(self, path: str) -> bool:
        return self.blob_id(path) is not None

    def is_folder(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self._listing(folder).folders

    def is_link(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self._listing(folder).links

    def read(self, path: str) -> bytes | None:
        blob_id = self.blob_id(path)
        return None if blob_id is None else self._objects.content(blob_id)


class WorkingSnapshot:
    """Tracked files, and untracked ones that are not ignored, as they are on disk.

    Those outside a sparse checkout are as the index has them.
    """

    def __init__(self, repository: pygit2.Repository) -> None:
        self.repository = repository = with_readable_index(repository)
        self._objects = Objects(repository)
        self._top = str(Path(repository.workdir).resolve())
        untracked = DiffOption.INCLUDE_UNTRACKED | DiffOption.RECURSE_UNTRACKED_DIRS
        self.unstaged = repository.index.diff_to_workdir(untracked)
        new = (d.new_file.path for d in self.unstaged.deltas if d.status == DeltaStatus.UNTRACKED)
        self._listed = {*(entry.path for entry in repository.index), *new}
        self.not_checked_out = not_checked_out(repository, self.unstaged)
        self._is_own_folder = cache(_has_no_link)

    @cached_property
    def _folders(self) -> set[str]:
        found = {""}
        for folder in {path.rpartition("/")[0] for path in self._listed}:
            while folder not in found:
                found.add(folder)
                folder = posixpath.dirname(folder)
        return found

    def paths(self, under: str = "") -> Iterable[str]:
        prefix = f"{under}/" if under else ""
        inside = (path for path in self._listed if path.startswith(prefix))
        return sorted(inside, key=lambda path: (path.count("/"), path))

    def is_file(self, path: str) -> bool:
        file = f"{self._top}/{path}"
        # A link anywhere on the way could lead out of the tree.
        return path in self.not_checked_out or (
            path in self._listed
            and self._is_own_folder(file.rpartition("/")[0])
            and not os.path.islink(file)
            and os.path.isfile(file)
        )

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def is_link(self, path: str) -> bool:
        whole = f"{self._top}/{path}"
        return path in self._listed and (os.path.islink(whole) or os.path.isdir(whole))

    def read(self, path: str) -> bytes | None:
        if path in self.not_checked_out:
            return self._objects.content(self.not_checked_out[path])
        if not self.is_file(path):
            return None
        with open(f"{self._top}/{path}", "rb", buffering=0) as file:
            return file.read()


def _has_no_link(folder: str) -> bool:
    """Windows answers with backslashes, and in the case that the disk has."""
    return os.path.normcase(os.path.realpath(folder)) == os.path.normcase(folder)


class EditedSnapshot:
    """Another snapshot, in which some of the files have other contents."""

    def __init__(self, snapshot: Snapshot, contents: Mapping[str, bytes]) -> None:
        self._snapshot = snapshot
        self._contents = contents

    def paths(self, under: str = "") -> Iterable[str]:
        return self._snapshot.paths(under)

    def is_file(self, path: str) -> bool:
        return self._snapshot.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self._snapshot.is_folder(path)

    def is_link(self, path: str) -> bool:
        return self._snapshot.is_link(path)

    def read(self, path: str) -> bytes | None:
        return self._contents[path] if path in self._contents else self._snapshot.read(path)
