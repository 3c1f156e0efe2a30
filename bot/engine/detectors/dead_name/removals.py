"""The names that the removed lines have and the added ones lack, and what took their places."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rapidfuzz import fuzz

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.losses import Loss
from bot.engine.detectors.dead_name.purposes import (
    is_main_program,
    is_translation,
)
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.detectors.dead_name.spellings import is_alike
from bot.engine.diff.lines import Hunk, LineDiff
from bot.engine.model.results import Place
from bot.engine.search.words import offsets_of
from bot.engine.syntax.past import is_about_the_past, speaks_of_the_past
from bot.engine.syntax.paths import is_document

_CHAIN = re.compile(rb"[A-Za-z_]\w*(?:[-.:]\w+)*")
_HYPHENATED = re.compile(rb"\w+(?:-\w+)*")
_LONGEST_LINE = 400
_MOST_LINES_READ = 30  # of those from which one name was removed
_MOST_LINES_COMPARED = 60  # with each of these
_ALIKE = 60  # of 100


@dataclass(frozen=True)
class _Line:
    diff: LineDiff
    hunk: Hunk
    index: int

    @property
    def text(self) -> bytes:
        return self.hunk.removed[self.index]

    @property
    def number(self) -> int:
        return self.hunk.old_line + self.index


@dataclass(frozen=True)
class Renaming:
    new: str
    place: Place
    count: int  # of lines


class Removal:
    """One name, and the lines that it was taken from."""

    def __init__(self, name: str, lines: list[_Line], pull: PullRequest) -> None:
        self.name = name
        self.count = len(lines)
        self._lines = sorted(lines, key=lambda each: _rank(each.diff.old_path))
        self._pull = pull

    @cached_property
    def sites(self) -> list[Site]:
        """In the base."""
        found, needle = [], self.name.encode()
        for line in self._lines[:_MOST_LINES_READ]:
            if file := self._pull.base.text(line.diff.old_path):
                start = file.start_of_line(line.number)
                offsets = (start + at for at in offsets_of(needle, file.line_at(start)))
                found += [Site(file, at, at + len(needle)) for at in offsets]
        return [each for each in found if each.is_whole]

    @cached_property
    def paths(self) -> list[str]:
        """In the head."""
        return sorted({line.diff.new_path for line in self._lines} - {""})

    @cached_property
    def renaming(self) -> Renaming | None:
        """One name may take another's place in a line by chance, so that alone is not enough."""
        found = [each for line in self._lines[:_MOST_LINES_READ] if (each := self._swap(line))]
        for new, count in Counter(each[0] for each in found).most_common(1):
            own = [(line, at) for name, line, at in found if name == new]
            is_fresh = not any(self._had(line.diff.old_text, new) for line, _ in own[:1])
            is_repeated = len({line.text.strip() for line, _ in own}) > 1
            is_in_place = any(_is_only_change(line, self.name, new) for line, _ in own)
            is_likely = is_repeated or (is_fresh and (is_alike(self.name, new) or is_in_place))
            if is_likely and count * 3 > len(found) * 2:
                return Renaming(new, self._most_telling(own), count)
        return None

    @property
    def new(self) -> str:
        return self.renaming.new if self.renaming else ""

    @cached_property
    def is_surely_renamed(self) -> bool:
        """False if its uses were only turned to something that was there before."""
        if self.renaming is None:
            return False
        homes = {site.file for site in self.sites if site.use in (Use.DEFINITION, Use.KEY)}
        is_older = any(self._had(file.text, self.renaming.new) for file in homes)
        return not is_older or all(site.use is Use.PROSE for site in self.sites)

    def _most_telling(self, swaps: list[tuple[_Line, int]]) -> Place:
        defining = {(s.file.path, s.line) for s in self.sites if s.use is Use.DEFINITION}
        line, at = max(swaps, key=lambda s: (s[0].diff.old_path, s[0].number) in defining)
        return Place(line.diff.new_path, at, at)

    def _swap(self, line: _Line) -> tuple[str, _Line, int] | None:
        """What an added line has between the same neighbours, and that line's number."""
        old, needle, hunk = line.text, self.name.encode(), line.hunk
        at = next(offsets_of(needle, old), 0)
        left, right = old[:at].lstrip(), old[at + len(needle) :].rstrip()
        word = _CHAIN if re.search("[.:]", self.name) else _HYPHENATED
        neighbours = re.compile(
            (re.escape(left[-6:]) if left else rb"^\s*")
            + rb"(?<!\w)(%s)(?!\w)" % word.pattern
            + (re.escape(right[:2]) if right else rb"\s*$")
        )
        swaps = []
        first = max(line.index - _MOST_LINES_COMPARED // 2, 0) * (len(hunk.added) > line.index)
        for index, added in enumerate(hunk.added[first : first + _MOST_LINES_COMPARED], first):
            for new in neighbours.findall(added):
                likeness = fuzz.ratio(_renamed(old, needle, new).strip(), added.strip())
                is_same_line = likeness > 90 or (
                    likeness > _ALIKE and is_alike(self.name, new.decode())
                )
                if (
                    is_same_line
                    and _CHAIN.match(new)
                    and not self._had(b"\n".join(hunk.removed), new.decode())
                ):
                    swaps.append((likeness, fuzz.ratio(needle, new), new.decode(), index))
        if not swaps:
            return None
        *_, best, index = max(swaps)
        return best, line, hunk.new_line + index

    def _had(self, text: bytes, new: str) -> bool:
        """Other than as a part of the old name."""
        if all(f"--{self.name}".encode() in line.text for line in self._lines[:1]):
            return _has(text.replace(f"--{self.name}".encode(), b""), f"--{new}")
        return _has(text.replace(self.name.encode(), b"") if new in self.name else text, new)

    def loss(self, witness: Site, fate: str = "removed") -> Loss:
        if self.renaming and not self.is_surely_renamed:
            return Loss(self.name, self.renaming.new, "changed", self.renaming.place)
        if self.renaming:
            return Loss(self.name, self.renaming.new, "renamed", self.renaming.place)
        return Loss(self.name, "", fate, witness.file.place(witness.start, witness.end))


@lru_cache(maxsize=1024)
def _rank(path: str) -> tuple[bool, bool]:
    """Only so many lines are read, and those of the main code say the most."""
    return not is_main_program(path), is_document(path)


def _renamed(line: bytes, old: bytes, new: bytes) -> bytes:
    for at in reversed(list(offsets_of(old, line))):
        line = line[:at] + new + line[at + len(old) :]
    return line


def _has(text: bytes, name: str) -> bool:
    return next(offsets_of(name.encode(), text), None) is not None


def _is_only_change(line: _Line, old: str, new: str) -> bool:
    renamed = [_renamed(each, old.encode(), new.encode()) for each in line.hunk.removed]
    return renamed == list(line.hunk.added)


class Removals:
    def __init__(self, pull: PullRequest) -> None:
        self.pull = pull

    def named(self, name: str) -> Removal:
        return Removal(name, self._lines.get(name.encode(), []), self.pull)

    def renamed_among(self, text: bytes) -> list[Removal]:
        """Of the names in the text, those that left more lines than they were given."""
        found = (self.named(n.decode()) for n in sorted(set(_names_in(text)) & self._lines.keys()))
        return [each for each in found if each.count > 2 * self._written[each.name.encode()]]

    def not_written_again(self) -> list[Removal]:
        """The longest first."""
        gone = [name for name in self._lines if not self._written[name]]
        return [self.named(n.decode()) for n in sorted(gone, key=lambda name: (-len(name), name))]

    @cached_property
    def _diffs(self) -> list[LineDiff]:
        return [
            each
            for each in self.pull.line_diffs
            if not is_translation(each.old_path or each.new_path)
        ]

    @cached_property
    def _lines(self) -> dict[bytes, list[_Line]]:
        lines: dict[bytes, list[_Line]] = defaultdict(list)
        for diff in self._diffs:
            if is_about_the_past(diff.new_path or diff.old_path):
                continue
            for hunk in diff.hunks:
                for index, text in enumerate(hunk.removed):
                    for name in set(_names_in(text)) if len(text) < _LONGEST_LINE else ():
                        lines[name].append(_Line(diff, hunk, index))
        return lines

    @cached_property
    def _written(self) -> Counter[bytes]:
        """What keeps a name in use. A document may well explain that it is gone."""
        diffs = (each for each in self._diffs if not is_document(each.new_path))
        added = (b"\n".join(hunk.added) for diff in diffs for hunk in diff.hunks)
        return Counter(n for text in added if not speaks_of_the_past(text) for n in _names_in(text))


def _names_in(text: bytes) -> Iterator[bytes]:
    for chain in set(_CHAIN.findall(text)):
        yield chain
        yield from (chain[: dot.start()] for dot in list(re.finditer(rb"\.", chain))[1:])
        yield from _HYPHENATED.findall(chain)
