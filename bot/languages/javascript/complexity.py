"""What adds to a function's McCabe index."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter

_DECISIONS = frozenset(
    {
        "if_statement",
        "ternary_expression",
        "for_statement",
        "for_in_statement",
        "while_statement",
        "do_statement",
        "switch_case",
        "catch_clause",
    }
)
_SHORT_CIRCUITS = frozenset({"&&", "||", "??", "&&=", "||=", "??="})


def decision_points(raw: tree_sitter.Node) -> int:
    kind = raw.type
    if kind in ("binary_expression", "augmented_assignment_expression"):
        operator = raw.child_by_field_name("operator")
        return int(operator is not None and operator.type in _SHORT_CIRCUITS)
    return int(kind in _DECISIONS)
