"""Parses a text once. Base and head share most files, and so do one push and the next."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from cachetools import LRUCache

if TYPE_CHECKING:
    import tree_sitter

    from bot.engine.language import Language

_BYTES_KEPT = 2_000_000  # a tree takes about 26 times its source

_trees: LRUCache[tuple[str, bytes], tree_sitter.Node] = LRUCache(
    _BYTES_KEPT, lambda root: min(root.end_byte + 100, _BYTES_KEPT)
)


def parsed(
    language: Language, path: str, text: bytes, *, is_draft: bool = False
) -> tree_sitter.Node:
    """A draft is kept only if there is room. Evicting a tree that is in use would free nothing."""
    key = posixpath.splitext(path)[1], text
    root = _trees.get(key)
    if root is None:
        root = language.parse(path, text)
        if not is_draft or _trees.currsize + _trees.getsizeof(root) <= _trees.maxsize:
            _trees[key] = root
    return root
