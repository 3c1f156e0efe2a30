"""What a JavaScript definition promises its users, and the ways to use one without naming it."""

from __future__ import annotations

import posixpath
import re

from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role

_ELEMENTS = ("jsx_opening_element", "jsx_self_closing_element")
_DECLARED_IN = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}


class Contracts(Language):
    accessors = frozenset({"spyOn", "stub", "spy", "method", "replaceProperty"})
    members_of_a_future = frozenset({"then", "catch", "finally"})
    runs_unless_awaited = True
    unpacks_exactly = False
    documented_parameter = re.compile(rb"@param\s+(?:\{[^\n]*\}\s+)?\[?(\w+)(?![\w.])")

    def is_property(self, function: Node) -> bool:
        return any(child.role is Role.TOKEN and child.text == "get" for child in function.children)

    def is_abstract(self, function: Node) -> bool:
        return function.kind == "abstract_method_signature"

    def documentation_of(self, function: Node) -> tuple[int, int]:
        text, end = function.source.text, function.source.line_start(function.start)
        is_documented = text[max(end - 200, 0) : end].rstrip().endswith(b"*/")
        return (max(text.rfind(b"/*", 0, end), 0), end) if is_documented else (0, 0)

    def declarations_for(self, path: str) -> str:
        stem, suffix = posixpath.splitext(path)
        return stem + _DECLARED_IN[suffix] if suffix in _DECLARED_IN else ""

    def keys_given_to(self, function: Node) -> list[Node]:
        if function.parent and function.parent.kind in _ELEMENTS:
            return [each.children[0] for each in function.siblings if each.kind == "jsx_attribute"]
        arguments = function.siblings[-1].children if function.is_first_in(Role.CALL) else []
        items = arguments[0].children if arguments and arguments[0].kind == "object" else []
        return [each.children[0] for each in items if each.role is Role.KEYED]

    def keys_taken_by(self, function: Node) -> list[Node]:
        listed = function.child_in(Role.PARAMETERS)
        first = next(iter(listed.children), None) if listed else None
        pattern = (first.child("pattern") or first.child("left") or first) if first else None
        items = pattern.children if pattern and pattern.kind == "object_pattern" else []
        if any(each.kind == "rest_pattern" for each in items):
            return []
        return [each.children[0] if each.children else each for each in items]
