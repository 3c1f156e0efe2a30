"""What a Python definition promises its users, and the ways to use one without spelling it out."""

from __future__ import annotations

import re

from bot.engine.symbols.deprecation import decorators_of
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role, Source

_PROPERTIES = frozenset({"property", "cached_property", "reify"})
_NOT_TYPES = frozenset({"Literal", "Annotated"})  # their strings are values


class Contracts(Language):
    accessors = frozenset({"getattr", "hasattr", "setattr", "delattr", "object"})
    namers = frozenset(
        {"TypeVar", "TypeVarTuple", "ParamSpec", "NewType", "NamedTuple", "TypedDict"}
    )
    members_of_a_future = frozenset({"close", "send", "throw"})
    runs_unless_awaited = False
    unpacks_exactly = True
    # Sphinx, Google and NumPy style.
    documented_parameter = re.compile(
        rb"(?m)^[ \t]*(?::(?:param|type|arg|keyword)(?: [^:\n]+)? (\w+):|(\w+)(?: \([^\n]*\))? ?:)"
    )

    def defers_annotations(self, source: Source) -> bool:
        return b"from __future__ import annotations" in source.text

    def is_property(self, function: Node) -> bool:
        return not _PROPERTIES.isdisjoint(_decorator_names(function))

    def is_abstract(self, function: Node) -> bool:
        return "abstractmethod" in _decorator_names(function)

    def documentation_of(self, function: Node) -> tuple[int, int]:
        body = function.child("body")
        first = body.raw.named_children[0] if body and body.raw.named_child_count else None
        is_prose = first is not None and [c.type for c in first.children] == ["string"]
        return (first.start_byte, first.end_byte) if first and is_prose else (0, 0)

    def declarations_for(self, path: str) -> str:
        return f"{path}i" if path.endswith(".py") else ""

    def is_quoted_type(self, literal: Node) -> bool:
        node = literal
        while literal.kind == "text" and node.parent and not node.is_statement:
            if node.field in ("type", "return_type"):
                return True
            node = node.parent
            if node.role is Role.CALL or node.children[0].last_name in _NOT_TYPES:
                break
        return False


def _decorator_names(function: Node) -> list[str]:
    return [each.children[-1].last_name for each in decorators_of(function)]
