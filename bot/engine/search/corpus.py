"""The text files nearest to a pull request's changes, so few that any tree is as quick."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

from bot.engine.change.pull_request import PullRequest
from bot.engine.diff.corrections import Span, tokens_around
from bot.engine.model import limits
from bot.engine.search.words import contents
from bot.engine.syntax.paths import is_document, is_test, may_be_written_by_hand
from bot.engine.syntax.project import is_text
from bot.engine.syntax.text import Text
from bot.engine.syntax.tokens import Token, finder_of, texts_of, words_of
from bot.errors import UserError

_MOST_PATHS = 4_000


class Corpus:
    """Its files are not parsed, so they are not the project's own `Text`s."""

    def __init__(self, pull: PullRequest) -> None:
        self._pull = pull
        self._holders: dict[bytes, list[str]] = {}
        self._files: dict[str, Text] = {}

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        found, room = {}, limits.BYTES_SEARCHED_FOR_PASSAGES
        for path in self._likeliest_first():
            with suppress(UserError):  # a partial clone lacks its largest files
                if is_text(content := self._pull.head.content_of(path)):
                    found[path] = content
                if (room := room - len(content)) <= 0:
                    break
        return found

    def _likeliest_first(self) -> list[str]:
        changed = [each.new_path for each in self._pull.line_diffs if each.new_path]
        homes = {posixpath.dirname(path) for path in changed}
        folders = {home[:at] for home in homes for at, sign in enumerate(f"{home}/") if sign == "/"}
        inner_first = sorted({"", *folders}, key=lambda folder: (-len(folder), folder))
        listings = (islice(self._pull.head.snapshot.paths(f), _MOST_PATHS) for f in inner_first)
        paths = filter(may_be_written_by_hand, dict.fromkeys(chain(changed, *listings)))
        suffixes = set(map(suffix_of, changed))
        return sorted(
            islice(paths, _MOST_PATHS),
            key=lambda path: (
                is_test(path),
                suffix_of(path) not in suffixes,
                not is_document(path),
            ),
        )

    def holders(self, word: bytes) -> list[str]:
        """Also as a part of a longer word."""
        if word not in self._holders:
            self._holders[word] = [path for path, text in self._contents.items() if word in text]
        return self._holders[word]

    def spans_like(self, phrase: Sequence[Token]) -> Iterator[Span]:
        """In reviewed files; none for a phrase without a word."""
        words = sorted(set(words_of(phrase)), key=lambda word: (-len(word), word))
        wanted, finder = texts_of(phrase), None
        for path in self.holders(words[0]) if words else ():
            content = self._contents[path]
            if not all(map(content.__contains__, words)):
                continue
            finder = finder or finder_of(phrase)
            if not (finder.search(content) and (file := self._file(path))):
                continue
            for found in finder.finditer(file.text):
                span = Span.between(file, tokens_around(file, *found.span()), *found.span())
                if texts_of(span.own) == wanted:
                    yield span

    def spans_of(self, word: bytes) -> Iterator[Span]:
        return self.spans_like([Token(word, 0, len(word))])

    def _file(self, path: str) -> Text | None:
        if path not in self._files and self._pull.files.is_reviewed(path):
            with suppress(UnicodeError):
                self._files[path] = Text(
                    path, self._contents[path].decode("utf-8-sig").encode(), ""
                )
        return self._files.get(path)


class WholeTree(Corpus):
    """For a count that must be right."""

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        return contents(self._pull.head)


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1]
