"""Whether a definition says that it is deprecated."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import DEFINITIONS, SEQUENCES, Node, Role, Source, title_of

_MARK = re.compile(rb"@[\w.]*deprecated\b")  # a decorator, or a tag in a comment
_WARNING = re.compile(rb"(?s)[\w.]*(deprecated?\(|[wW]arn\w*\(.*(DeprecationWarning|deprecated))")
_END_OF_HEADING = re.compile(rb"(?m)^\s*(?![@*/\s)])")


@remembered
def mentions_of_deprecation(source: Source) -> int:
    return source.text.count(b"eprecat")


def decorators_of(definition: Node) -> list[Node]:
    siblings, start = definition.siblings, definition.index
    while start and siblings[start - 1].role is Role.DECORATOR:
        start -= 1
    return siblings[start : definition.index]


def is_deprecated(definition: Node) -> bool:
    """As a whole: a warning under a condition is about one way of calling it."""
    source = definition.source
    if not mentions_of_deprecation(source):
        return False
    item = next(n for n in (definition, *definition.ancestors()) if _is_item(n))
    above = item.siblings[: item.index - len(decorators_of(item))]
    block = item.parent
    start = above[-1].end if above else block.start if block and block.parent else 0
    if _MARK.search(source.text, start, definition.start):
        return True
    body = definition.child("body")
    if body and definition.role is Role.CLASS:
        made_by = (*source.language.constructors, "__new__")
        return any(is_deprecated(each) for each in body.children if title_of(each) in made_by)
    plain = [each for each in body.children if each.kind == "expression_statement"] if body else []
    return any(_WARNING.match(each.code) for each in plain[:2])


def _is_item(node: Node) -> bool:
    """A statement, or an entry of an object."""
    return node.parent is None or node.parent.role in SEQUENCES


def marked_definitions(source: Source) -> Iterator[Node]:
    for mark in _MARK.finditer(source.text):
        code = _END_OF_HEADING.search(source.text, source.line_end(mark.end()))
        leaf = source.root.leaf_at(code.end()) if code else None
        definition = (leaf.statement.child("declaration") or leaf.statement) if leaf else None
        if definition and definition.role in DEFINITIONS:
            yield definition
