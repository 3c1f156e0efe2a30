"""The engine's only view of a repository."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol


class Snapshot(Protocol):
    """The regular files of one tree. Links and submodules are not in it."""

    def paths(self, under: str = "") -> Iterable[str]:
        """Those nearest to the folder come first. Some may turn out not to be regular files."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def is_link(self, path: str) -> bool:
        """Or a submodule. What lies behind it is not known."""

    def read(self, path: str) -> bytes | None: ...


@dataclass(frozen=True)
class FileChange:
    """One side is None for a file that was added or deleted."""

    old_path: str | None
    new_path: str | None


@dataclass(frozen=True)
class Comparison:
    """A pull request, as a review is given it."""

    base: Snapshot
    head: Snapshot
    changes: Sequence[FileChange]
    messages: tuple[str, ...] = ()  # its title, its description and its commits' messages
    authored: Snapshot | None = None  # the head without the App's own commits, if it has any
    target: Snapshot | None = None  # the branch that it will join, if that has moved on from `base`
