"""Parses each dialect, and respells valid code that its grammar refuses.

A respelling leaves every byte in its place, so the tree still describes the original text.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import cache

import tree_sitter

_DIALECTS = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}
_VARIANCE = re.compile(rb"([<,]\s*)(in out |in |out )(?=[A-Z_])")
_USING = re.compile(rb"\b(await )?using(?= [\w$]+ ?[=:])")
_OPENS_WITH_TYPES = re.compile(rb"\n[ \t]+<")
_BEFORE_GENERIC_SIGNATURE = re.compile(
    rb"((?:[\w\])}\"']|(?<!=)>)\r?\n(?:[ \t]*(?:/\*|\*|//).*\n|\r?\n)*+[ \t]*)[ \t](?=<[\w\r\n])"
)
_KEYWORD = rb"(?:class|for|default|in|case|delete|new|var|function|null|catch|finally|try)"


def _as_a_name(found: re.Match[bytes]) -> bytes:
    return b"_" * len(found[0])


def _as_space(found: re.Match[bytes]) -> bytes:
    return b" " * len(found[0])


# Tried in turn, and only on a file that does not parse. Inside a string, they change no node.
_RESPELLINGS: tuple[tuple[bytes, Callable[[re.Match[bytes]], bytes]], ...] = (
    (rb"(?<=\s)%b(?==[\"'{]|\s*/?>)" % _KEYWORD, _as_a_name),  # <a class="x">
    (rb"(?<= as )%b\b|\b%b(?= as )" % (_KEYWORD, _KEYWORD), _as_a_name),  # export { a as delete }
    (rb"(?<=\s)in(?=\w*\??:)", _as_a_name),  # a member `in2` after one with no semicolon
    (rb"import\((['\"])[^'\"\n]*\1\)(?=\.[A-Z]|>)", _as_a_name),  # import("a").B[]
    (rb"(?<=export )type(?= \*)", _as_space),
    (rb"(?<=['\"] )assert(?= \{)", lambda _: b"with  "),
    (rb"&(?=\w+=| \w)(?<!&&)", _as_a_name),  # a bare ampersand in JSX
)


def parse(path: str, text: bytes, old: tree_sitter.Tree | None) -> tree_sitter.Tree:
    dialect = _DIALECTS.get(posixpath.splitext(path)[1], "javascript")
    parser = _parser(dialect)
    respelt = text if dialect == "javascript" else _as_typescript_wants(text, dialect)
    if respelt != text and not (tree := parser.parse(respelt)).root_node.has_error:
        return tree
    tree = parser.parse(text, old) if old else parser.parse(text)
    return _respelt_until_whole(parser, respelt) or tree if tree.root_node.has_error else tree


@cache
def _parser(dialect: str) -> tree_sitter.Parser:
    if dialect == "javascript":
        from tree_sitter_javascript import language
    elif dialect == "tsx":
        from tree_sitter_typescript import language_tsx as language
    else:
        from tree_sitter_typescript import language_typescript as language
    return tree_sitter.Parser(tree_sitter.Language(language()))


def _as_typescript_wants(text: bytes, dialect: str) -> bytes:
    """These may parse without an error, as something else."""
    text = _VARIANCE.sub(lambda found: found[1] + b" " * len(found[2]), text)
    if b"using " in text:
        text = _USING.sub(lambda found: b"const".ljust(len(found[0])), text)
    # In TSX, a line that opens with `<` is more likely an element.
    is_plain = dialect == "tsx" or not _OPENS_WITH_TYPES.search(text)
    return text if is_plain else _BEFORE_GENERIC_SIGNATURE.sub(rb"\1;", text)


def _respelt_until_whole(parser: tree_sitter.Parser, text: bytes) -> tree_sitter.Tree | None:
    for refused, respelling in _RESPELLINGS:
        text, count = re.subn(refused, respelling, text)
        if count and not (tree := parser.parse(text)).root_node.has_error:
            return tree
    return None
