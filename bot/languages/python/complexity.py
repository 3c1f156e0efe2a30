"""What adds to a function's McCabe index."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter

_DECISIONS = frozenset(
    {
        "if_statement",
        "elif_clause",
        "conditional_expression",
        "boolean_operator",
        "for_statement",
        "while_statement",
        "for_in_clause",
        "if_clause",
        "except_clause",
    }
)


def decision_points(raw: tree_sitter.Node) -> int:
    if raw.type == "case_clause":  # `case _:` is an `else`
        return int(raw.named_children[0].text != b"_")
    return int(raw.type in _DECISIONS)
