"""Python's grammar in the engine's terms."""

from __future__ import annotations

import io
import re
import tokenize
from functools import cache

import tree_sitter

from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role

_ROLES = {
    Role.NAME: "identifier",
    Role.LITERAL: "integer float true false none ellipsis string_content type_conversion "
    "import_prefix",
    Role.MEMBER: "attribute",
    Role.CALL: "call",
    Role.KEYED: "keyword_argument pair",
    Role.SPREAD: "list_splat dictionary_splat",
    Role.ASSIGNMENT: "assignment",
    Role.ARGUMENTS: "argument_list",
    Role.PARAMETERS: "parameters",
    Role.LIST: "list set dictionary tuple list_pattern with_clause type_parameter",
    Role.BLOCK: "block",
    Role.FUNCTION: "function_definition lambda",
    Role.CLASS: "class_definition",
    Role.DECORATOR: "decorator",
    Role.IMPORT: "import_statement import_from_statement future_import_statement",
}


@cache
def _parser() -> tree_sitter.Parser:
    import tree_sitter_python

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))


class Trees(Language):
    roles = {kind: role for role, kinds in _ROLES.items() for kind in kinds.split()}  # noqa: RUF012
    same_kinds = dict.fromkeys(("expression_list", "pattern_list", "tuple_pattern"), "tuple")
    wrappers = frozenset({"parenthesized_expression", "type"})
    kinds_to_refine = frozenset(
        {
            "string",
            "is not",
            "not in",
            "block",
            "function_definition",
            "class_definition",
            "if_statement",
        }
    )
    names_for_self = frozenset({"self", "cls"})
    layout = frozenset({"comment", "line_continuation"})
    effects = frozenset({"await", "yield", "named_expression"})
    comment = re.compile(rb"#[^\r\n]*")

    def parse(
        self, path: str, text: bytes, old: tree_sitter.Tree | None = None
    ) -> tree_sitter.Tree:
        return _parser().parse(text, old) if old else _parser().parse(text)

    def encoding_of(self, content: bytes) -> str:
        return tokenize.detect_encoding(io.BytesIO(content).readline)[0]

    def refined(self, node: Node) -> Node:
        text = node.source.text
        if node.kind == "string":
            return _string(node)
        if node.role is Role.TOKEN:
            node.text = node.kind  # `is not`, however it is spaced
        elif b"#" in text[text.rfind(b"\n", 0, node.end - 1) + 1 : node.end]:
            node.end = node.outer_end = _end_of_code(node.raw)
        return node

    def children_of(self, parent: Node) -> list[Node]:
        children = super().children_of(parent)
        if parent.role is Role.BLOCK:
            return [part for child in children for part in self._statements(child)]
        if parent.kind in ("attribute", "keyword_argument"):
            label = children[-1 if parent.role is Role.MEMBER else 0]
            label.kind, label.role = "label", Role.LABEL
        elif parent.kind == "string":
            return [part for part in children if part.kind not in ("string_start", "string_end")]
        return children

    def _statements(self, statement: Node) -> list[Node]:
        if statement.kind == "decorated_definition":
            return super().children_of(statement)
        raw = statement.raw
        is_docstring = (
            statement.kind == "expression_statement"
            and raw.child_count == 1
            and raw.children[0].type in ("string", "concatenated_string")
        )
        return [] if is_docstring else [statement]


def _end_of_code(raw: tree_sitter.Node) -> int:
    """The grammar counts the comments after a block's last statement as part of the block."""
    while raw.child_count and raw.type != "string":
        index = raw.child_count - 1
        while index and (child := raw.child(index)) and child.type == "comment":
            index -= 1
        last = raw.child(index)
        assert last is not None
        if last.end_byte == last.start_byte:
            break
        raw = last
    return raw.end_byte


def _string(node: Node) -> Node:
    """A prefix wraps the plain string, so that adding or dropping one carries the text over."""
    opening, *parts, closing = node.raw.children
    text = node.source.text
    prefix = text[opening.start_byte : opening.end_byte].rstrip(b"'\"").lower()
    if any(part.type == "interpolation" for part in parts):
        return node
    plain = Node(node.raw, "text", Role.LITERAL, node.source) if prefix else node
    plain.kind, plain.role = "text", Role.LITERAL
    plain.text = f'"{text[opening.end_byte : closing.start_byte].decode()}"'.replace("\r\n", "\n")
    plain.adopt([])
    if prefix:
        plain.start = plain.outer_start = node.start + len(prefix)
        node.kind, node.text = "prefixed", prefix.decode()
        node.adopt([plain])
    return node
