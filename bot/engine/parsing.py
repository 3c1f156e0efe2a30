"""Parses a text once. Base and head share most files, and so do one push and the next."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from cachetools import LRUCache

if TYPE_CHECKING:
    import tree_sitter

    from bot.engine.language import Language

BYTES_KEPT_PARSED = 2_000_000  # a tree takes about 26 times its source

_trees: LRUCache[tuple[str, bytes], tree_sitter.Node] = LRUCache(
    BYTES_KEPT_PARSED, lambda root: min(root.end_byte + 100, BYTES_KEPT_PARSED)
)


def parsed(language: Language, path: str, text: bytes) -> tree_sitter.Node:
    key = posixpath.splitext(path)[1], text
    root = _trees.get(key)
    if root is None:
        root = _trees[key] = language.parse(path, text)
    return root
