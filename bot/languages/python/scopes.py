"""Python's scopes, parameters and classes."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator

from bot.engine.symbols.deprecation import decorators_of
from bot.engine.syntax.language import Language, Parameter
from bot.engine.syntax.nodes import Node, Role, Source

_COMPREHENSIONS = frozenset(
    {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
)
_UNPACKING = frozenset(
    {
        "tuple",
        "list",
        "list_pattern",
        "list_splat",
        "list_splat_pattern",
        "dictionary_splat_pattern",
    }
)
_PARAMETERS = frozenset({"default_parameter", "typed_parameter", "typed_default_parameter"})
_WRITES_GLOBALS = re.compile(
    rb"(?m)^def __getattr__|sys\.modules\[__name__\]|^\s*exec\("
    rb"|globals\(\)(\.update|\.setdefault|\[.*\] *=[^=])|[=,] *globals\(\) *[,)\r\n]"
)
_TARGETS_FIRST = frozenset({"assignment", "augmented_assignment", "for_statement"})


class Scopes(Language):
    builtins = frozenset(dir(builtins)) | {"__file__", "__path__"}
    constructors = frozenset({"__init__"})
    rejects_extra_arguments = True
    has_platform_globals = False
    hoists = False
    name_for_self_is_declared = True

    def scopes_around(self, node: Node) -> Iterator[Node]:
        inner, innermost = node, True
        for outer in node.ancestors():
            in_body = inner.field == "body"
            if outer.kind in _COMPREHENSIONS or (outer.role is Role.FUNCTION and in_body):
                innermost = False
                yield outer
            elif outer.role is Role.CLASS and in_body and innermost:
                innermost = False  # a class's names are not seen from the scopes inside it
                yield outer
            elif _type_parameters_of(outer):
                yield outer
            inner = outer
        yield node.source.root

    def scope_declared_in(self, name: Node) -> Node | None:
        target = name
        while target.parent and target.parent.kind in _UNPACKING:
            target = target.parent
        parent = target.parent
        if parent is None:
            return None
        kind = parent.kind
        if kind in ("parameters", "lambda_parameters") or (
            kind in _PARAMETERS and not target.index
        ):
            return name.enclosing(Role.FUNCTION)
        if generic := _definition_generic_in(name):
            return generic
        if kind == "for_in_clause" and target.field == "left":
            return parent.parent
        binds = (
            (kind in _TARGETS_FIRST and target.field == "left")
            or (target.field == "name" and kind.endswith(("_definition", "named_expression")))
            or _is_type_alias(target)
            or kind == "as_pattern_target"
            or (kind == "as_pattern" and target.index > 0)
            or (kind == "dotted_name" and len(parent.children) == 1 and _is_capture(parent))
            or _is_bound_by_import(name)
        )
        if not binds:
            return None
        inner = (*_COMPREHENSIONS, "type_alias_statement")
        around = (s for s in self.scopes_around(name) if s is not parent or not s.parent)
        scope = next(s for s in around if s.kind not in inner)
        return None if scope.parent and _is_declared_outer(name.text, scope) else scope

    def binds_names_unseen(self, source: Source, name: str) -> bool:
        if _is_declared_outer(name, source.root):
            return True
        return _WRITES_GLOBALS.search(source.text) is not None

    def annotation_of(self, declaration: Node) -> Node | None:
        parent = declaration.parent
        annotation = parent.child("type") if parent and declaration.index == 0 else None
        return _without_none(annotation) if annotation else None

    def bases_of(self, class_: Node) -> list[Node]:
        listed = class_.child("superclasses")
        bases = [base for base in listed.children if base.role is not Role.KEYED] if listed else []
        bases = [base.children[0] if base.kind == "subscript" else base for base in bases]
        return [base for base in bases if base.last_name not in ("object", "Generic", "ABC")]

    def parameters_of(self, function: Node) -> list[Parameter]:
        listed = function.child("parameters")
        found: list[Parameter] = []
        positional = True
        for item in listed.children if listed else []:
            core = item.children[0] if item.kind in _PARAMETERS else item
            if core.kind == "positional_separator":
                found = [Parameter(each.name, each.required) for each in found]
            elif core.kind == "keyword_separator":
                positional = False
            elif core.kind.endswith("splat_pattern"):
                keyword = core.kind.startswith("dictionary")
                found.append(Parameter(core.children[-1].text, False, not keyword, keyword, True))
                positional = False
            elif item.index or not _is_bound(function):
                found.append(Parameter(core.text, item.child("value") is None, positional, True))
        return found


def _is_bound(function: Node) -> bool:
    """Whether a call fills the first parameter by itself, whatever that is called."""
    owner = function.parent.parent if function.parent else None
    if owner is None or owner.role is not Role.CLASS:
        return False
    return all(each.code != b"@staticmethod" for each in decorators_of(function))


def _is_type_alias(name: Node) -> bool:
    left = name.parent if name.parent and name.parent.kind == "generic_type" else name
    is_left = left.field == "left" and left.statement.kind == "type_alias_statement"
    return is_left and left.parent is left.statement


def _type_parameters_of(node: Node) -> Node | None:
    if node.kind == "type_alias_statement":
        left = node.child("left")
        return left.children[-1] if left and left.children else None
    return node.child("type_parameters") if node.kind.endswith("_definition") else None


def _definition_generic_in(name: Node) -> Node | None:
    """The `f` of `def f[T]`, for its `T`."""
    parent = name.parent
    is_wrapped = parent and parent.kind in ("splat_type", "constrained_type")
    item = parent if parent and is_wrapped and _comes_first(name) else name
    listed = item.parent
    if listed is None or listed.kind != "type_parameter":
        return None
    return listed.statement if _type_parameters_of(listed.statement) is listed else None


def _comes_first(name: Node) -> bool:
    return all(each.role is Role.TOKEN for each in name.siblings[: name.index])


def _is_capture(dotted_name: Node) -> bool:
    parent = dotted_name.parent
    return parent is not None and parent.kind in ("case_pattern", "keyword_pattern")


def _is_bound_by_import(name: Node) -> bool:
    parent = name.parent
    if name.field == "alias":
        return True
    if parent is None or parent.kind != "dotted_name" or name.index or parent.field != "name":
        return False
    return parent.parent is not None and parent.parent.role is Role.IMPORT


def _is_declared_outer(name: str, scope: Node) -> bool:
    text = scope.source.text
    if text.find(b"global ", scope.start, scope.end) < 0 > text.find(b"nonlocal ", scope.start):
        return False
    keywords = ("global", "nonlocal")
    statements = (leaf.parent for k in keywords for leaf in scope.source.leaves_with(k, scope))
    return any(
        statement is not None
        and statement.kind in ("global_statement", "nonlocal_statement")
        and (scope.parent is None or statement.enclosing(Role.FUNCTION) is scope)
        and any(child.text == name for child in statement.children)
        for statement in statements
    )


def _without_none(annotation: Node) -> Node:
    children = annotation.children
    if annotation.kind == "binary_operator" and children[-1].kind == "none":
        return children[0]
    if annotation.kind == "generic_type":
        optional = children[0].text == "Optional"
        return children[-1].children[0] if optional else children[0]
    return annotation
