"""A text file and its lines, whatever its language."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from bot.engine.model.results import Place
from bot.engine.syntax.memo import Memo


class Text:
    """`text` is UTF-8, whatever the file's own encoding."""

    def __init__(self, path: str, text: bytes, encoding: str) -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.memo: Memo = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(rb"\n", self.text))]

    @cached_property
    def newline(self) -> bytes:
        end = self.text.find(b"\n")
        return b"\r\n" if end > 0 and self.text[end - 1 : end] == b"\r" else b"\n"

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def start_of_line(self, line: int) -> int:
        """A line before the first or after the last is at that end of the text."""
        starts = self._line_starts
        return starts[max(line, 1) - 1] if line <= len(starts) else len(self.text)

    def line_start(self, offset: int) -> int:
        return self.text.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Where the next line starts."""
        return self.text.find(b"\n", offset) + 1 or len(self.text)

    def indent_at(self, offset: int) -> bytes:
        line = self.line_at(offset)
        return line[: len(line) - len(line.lstrip(b" \t"))]

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    def line_at(self, offset: int) -> bytes:
        return self.text[self.line_start(offset) : self.line_end(offset)]

    def place(self, start: int, end: int) -> Place:
        return Place(self.path, self.line_of(start), self.line_of(max(end - 1, start)))
