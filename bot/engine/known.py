"""Turns a stored record into a pattern, and finds the edits that are instances of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from bot.engine import names
from bot.engine.edits import Edit
from bot.engine.language import Language
from bot.engine.matching import Match, Matcher
from bot.engine.patterns import Pattern, Placement
from bot.engine.project import Project
from bot.engine.syntax import Node, Role, Source, words_in
from bot.engine.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, words_of
from rules_store.record import PatternRecord

_HOLE = re.compile(r"(\$\$\$|\$)([A-Z][A-Z0-9_]*)")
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
    leaves = leaves_in(compile_record(record, language, project).before)
    return tuple(dict.fromkeys(word for leaf in leaves for word in words_of(leaf)))


def _terms(
    template: str, record: PatternRecord, language: Language, project: Project
) -> tuple[Term, ...]:
    code = _HOLE.sub(lambda m: (_ONE if m[1] == "$" else _MANY) + m[2], template.strip("\n"))
    opening = f"{record.imports}\n".encode()
    path = f"<{record.id}>{language.suffixes[0]}"
    source = Source(path, opening + code.encode() + b"\n", "utf-8", language, project)
    if source.root.raw.has_error:
        raise BadTemplateError(f"{template.strip()!r} is not valid {language.name}")
    return tuple(_term(node) for node in source.root.children if node.start >= len(opening))


def _term(node: Node) -> Term:
    core = node.children[0] if node.kind == "expression_statement" else node
    if core.text.startswith(_MANY):
        return Hole(node, core.text.removeprefix(_MANY), node, many=True)
    if node.text.startswith(_ONE):
        return Hole(node, node.text.removeprefix(_ONE), node)
    chain = node.dotted()
    if chain and _ONE not in "".join(chain) and names.is_imported(node.leftmost):
        symbol = names.symbol_of(node)
        assert symbol is not None
        return Reference(node, symbol)
    is_global = node.role is Role.NAME and not names.declarations_of(node)
    return Tree(node, tuple(map(_term, node.children)), is_global)


def _expression_of(statement: Term) -> Term | None:
    if isinstance(statement, Tree) and statement.node.kind == "expression_statement":
        inner = statement.children[0]
        return None if inner.node.role is Role.ASSIGNMENT else inner
    return None


class _Edited:
    """An edit, with the words of the statement that it was made in."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit

    @cached_property
    def words(self) -> set[str]:
        site = self.edit.site
        statements = self.edit.old if site.is_statement else (site.statement,)
        return {word.decode() for each in statements for word in words_in(each.code[:2000])}


def known_patterns(
    records: Iterable[PatternRecord], edits: Sequence[Edit], base: Project
) -> Iterator[Pattern]:
    """The known patterns of which the pull request made an instance."""
    edited = [_Edited(edit) for edit in edits if edit.site.parent is not None]
    vocabulary = {word for each in edited for word in each.words}
    languages = {language.name: language for language in base.languages}
    for record in records:
        language = languages.get(record.language)
        if language is None or not vocabulary.issuperset(record.words):
            continue
        pattern = compile_record(record, language, base)
        for each in edited:
            if each.edit.parent.source.language is language and each.words.issuperset(record.words):
                match = _instance(pattern, each.edit, base)
                if match and all(match.nodes != other.nodes for other in pattern.examples):
                    pattern.edits.append(each.edit)
                    pattern.examples.append(match)
        if pattern.edits:
            yield pattern


def _instance(pattern: Pattern, edit: Edit, base: Project) -> Match | None:
    old = _match_around(pattern.before, edit.site, Matcher(base))
    if old is None or not pattern.after:
        return old if not edit.new else None
    new = _match_around(pattern.after, edit.new[0] if edit.new else edit.new_parent, Matcher(base))
    if new is None:
        return None
    same = all(
        [n.key for n in nodes] == [n.key for n in old.holes[name]]
        for name, nodes in new.holes.items()
    )
    return old if same else None


def _match_around(terms: Sequence[Term], node: Node, matcher: Matcher) -> Match | None:
    statement = node.statement
    inner = node.children[:1] if node is statement else []
    around = [each for each in node.ancestors() if statement.contains(each) and each.parent]
    return next(
        filter(None, (matcher.match(terms, each) for each in (*inner, node, *around))), None
    )
