"""Any text as a row of words and signs, so that copies compare equal however they are laid out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LETTER = rb"[\w\x80-\xff]"
_COMMENT_MARK = rb"(?://[/!]?|\#+:?(?=\s)|\*(?=\s))"
_WAITING = rb"\b(?:await|async) "
# A sentence is the same sentence in a comment, and a twin differs by what it waits for.
_GAP = rb"(?:(?:\n|^)[ \t]*+" + _COMMENT_MARK + rb"?|[ \t\r\f\v]|" + _WAITING + rb")*+"
_LINK = rb"https?://[^\s<>\"'`()\[\]{}|\\]*[\w/]"
_COMPOUND = rb"%s+(?:-%s+|\.\d\w*)*" % (_LETTER, _LETTER)  # `dry-run` and `v1.2` are one word
_TOKEN = re.compile(rb"%s(%s|%s|\S|\Z)" % (_GAP, _LINK, _COMPOUND), re.MULTILINE)
_WORD = re.compile(_LETTER)
_COMMENT = re.compile(rb"[ \t]*(?:%s|/\*|<!--)" % _COMMENT_MARK)
_IMPORT = re.compile(rb"\s*(import|from \S+ import|(pub )?use)\s|.*\brequire\(|\s*\"[\w.-]+/\S+\"$")


class Token(NamedTuple):
    text: bytes  # the same for either kind of quote
    start: int
    end: int


def tokens_in(text: bytes, start: int, end: int) -> list[Token]:
    return [
        Token(b'"' if found[1] == b"'" else found[1], *found.span(1))
        for found in _TOKEN.finditer(text, start, end)
        if found[1]
    ]


def texts_of(tokens: Iterable[Token]) -> tuple[bytes, ...]:
    return tuple(token.text for token in tokens)


def words_of(tokens: Iterable[Token]) -> list[bytes]:
    return [token.text for token in tokens if _WORD.match(token.text)]


def is_link(text: bytes) -> bool:
    return text.startswith((b"http://", b"https://"))


def waits(text: bytes) -> bool:
    return re.search(_WAITING, text) is not None


def is_comment(line: bytes) -> bool:
    return _COMMENT.match(line) is not None


def looks_like_import(line: bytes) -> bool:
    return _IMPORT.match(line) is not None


def finder_of(tokens: Sequence[Token]) -> re.Pattern[bytes]:
    """It may also match a part of a longer word at either end."""
    parts = (rb"[\"']" if each.text == b'"' else re.escape(each.text) for each in tokens)
    return re.compile(_GAP.join(parts), re.MULTILINE)
