"""Where a node is, as people say it."""

from __future__ import annotations

from dataclasses import replace

from bot.engine.model.results import Place
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role


def place_of(node: Node, start: int | None = None, end: int | None = None) -> Place:
    is_named = node.role is Role.FUNCTION and names.name_of(node)
    return replace(
        node.source.place(node.start if start is None else start, node.end if end is None else end),
        class_name=names.name_of(node.enclosing(Role.CLASS)),
        function=names.name_of(node if is_named else names.named_function_around(node)),
    )
