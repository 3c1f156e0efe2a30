"""Turns a stored record's text into a pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, words_of
from bot.engine.symbols import names
from bot.engine.syntax.language import Language, Symbol
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.project import Project
from rules_store.record import PatternRecord

HOLE = re.compile(r"(\$\$\$|\$)([A-Z][A-Z0-9_]*)")
_ONE, _MANY = "hole__", "holes__"


class BadTemplateError(ValueError):
    """A record that can never work. The message says why."""


def compile_record(record: PatternRecord, language: Language, project: Project) -> Pattern:
    before = _terms(record.before, record, language, project)
    after = _terms(record.after, record, language, project)
    if not before or all(isinstance(term, Hole) for term in before):
        raise BadTemplateError("`before` would match everything")
    unbound = {hole.name for hole in holes_in(after)} - {hole.name for hole in holes_in(before)}
    if unbound:
        raise BadTemplateError(f"`after` uses ${min(unbound)}, which `before` does not have")
    if len(before) == len(after) == 1:
        old, new = _expression_of(before[0]), _expression_of(after[0])
        if old and new:
            before, after = (old,), (new,)
    return Pattern(before, after, Placement.INSTEAD, [], [], known=record)


def words_needed(record: PatternRecord, language: Language, project: Project) -> tuple[str, ...]:
    """What `record.words` should be. Raises `BadTemplateError` as `compile_record` does."""
    return words_in_terms(compile_record(record, language, project).before)


def words_in_terms(terms: Sequence[Term]) -> tuple[str, ...]:
    words = (word for leaf in leaves_in(terms) for word in words_of(leaf))
    return tuple(dict.fromkeys(word for word in words if word.isascii()))


def as_code(template: str) -> bytes:
    return HOLE.sub(lambda m: (_ONE if m[1] == "$" else _MANY) + m[2], template).encode()


def _terms(
    template: str, record: PatternRecord, language: Language, project: Project
) -> tuple[Term, ...]:
    code = as_code(template.strip("\n"))
    opening = f"{record.imports}\n".encode()
    path = f"<{record.id}>{language.suffixes[0]}"
    source = Source(path, opening + code + b"\n", "utf-8", language, project)
    if source.root.raw.has_error:
        raise BadTemplateError(f"{template.strip()!r} is not valid {language.name}")
    return tuple(term_of(node) for node in source.root.children if node.start >= len(opening))


def _imported_symbol(node: Node) -> Symbol | None:
    return names.symbol_of(node) if names.is_imported(node.leftmost) else None


def term_of(node: Node, symbol_of: Callable[[Node], Symbol | None] = _imported_symbol) -> Term:
    core = node.children[0] if node.kind == "expression_statement" else node
    if core.text.startswith(_MANY):
        return Hole(node, core.text.removeprefix(_MANY), node, many=True)
    if node.text.startswith(_ONE):
        return Hole(node, node.text.removeprefix(_ONE), node)
    chain = node.dotted()
    if chain and _ONE not in "".join(chain) and not names.is_declaration(node):
        symbol = symbol_of(node) if node.role is Role.NAME else _imported_symbol(node)
        if symbol:
            return Reference(node, symbol)
    is_global = node.role is Role.NAME and not names.declarations_of(node)
    return Tree(node, tuple(term_of(child, symbol_of) for child in node.children), is_global)


def _expression_of(statement: Term) -> Term | None:
    if isinstance(statement, Tree) and statement.node.kind == "expression_statement":
        inner = statement.children[0]
        return None if inner.node.role is Role.ASSIGNMENT else inner
    return None
