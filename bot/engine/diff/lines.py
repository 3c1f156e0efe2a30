"""The lines that were removed from a text file and added to it, whatever its language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from rapidfuzz.distance import LCSseq

from bot.engine.model.results import Place

_MOST_PAIRS_OF_LINES = 400_000_000  # the exact comparison takes a bit of memory for each pair


@dataclass(frozen=True)
class Hunk:
    """Either side may be empty. Lines have no line ends."""

    old_line: int  # of the first removed line, counted from 1
    new_line: int
    removed: tuple[bytes, ...]
    added: tuple[bytes, ...]


@dataclass(frozen=True, eq=False)
class LineDiff:
    """A file that was added or deleted has no path and no text on one side."""

    old_path: str
    new_path: str
    old_text: bytes  # without a byte order mark
    new_text: bytes

    @cached_property
    def hunks(self) -> tuple[Hunk, ...]:
        old, new = lines_of(self.old_text), lines_of(self.new_text)
        return tuple(
            Hunk(i + 1, k + 1, tuple(old[i:j]), tuple(new[k:m]))
            for i, j, k, m in _changed_ranges(old, new)
        )

    def place_of(self, hunk: Hunk) -> Place:
        """In the head; the line below, if the hunk only removes."""
        return Place(self.new_path, hunk.new_line, hunk.new_line + max(len(hunk.added) - 1, 0))

    def wrote(self, line: int) -> bool:
        """Whether this line of the head is an added one."""
        return any(0 <= line - each.new_line < len(each.added) for each in self.hunks)


def lines_of(text: bytes) -> list[bytes]:
    return text.replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n") if text else []


def _changed_ranges(old: list[bytes], new: list[bytes]) -> Iterator[tuple[int, int, int, int]]:
    blocks: list[tuple[int, int, int]]
    if len(old) * len(new) > _MOST_PAIRS_OF_LINES:
        blocks = list(SequenceMatcher(None, old, new).get_matching_blocks())
    else:
        blocks = [(b.a, b.b, b.size) for b in LCSseq.editops(old, new).as_matching_blocks()]
    i = k = 0
    for j, m, size in blocks:
        if i < j or k < m:
            yield i, j, k, m
        i, k = j + size, m + size
