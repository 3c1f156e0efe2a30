"""Imports that declare the same names as before, and take them from somewhere else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.engine.diff.alignment import Pair
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role


def changed_origins(gone: Sequence[Node], come: Sequence[Node]) -> Iterator[Pair]:
    """The old and the new module, or the old and the new name behind an alias."""
    successors = {_declared_by(statement): statement for statement in come}
    for before in gone:
        declared = _declared_by(before)
        if declared and (after := successors.get(declared)):
            yield from _moved(before, after) or _renamed_behind_aliases(before, after)


def _moved(before: Node, after: Node) -> list[Pair]:
    module_named_by = before.source.language.module_named_by
    old, new = (next(filter(module_named_by, side.walk()), None) for side in (before, after))
    if old and new and old.field == new.field and module_named_by(old) != module_named_by(new):
        return [(old, new)]
    return []


def _declared_by(statement: Node) -> frozenset[str]:
    return frozenset(node.text for node in statement.walk() if names.is_declaration(node))


def _renamed_behind_aliases(before: Node, after: Node) -> list[Pair]:
    def originals(statement: Node) -> dict[str, Node]:
        leaves = [node for node in statement.walk() if node.role is Role.NAME]
        return {b.text: a for a, b in pairwise(leaves) if names.is_imported_under_alias(a)}

    old, new = originals(before), originals(after)
    return [
        (name, new[alias]) for alias, name in old.items() if new.get(alias, name).text != name.text
    ]
