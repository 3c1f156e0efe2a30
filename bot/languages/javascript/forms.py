"""Forms that look interchangeable and are not: the kinds of function, and of declaration."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.symbols import names
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role

_DECLARATIONS = ("variable_declaration", "lexical_declaration")


class Forms(Language):
    def objection_to(self, old: Node, model: Node) -> str | None:
        if old.role is model.role is Role.FUNCTION:
            changes_kind = (old.kind == "arrow_function") != (model.kind == "arrow_function")
            if changes_kind and any(_own_bindings(old)):
                return "it uses `this` or `arguments`, which would become something else"
        keyword = _keyword_of(model)
        if keyword not in ("let", "const") or _keyword_of(old) in ("", keyword):
            return super().objection_to(old, model)
        declared = [n for n in old.walk(into_blocks=False) if _is_declared_by(n, old)]
        if keyword == "const" and any(map(_is_assigned_again, declared)):
            return "the variable is assigned again"
        if any(_leaves_its_block(name, old) for name in declared):
            return "the variable is used outside its block"
        return None


def _own_bindings(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.text in ("this", "arguments") and child.role is not Role.LABEL:
            yield child
        elif child.kind == "arrow_function" or child.role not in (Role.FUNCTION, Role.CLASS):
            yield from _own_bindings(child)


def _keyword_of(node: Node) -> str:
    if node.kind == "for_in_statement":
        kind = node.child("kind")
        return kind.text if kind else ""
    return node.children[0].text if node.kind in _DECLARATIONS else ""


def _is_declared_by(name: Node, declaration: Node) -> bool:
    return names.is_declaration(name) and name.enclosing_function is declaration.enclosing_function


def _is_assigned_again(declaration: Node) -> bool:
    return any(_is_target(use) for use in names.occurrences_of(declaration))


def _is_target(name: Node) -> bool:
    target = name
    while target.parent and target.parent.kind.endswith("_pattern"):
        target = target.parent
    parent = target.parent
    if parent is None or names.is_declaration(name):
        return False
    is_stored = parent.kind.endswith(("assignment_expression", "for_in_statement"))
    return parent.kind == "update_expression" or (is_stored and target.field == "left")


def _leaves_its_block(name: Node, declaration: Node) -> bool:
    """`var` reaches the whole function, and may be declared twice."""
    if _keyword_of(declaration) != "var":
        return False
    block = declaration if declaration.kind == "for_in_statement" else declaration.parent
    others = (use for use in names.occurrences_of(name) if use is not name)
    return block is None or any(
        not block.contains(use)
        or names.is_declaration(use)
        or (use.start < name.start and use.enclosing_function is name.enclosing_function)
        for use in others
    )
