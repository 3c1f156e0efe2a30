"""The three grammars in the engine's terms, with the same kinds wherever the code is the same."""

from __future__ import annotations

import re

import tree_sitter

from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role
from bot.languages.javascript import dialects

_ROLES = {
    Role.NAME: "identifier shorthand_property_identifier shorthand_property_identifier_pattern",
    Role.LABEL: "label",
    Role.SELF: "this super",
    Role.LITERAL: "number string regex true false null undefined string_fragment escape_sequence "
    "predefined_type jsx_text",
    Role.MEMBER: "member_expression",
    Role.CALL: "call_expression new_expression",
    Role.KEYED: "pair pair_pattern",
    Role.SPREAD: "spread_element",
    Role.ASSIGNMENT: "assignment_expression variable_declarator public_field_definition",
    Role.ARGUMENTS: "arguments",
    Role.PARAMETERS: "formal_parameters",
    Role.LIST: "array object array_pattern object_pattern named_imports export_clause enum_body "
    "type_arguments type_parameters tuple_type",
    Role.BLOCK: "statement_block class_body switch_body switch_case switch_default object_type",
    Role.FUNCTION: "function_declaration function_expression arrow_function method_definition "
    "generator_function generator_function_declaration function_signature method_signature "
    "abstract_method_signature function_type",
    Role.CLASS: "class class_declaration abstract_class_declaration interface_declaration "
    "enum_declaration",
    Role.DECORATOR: "decorator",
    Role.IMPORT: "import_statement",
}
_SAME_KINDS = {
    "type_identifier": "identifier",
    "nested_type_identifier": "member_expression",
    "nested_identifier": "member_expression",
    "property_identifier": "label",
    "private_property_identifier": "label",
    "field_definition": "public_field_definition",
    "interface_body": "object_type",
}


def _is_in_tuple(raw: tree_sitter.Node) -> bool:
    return raw.parent is not None and raw.parent.type == "tuple_type"


class Trees(Language):
    roles = {kind: role for role, kinds in _ROLES.items() for kind in kinds.split()}  # noqa: RUF012
    same_kinds = _SAME_KINDS
    wrappers = frozenset({"parenthesized_expression", "required_parameter", "parenthesized_type"})
    kinds_to_refine = frozenset({"union_type", "string", "jsx_text", "required_parameter"})
    layout = frozenset({"comment", "html_comment", "empty_statement", "hash_bang_line"})
    effects = frozenset(
        {"await_expression", "yield_expression", "update_expression", "assignment_expression"}
    )
    comment = re.compile(rb"//[^\r\n]*|/\*.*?\*/", re.DOTALL)

    def parse(
        self, path: str, text: bytes, old: tree_sitter.Tree | None = None
    ) -> tree_sitter.Tree:
        return dialects.parse(path, text, old)

    def refined(self, node: Node) -> Node:
        raw = node.raw
        if node.kind == "union_type" and raw.child_count == 2:  # a leading `|` is layout
            return self.node_of(raw.children[1], raw.children[1].type, node.source)
        if node.role is Role.LITERAL and node.kind == "string":
            node.kind, node.text = "text", f'"{node.text[1:-1]}"'
        elif node.kind == "jsx_text":
            node.text = " ".join(node.text.split())
        elif node.kind == "required_parameter" and len(node.children) == 3 and node.child("value"):
            node.kind = "assignment_pattern"  # as JavaScript's grammar has a default
        return node

    def children_of(self, parent: Node) -> list[Node]:
        children = super().children_of(parent)
        is_exported_as = parent.kind == "export_specifier" and len(children) > 1
        if parent.role is Role.MEMBER or parent.kind == "namespace_export" or is_exported_as:
            children[-1].kind, children[-1].role = "label", Role.LABEL
        elif parent.kind.endswith("_parameter") and _is_in_tuple(parent.raw):
            children[0].kind, children[0].role = "label", Role.LABEL
        elif parent.kind == "public_field_definition":
            for child in children:
                child.field = "name" if child.field == "property" else child.field
        elif parent.kind in ("type_arguments", "type_parameters"):
            return children[1:-1]  # without the angle brackets
        elif parent.kind == "jsx_element":
            return [child for child in children if child.kind != "jsx_text" or child.text]
        return children
