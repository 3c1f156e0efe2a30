"""Parses a text once. Base and head share most files, and so do one push and the next."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache

if TYPE_CHECKING:
    import tree_sitter

    from bot.engine.language import Language
    from bot.engine.splices import Splice
    from bot.engine.syntax import Source

_BYTES_KEPT = 3_000_000  # a tree takes about 26 times its source

_trees: LRUCache[tuple[str, bytes], tree_sitter.Tree] = LRUCache(
    _BYTES_KEPT, lambda tree: min(tree.root_node.end_byte + 100, _BYTES_KEPT)
)


def parsed(language: Language, path: str, text: bytes) -> tree_sitter.Tree:
    key = posixpath.splitext(path)[1], text
    tree = _trees.get(key)
    if tree is None:
        tree = _trees[key] = language.parse(path, text)
    return tree


def parsed_again(source: Source, changes: Sequence[Splice], text: bytes) -> tree_sitter.Tree:
    """`text` is the source with the changes. Only what lies between the outermost ones is new."""
    start, end = min(each.start for each in changes), max(each.end for each in changes)
    new_end = end + len(text) - len(source.text)
    old = source.tree.copy()
    points = _point(text, start), _point(source.text, end), _point(text, new_end)
    old.edit(start, end, new_end, *points)
    return source.language.parse(source.path, text, old)


def _point(text: bytes, offset: int) -> tuple[int, int]:
    return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
