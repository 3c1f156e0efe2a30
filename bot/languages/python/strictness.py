"""A strict check of a rewritten statement, since tree-sitter accepts some invalid code."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterable

from bot.engine.syntax.language import Language
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, Source

_DEEPEST_STATEMENT = 150
_VERSIONS = range(7, sys.version_info.minor + 1)  # those that `ast` can stand in for


class Strictness(Language):
    def parses_strictly(self, statement: Node, models: Iterable[Source]) -> bool:
        if _is_too_deep(statement):
            return False
        code = _standalone(statement)
        needed = _oldest_version_for(code)
        if needed == _VERSIONS.start:
            return True
        is_in_use = any(_oldest_version_of(each) >= needed for each in models)
        return is_in_use and (needed in _VERSIONS or _is_valid_in_a_newer_version(code))


@remembered
def _oldest_version_of(source: Source) -> int:
    return (
        _VERSIONS.start if _is_too_deep(source.root) else _oldest_version_for(source.text.decode())
    )


def _oldest_version_for(code: str) -> int:
    """The minor version. Past the running one if that refuses the code."""
    with warnings.catch_warnings(action="ignore"):
        for version in _VERSIONS:
            try:
                ast.parse(code, feature_version=(3, version))
            except (SyntaxError, ValueError):
                continue
            return version
    return _VERSIONS.stop


def _is_valid_in_a_newer_version(code: str) -> bool:
    import libcst  # slow to load

    try:
        libcst.parse_module(code)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError):
        return False
    return True


def _is_too_deep(statement: Node) -> bool:
    """A parser that recurses without a limit would take the process down with it."""
    level = [statement.raw]
    for depth in range(_DEEPEST_STATEMENT):
        left = _DEEPEST_STATEMENT - depth
        level = [child for raw in level if raw.descendant_count > left for child in raw.children]
        if not level:
            return False
    return True


def _standalone(statement: Node) -> str:
    """Under an `if`, the statement keeps its indentation, and so do strings that span lines."""
    source, code = statement.source, statement.code
    indent = source.indent_at(statement.start)
    if statement.role is Role.DECORATOR:
        code += b"\n" + indent + b"def f(): pass"
    elif statement.role in DEFINITIONS and (body := statement.child("body")) and body.children:
        code = source.text[statement.start : body.start] + b"pass"  # the body is checked apart
    return ((b"if 1:\n" if indent else b"") + indent + code + b"\n").decode()
