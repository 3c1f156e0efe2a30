"""A snapshot seen as source code: parsed files, and the files that hold given words."""

from __future__ import annotations

import posixpath
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from bot.engine.model import limits
from bot.engine.model.snapshot import Snapshot
from bot.engine.syntax.language import Language
from bot.engine.syntax.memo import Memo, remembered
from bot.engine.syntax.nodes import WORD, Source, offsets_in
from bot.engine.syntax.text import Text
from bot.errors import UserError

# Splitting every file into words costs as much as this many plain searches.
SEARCHES_BEFORE_INDEXING = 24
_BYTES_LIKE_LISTING_A_FILE = 500
_TO_WORDS = bytes(
    b if chr(b).isascii() and (chr(b).isalnum() or b == 95) else 32 for b in range(256)
)


def split_into_words(content: bytes) -> list[bytes]:
    return content.translate(_TO_WORDS).split()


def is_text(content: bytes) -> bool:
    """And small enough to be looked at."""
    return len(content) <= limits.FILE_BYTES and b"\0" not in content


class Project:
    def __init__(self, snapshot: Snapshot, languages: Sequence[Language]) -> None:
        self.snapshot = snapshot
        self.languages = languages
        self.skipped: dict[str, str] = {}
        self.memo: Memo = {}
        self._by_suffix = {suffix: each for each in languages for suffix in each.suffixes}
        self._sources: dict[str, Source | None] = {}
        self._read: dict[str, bytes] = {}  # empty until a search has needed every file
        self._holders: dict[str, set[str]] = {}

    def language_of(self, path: str) -> Language | None:
        return self._by_suffix.get(path[path.rfind(".") :])

    def content_of(self, path: str) -> bytes:
        """Empty if there is no such file."""
        read = self._read.get(path)
        return (self.snapshot.read(path) or b"") if read is None else read

    def source(self, path: str) -> Source | None:
        """None if the file is missing or not code; one that cannot be parsed goes in `skipped`."""
        if path not in self._sources:
            content = self.snapshot.read(path) if self.language_of(path) else None
            self._sources[path] = None if content is None else self._parsed(path, content)
        return self._sources[path]

    @remembered
    def text(self, path: str) -> Text | None:
        """Any file in UTF-8, and a source file in its own encoding. That one is its `Source`."""
        if source := self.source(path):
            return source
        content = self.snapshot.read(path)
        if content is None or not is_text(content):
            return None
        encoding = "utf-8-sig" if content.startswith(BOM_UTF8) else "utf-8"
        try:
            return Text(path, content.decode(encoding).encode(), encoding)
        except UnicodeError:
            return None

    def _parsed(self, path: str, content: bytes) -> Source | None:
        language = self.language_of(path)
        assert language is not None
        if len(content) > limits.FILE_BYTES:
            self.skipped[path] = f"larger than {limits.FILE_BYTES:,} bytes"
            return None
        try:
            encoding = language.encoding_of(content)
            text = content.decode(encoding).encode()
        except (SyntaxError, UnicodeError, LookupError):
            self.skipped[path] = "not text in the encoding that it declares"
            return None
        source = Source(path, text, encoding, language, self)
        if source.root.raw.descendant_count > limits.FILE_NODES:
            self.skipped[path] = f"more than {limits.FILE_NODES:,} pieces of syntax"
            return None
        if source.root.raw.has_error:
            self.skipped[path] = "syntax error"
            return None
        return source

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        suffixes, read = tuple(self._by_suffix), self.snapshot.read
        self._read = {
            path: read(path) or b"" for path in self.snapshot.paths() if path.endswith(suffixes)
        }
        return self._read

    def expect_searches(self, words: Iterable[str]) -> None:
        """Look for many words in one pass, where that is quicker than one search each."""
        needles = (word.encode() for word in words if word not in self._holders)
        wanted = set(filter(WORD.fullmatch, needles))
        if len(wanted) < SEARCHES_BEFORE_INDEXING:
            return
        self._holders.update({word.decode(): set() for word in wanted})
        for path, content in self._contents.items():
            for word in wanted.intersection(split_into_words(content)):
                self._holders[word.decode()].add(path)

    def holders(self, word: str) -> set[str]:
        """Every source file that holds the word."""
        if word not in self._holders:
            self._holders[word] = self._holding(word, self._contents)
        return self._holders[word]

    def _holding(self, word: str, paths: Iterable[str]) -> set[str]:
        needle, contents = word.encode(), self._contents
        likely = (path for path in paths if needle in contents[path])
        return {
            path for path in likely if next(offsets_in(contents[path], needle), None) is not None
        }

    def paths_holding(self, words: Collection[str], language: Language) -> list[str]:
        # Other characters are spelt differently in each encoding, so they cannot rule a file out.
        ordered = sorted((word for word in words if word.isascii()), key=len, reverse=True)
        paths = self.holders(ordered[0]) if ordered else set(self._contents)
        for word in ordered[1:]:
            if word in self._holders:
                paths = paths & self._holders[word]
            else:
                paths = self._holding(word, paths)
        return sorted(path for path in paths if self.language_of(path) is language)

    def paths_near(self, path: str, words: Collection[str]) -> list[str]:
        """Like `paths_holding`, among so few of the nearest files that any tree is as quick."""
        nearby = self._contents_near(posixpath.dirname(path), self.language_of(path))
        needles = [word.encode() for word in words]
        return [p for p, text in nearby.items() if all(map(text.__contains__, needles))]

    @remembered
    def _contents_near(self, folder: str, language: Language | None) -> dict[str, bytes]:
        nearby: dict[str, bytes] = {}
        room = limits.BYTES_SEARCHED_FOR_COPIES
        for other in self._outwards_from(folder):
            if other not in nearby and self.language_of(other) is language:
                with suppress(UserError):  # a partial clone lacks its largest files
                    nearby[other] = self.snapshot.read(other) or b""
                    room -= len(nearby[other])
            if (room := room - _BYTES_LIKE_LISTING_A_FILE) <= 0:
                break
        return nearby

    def _outwards_from(self, folder: str) -> Iterator[str]:
        yield from self.snapshot.paths(folder)
        if folder:
            yield from self._outwards_from(posixpath.dirname(folder))

    def sources(self, paths: Iterable[str]) -> Iterator[Source]:
        return (source for path in paths if (source := self.source(path)))
