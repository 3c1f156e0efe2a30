"""Type annotations, which say something about one declaration and are often never evaluated."""

from __future__ import annotations

from bot.engine import names
from bot.engine.syntax import Node, Role

_FIELDS = ("type", "return_type")


def annotation_around(node: Node) -> Node | None:
    while node.parent is not None and not node.is_statement:
        if node.field in _FIELDS:
            return node
        node = node.parent
    return None


def annotated_name(node: Node) -> str:
    """The parameter, variable or function whose annotation holds the node."""
    annotation = annotation_around(node)
    owner = annotation.parent if annotation else None
    if owner is None:
        return ""
    if owner.role is Role.FUNCTION:
        return names.name_of(owner)
    return (owner.child("name") or owner.children[0]).last_name
