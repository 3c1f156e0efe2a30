"""A repository's trees and blobs by id. What is known about an id never changes, so it is kept."""

from __future__ import annotations

import os
from typing import NamedTuple

import pygit2
from pygit2.enums import FileMode

from bot.errors import UserError

REGULAR_MODES = (int(FileMode.BLOB), int(FileMode.BLOB_EXECUTABLE))
_MOST_BYTES_KEPT = 64 * 1024 * 1024
_BYTES_OF_AN_ENTRY = 200


class Listing(NamedTuple):
    """What a folder holds, by name."""

    files: dict[str, pygit2.Oid]
    folders: dict[str, pygit2.Oid]
    links: set[str]  # and submodules


class Objects:
    def __init__(self, repository: pygit2.Repository) -> None:
        self.repository = repository
        self._listings: dict[pygit2.Oid, Listing] = {}
        self._contents: dict[pygit2.Oid, bytes] = {}
        self._bytes_kept = 0

    def listing(self, tree_id: pygit2.Oid | None) -> Listing:
        if tree_id is None:
            return Listing({}, {}, set())
        if tree_id not in self._listings:
            listing = Listing({}, {}, set())
            tree = self.repository[tree_id].peel(pygit2.Tree)
            for entry in tree:
                if isinstance(entry, pygit2.Tree):
                    listing.folders[os.fsdecode(entry.raw_name or b"")] = entry.id
                elif entry.filemode in REGULAR_MODES:
                    listing.files[os.fsdecode(entry.raw_name or b"")] = entry.id
                else:
                    listing.links.add(os.fsdecode(entry.raw_name or b""))
            self._make_room(len(tree) * _BYTES_OF_AN_ENTRY)
            self._listings[tree_id] = listing
        return self._listings[tree_id]

    def content(self, blob_id: pygit2.Oid) -> bytes:
        content = self._contents.get(blob_id)
        if content is None:
            try:
                content = self.repository.odb.read(blob_id)[-1]
            except KeyError:
                raise UserError(
                    f"the clone lacks the file {blob_id}; if it is a partial one, "
                    "run `git fetch --refetch --no-filter`"
                ) from None
            self._make_room(len(content))
            self._contents[blob_id] = content
        return content

    def _make_room(self, size: int) -> None:
        if self._bytes_kept + size > _MOST_BYTES_KEPT:
            self._listings.clear()
            self._contents.clear()
            self._bytes_kept = 0
        self._bytes_kept += size
