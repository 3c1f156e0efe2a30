"""Parses a text once. Base and head share most files, and so do one push and the next."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import TYPE_CHECKING

from cachetools import LRUCache

if TYPE_CHECKING:
    import tree_sitter

_BYTES_KEPT = 3_000_000  # a tree takes about 26 times its source

_trees: LRUCache[tuple[str, bytes], tree_sitter.Tree] = LRUCache(
    _BYTES_KEPT, lambda tree: min(tree.root_node.end_byte + 100, _BYTES_KEPT)
)


def parsed(
    parse: Callable[[str, bytes], tree_sitter.Tree], path: str, text: bytes
) -> tree_sitter.Tree:
    key = posixpath.splitext(path)[1], text
    tree = _trees.get(key)
    if tree is None:
        tree = _trees[key] = parse(path, text)
    return tree
