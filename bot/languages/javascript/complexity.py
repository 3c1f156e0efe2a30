"""What adds to a function's McCabe index."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter

_DECISIONS = frozenset({"if_statement", "for_statement", "while_statement"})


def decision_points(raw: tree_sitter.Node) -> int:
    return int(raw.type in _DECISIONS)
