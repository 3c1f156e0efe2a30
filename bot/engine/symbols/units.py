"""Measures functions: their lines of code and their McCabe index.

A unit is a function with a body, other than a nameless one that is a single expression: that
belongs to the code around it. A unit inside another counts for itself alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.engine.model.results import Unit
from bot.engine.symbols import names
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, Source

if TYPE_CHECKING:
    import tree_sitter

_NAMELESS = "(anonymous)"
_HIGHEST_SAFE_MCCABE = 10  # the limit that McCabe himself proposed
_Span = tuple[int, int]


def units_of(source: Source) -> list[Unit]:
    """In the order in which they start."""
    units = []
    _, _, pending = _survey(source.root)
    while pending:
        function = pending.pop()
        decisions, not_code, inner = _survey(function)
        units.append((function.start, _unit(function, decisions, not_code)))
        pending += inner
    return [unit for _, unit in sorted(units, key=lambda each: each[0])]


def unit_around(node: Node) -> Unit | None:
    function = next(filter(_is_unit, (node, *node.ancestors())), None)
    return _measured(function) if function else None


@remembered
def _measured(function: Node) -> Unit:
    decisions, not_code, _ = _survey(function)
    return _unit(function, decisions, not_code)


def is_risky(unit: Unit) -> bool:
    return unit.mccabe > _HIGHEST_SAFE_MCCABE


def _is_unit(node: Node) -> bool:
    body = node.child("body") if node.role is Role.FUNCTION else None
    return body is not None and (body.role is Role.BLOCK or bool(names.name_of(node)))


def _survey(top: Node) -> tuple[int, list[_Span], list[Node]]:
    """Its own decisions, the spans in it that are not its own code, and the units in it.

    The parser's nodes are walked, since making the engine's for all of them takes twice as long.
    """
    language = top.source.language
    decisions, not_code, inner = 0, [], []
    pending = list(top.raw.named_children)
    while pending:
        raw = pending.pop()
        kind = raw.type
        if kind in language.layout or (kind == "expression_statement" and _is_prose(raw)):
            not_code.append((raw.start_byte, raw.end_byte))
        elif language.roles.get(kind) is Role.FUNCTION and (unit := _unit_at(raw, top)):
            inner.append(unit)
            not_code.append((min(top.source.line_end(unit.start), unit.end), unit.end))
        else:
            decisions += language.decision_points(raw)
            pending += raw.named_children
    return decisions, not_code, inner


def _is_prose(statement: tree_sitter.Node) -> bool:
    return statement.named_child_count == 1 and statement.named_children[0].type == "string"


def _unit_at(raw: tree_sitter.Node, top: Node) -> Node | None:
    node = top.child_at(raw.start_byte)
    while node is not None and node.raw != raw:
        node = node.child_at(raw.start_byte)
    return node if node and _is_unit(node) else None


def _unit(function: Node, decisions: int, not_code: Sequence[_Span]) -> Unit:
    source = function.source
    owners = (each for each in function.ancestors() if each.role in DEFINITIONS)
    path = [names.name_of(function) or _NAMELESS, *filter(None, map(names.name_of, owners))]
    last = source.line_of(max(function.end - 1, function.start))
    lines = _lines_of_code(function, not_code)
    return Unit(".".join(reversed(path)), function.line, last, lines, 1 + decisions)


def _lines_of_code(function: Node, not_code: Sequence[_Span]) -> int:
    text, at, kept = function.source.text, function.start, []
    for start, end in sorted(not_code):
        if start < function.end:
            kept += [text[at:start], b"\n" if b"\n" in text[start:end] else b""]
            at = max(at, end)
    kept.append(text[at : function.end])
    return sum(1 for line in b"".join(kept).split(b"\n") if line.strip())
