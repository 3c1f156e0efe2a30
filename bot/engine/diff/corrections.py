"""What became of each changed line of any text, word by word.

`retry(3)` to `retry(3, wait)` is one correction: after `3`, nothing became `, wait`.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from bot.engine.diff.lines import Hunk, LineDiff, lines_of
from bot.engine.model.results import Place
from bot.engine.syntax.text import Text
from bot.engine.syntax.tokens import Token, is_link, texts_of, tokens_in, words_of

CONTEXT_LINES = 8
_MOST_LINES = 16  # a longer hunk is new or reworked text
_MOST_BYTES = 2_000
_FEWEST_LETTERS_OF_A_MISSPELLING = 5
_FARTHEST_REORDERING = 4  # lines

_NUMBERS = re.compile(rb"[0-9a-f]{20,}|[\d.]+")
_VERSION = re.compile(rb"\d\.\d|[0-9a-f]{20}|\bv\d|\d\.x")

Gist = tuple[tuple[bytes, ...], tuple[bytes, ...]]
_Ranges = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Span:
    """Some tokens of a file, perhaps none, and those of the lines around them."""

    file: Text
    tokens: Sequence[Token]
    first: int
    last: int  # the one after the span

    @classmethod
    def between(cls, file: Text, tokens: Sequence[Token], start: int, end: int) -> Span:
        return cls(file, tokens, *(sum(each.start < at for each in tokens) for at in (start, end)))

    @property
    def own(self) -> Sequence[Token]:
        return self.tokens[self.first : self.last]

    @property
    def start(self) -> int:
        if self.own or not self.first:
            return self.tokens[self.first].start if self.tokens else 0
        return self.tokens[self.first - 1].end

    @property
    def end(self) -> int:
        return self.own[-1].end if self.own else self.start

    @property
    def code(self) -> bytes:
        return self.file.text[self.start : self.end]

    @cached_property
    def words(self) -> list[bytes]:
        return words_of(self.own)

    @property
    def line(self) -> bytes:
        return self.file.line_at(self.start)

    @property
    def place(self) -> Place:
        return self.file.place(self.start, self.end)

    def is_line_break(self, index: int) -> bool:
        """Whether a line ends before this token."""
        if not 0 < index < len(self.tokens):
            return True
        return b"\n" in self.file.text[self.tokens[index - 1].end : self.tokens[index].start]

    @property
    def is_whole_lines(self) -> bool:
        return self.is_line_break(self.first) and self.is_line_break(self.last)

    @cached_property
    def lines(self) -> Span:
        """Widened to whole lines. An empty span between two lines takes the first."""
        first, last = self.first - (not self.own and self.is_line_break(self.first)), self.last
        while not self.is_line_break(first):
            first -= 1
        while not self.is_line_break(last):
            last += 1
        return Span(self.file, self.tokens, max(first, 0), last)


@dataclass(frozen=True, eq=False)
class Correction:
    diff: LineDiff
    hunk: Hunk
    old: Span
    new: Span
    is_part: bool = False  # of a larger correction of the same line

    @cached_property
    def gist(self) -> Gist:
        return texts_of(self.old.own), texts_of(self.new.own)

    @property
    def adds_lines(self) -> bool:
        return not self.old.own and self.new.is_whole_lines

    @property
    def removes_lines(self) -> bool:
        return not self.new.own and self.old.is_whole_lines

    @property
    def is_of_a_link(self) -> bool:
        return list(map(len, self.gist)) == [1, 1] and is_link(self.gist[0][0])

    @cached_property
    def is_respelling(self) -> bool:
        """One word became another that is a slip of the fingers away."""
        from rapidfuzz.distance import OSA

        if list(map(len, self.gist)) != [1, 1]:
            return False
        (old,), (new,) = self.gist
        if not (old + new).replace(b"_", b"").isalpha():
            return False
        ours, theirs = (each.lower().split(b"_") for each in (old, new))
        differing = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
        if len(ours) != len(theirs) or len(differing) != 1:
            return False
        old, new = differing[0]
        is_long, is_inflected = (
            len(old) >= _FEWEST_LETTERS_OF_A_MISSPELLING,
            old in new or new in old,
        )
        return is_long and not is_inflected and OSA.distance(old, new) == 1

    @property
    def takes_own_name(self) -> bool:
        """A copy had kept the name of what it was copied from."""
        words, name = self.new.words, posixpath.basename(self.diff.new_path).lower()
        is_swap = len(self.old.words) == len(words) == 1 and len(words[0]) > 3
        return is_swap and words[0].decode(errors="replace").lower() in name

    @property
    def is_of_a_version(self) -> bool:
        old, new = (_NUMBERS.sub(b"", b" ".join(side)) for side in self.gist)
        is_bump = old == new or self.old.code[:1].isdigit()
        return is_bump and _VERSION.search(self.old.code) is not None

    @property
    def is_of_a_number(self) -> bool:
        sides = self.old.words, self.new.words
        return all(len(words) == 1 and words[0].isdigit() for words in sides)

    @cached_property
    def gained(self) -> set[bytes]:
        return set(self.new.words) - set(self.old.words)


def tokens_around(file: Text, start: int, end: int) -> list[Token]:
    first = file.start_of_line(file.line_of(start) - CONTEXT_LINES)
    last = file.start_of_line(file.line_of(end) + CONTEXT_LINES + 1)
    return tokens_in(file.text, max(first, start - _MOST_BYTES), min(last, end + _MOST_BYTES))


def corrections_in(diff: LineDiff) -> Iterator[Correction]:
    old, new = Text(diff.old_path, diff.old_text, ""), Text(diff.new_path, diff.new_text, "")
    for hunk in _with_reorderings_joined(diff) if diff.old_path and diff.new_path else ():
        sides = hunk.removed, hunk.added
        if any(len(s) > _MOST_LINES or sum(map(len, s)) > _MOST_BYTES for s in sides):
            continue
        before = _span_of_lines(old, hunk.old_line, len(hunk.removed))
        after = _span_of_lines(new, hunk.new_line, len(hunk.added))
        if _only_reorders(hunk):
            yield Correction(diff, hunk, before, after)
            continue
        for steps in _steps_by_line(before, after):
            whole = (steps[0][0], steps[-1][1], steps[0][2], steps[-1][3])
            for i, j, k, m in dict.fromkeys([whole, *steps]):
                spans = Span(old, before.tokens, i, j), Span(new, after.tokens, k, m)
                yield Correction(diff, hunk, *spans, is_part=(i, j, k, m) != whole)


def _with_reorderings_joined(diff: LineDiff) -> list[Hunk]:
    """A line that moved a little shows as two hunks."""
    hunks: list[Hunk] = []
    lines = lines_of(diff.old_text)
    for hunk in diff.hunks:
        last = hunks[-1] if hunks else None
        if last and hunk.old_line - last.old_line - len(last.removed) <= _FARTHEST_REORDERING:
            kept = lines[last.old_line + len(last.removed) - 1 : hunk.old_line - 1]
            sides = (*last.removed, *kept, *hunk.removed), (*last.added, *kept, *hunk.added)
            if _only_reorders(joined := Hunk(last.old_line, last.new_line, *sides)):
                hunks[-1] = joined
                continue
        hunks.append(hunk)
    return hunks


def _only_reorders(hunk: Hunk) -> bool:
    old, new = ([*filter(None, map(bytes.strip, side))] for side in (hunk.removed, hunk.added))
    return old != new and sorted(old) == sorted(new)


def _span_of_lines(file: Text, line: int, count: int) -> Span:
    start, end = file.start_of_line(line), file.start_of_line(line + count)
    tokens = tokens_around(file, start, max(start, end - 1))
    return Span.between(file, tokens, start, end)


def _steps_by_line(old: Span, new: Span) -> list[list[_Ranges]]:
    matcher = SequenceMatcher(None, texts_of(old.own), texts_of(new.own), autojunk=False)
    groups: list[list[_Ranges]] = []
    for tag, i, j, k, m in matcher.get_opcodes():
        step = (old.first + i, old.first + j, new.first + k, new.first + m)
        if tag == "equal" or {*texts_of(old.own[i:j]), *texts_of(new.own[k:m])} <= {b",", b";"}:
            continue
        between = range(groups[-1][-1][1], step[0] + 1) if groups else None
        if between and not any(map(old.is_line_break, between)):
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups
