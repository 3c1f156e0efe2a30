"""Turns a stored record into a pattern, and finds the edits that are instances of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from bot.engine import names
from bot.engine.edits import Edit
from bot.engine.grouping import pattern_of, placements_for
from bot.engine.language import Language, Symbol
from bot.engine.matching import Match, Matcher
from bot.engine.patterns import Pattern, Placement
from bot.engine.project import Project
from bot.engine.syntax import Node, Role, Source, words_in
from bot.engine.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, words_of
from rules_store.record import PatternRecord

HOLE = re.compile(r"(\$\$\$|\$)([A-Z][A-Z0-9_]*)")
_ONE, _MANY = "hole__", "holes__"
_MOST_BYTES_READ = 20_000  # of a statement, for its words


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


def _as_code(template: str) -> bytes:
    return HOLE.sub(lambda m: (_ONE if m[1] == "$" else _MANY) + m[2], template).encode()


def _terms(
    template: str, record: PatternRecord, language: Language, project: Project
) -> tuple[Term, ...]:
    code = _as_code(template.strip("\n"))
    opening = f"{record.imports}\n".encode()
    path = f"<{record.id}>{language.suffixes[0]}"
    source = Source(path, opening + code + b"\n", "utf-8", language, project)
    if source.root.raw.has_error:
        raise BadTemplateError(f"{template.strip()!r} is not valid {language.name}")
    return tuple(_term(node) for node in source.root.children if node.start >= len(opening))


def _terms_in_place_of(nodes: Sequence[Node], template: str) -> tuple[Term, ...] | None:
    """The template as it reads where these nodes stand, with that file's names and syntax."""
    first, file = nodes[0], nodes[0].source
    code = _as_code(template).replace(b"\n", b"\n" + file.indent_at(first.start))
    text = file.text[: first.start] + code + file.text[nodes[-1].end :]
    source = Source(file.path, text, file.encoding, file.language, file.project)
    if source.root.raw.has_error:
        return None
    parent = source.root
    for step in reversed([node for node in first.ancestors() if node.parent]):
        if step.index >= len(parent.children) or parent.children[step.index].kind != step.kind:
            return None
        parent = parent.children[step.index]
    found = [
        node for node in parent.children[first.index :] if node.start < first.start + len(code)
    ]
    return tuple(_term(node, names.symbol_of) for node in found) or None


def _imported_symbol(node: Node) -> Symbol | None:
    return names.symbol_of(node) if names.is_imported(node.leftmost) else None


def _term(node: Node, symbol_of: Callable[[Node], Symbol | None] = _imported_symbol) -> Term:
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
    return Tree(node, tuple(_term(child, symbol_of) for child in node.children), is_global)


def _expression_of(statement: Term) -> Term | None:
    if isinstance(statement, Tree) and statement.node.kind == "expression_statement":
        inner = statement.children[0]
        return None if inner.node.role is Role.ASSIGNMENT else inner
    return None


class _Edited:
    """An edit, with the words of the statements that it was made in or beside."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        site = edit.site
        if site.role is Role.BLOCK and not edit.old:
            statements: Sequence[Node] = site.children[max(edit.index - 1, 0) : edit.index + 1]
        else:
            statements = edit.old if site.is_statement and edit.old else (site.statement,)
        codes = (each.code[:_MOST_BYTES_READ] for each in statements)
        self.words = {word.decode() for code in codes for word in words_in(code)}


def known_patterns(
    records: Iterable[PatternRecord], edits: Sequence[Edit], base: Project
) -> Iterator[Pattern]:
    """The known patterns of which the pull request made an instance."""
    edited = [_Edited(edit) for edit in sorted(edits, key=lambda each: -len(each.parts))]
    vocabulary = {word for each in edited for word in each.words}
    languages = {language.name: language for language in base.languages}
    possible = (r for r in records if r.language in languages and vocabulary.issuperset(r.words))
    claimed: set[Edit] = set()
    for record in sorted(possible, key=lambda each: (each.needs_context, -each.frequency)):
        language = languages[record.language]
        candidates = [
            each.edit
            for each in edited
            if each.edit.parent.source.language is language and each.words.issuperset(record.words)
        ]
        if record.needs_context:
            pattern = _in_context(record, [e for e in candidates if e not in claimed], base)
        else:
            pattern = _by_itself(record, candidates, language, base) if candidates else None
        if pattern and pattern.edits:
            claimed.update(pattern.edits)
            yield pattern


def _by_itself(
    record: PatternRecord, edits: Sequence[Edit], language: Language, base: Project
) -> Pattern | None:
    try:
        pattern = compile_record(record, language, base)
    except BadTemplateError:  # stored under another version of the grammar
        return None
    for edit in edits:
        match = instance_of(pattern, edit, base)
        if match and all(match.nodes != other.nodes for other in pattern.examples):
            pattern.edits.append(edit)
            pattern.examples.append(match)
    return pattern


def instance_of(pattern: Pattern, edit: Edit, base: Project) -> Match | None:
    """The old form around the edit, if the edit leaves the new form in its place."""
    matcher = Matcher(base)
    old = _match_around(pattern.before, edit.site, matcher)
    if old is None or not all(
        any(n.contains(p.site) for n in old.nodes) for p in edit.parts if p.old
    ):
        return None
    if not pattern.after:
        return None if edit.new else old
    new = _match_around(pattern.after, edit.result, matcher)
    return old if new and _carries_over(old, new, edit) else None


def _carries_over(old: Match, new: Match, edit: Edit) -> bool:
    def keys(nodes: Sequence[Node]) -> list[int]:
        """What has edits of its own is carried over all the same."""
        kept = (node.parent for node in nodes[:1] if node.parent and edit.is_kept(node.parent))
        return [edit.key_of(node) for node in [*kept] or nodes]

    return all(keys(nodes) == keys(old.holes.get(name, ())) for name, nodes in new.holes.items())


def _match_around(terms: Sequence[Term], node: Node, matcher: Matcher) -> Match | None:
    statement = node.statement
    inner = node.children[:1] if node is statement else []
    around = [
        each for each in (node, *node.ancestors()) if statement.contains(each) and each.parent
    ]
    earlier = statement.siblings[max(statement.index - len(terms) + 1, 0) : statement.index]
    starts = (*inner, *around, *earlier)
    return next(filter(None, (matcher.match(terms, each) for each in starts)), None)


def _in_context(record: PatternRecord, edits: Sequence[Edit], base: Project) -> Pattern | None:
    """Reads the record in the place of the first edit that it fits."""
    placement, written = _placement_of(record)
    new_words = set(words_in(HOLE.sub("", written).encode()))
    for edit in edits:
        is_alike = bool(edit.new) == bool(written) and placement in placements_for(edit)
        if is_alike and new_words.issubset(words_in(b" ".join(node.code for node in edit.new))):
            pattern = _read_at(edit, record, base)
            if pattern:
                return pattern
    return None


def _placement_of(record: PatternRecord) -> tuple[Placement, str]:
    """With the part of the after side that is new. The reverse of `Pattern.template`."""
    before, after = record.before, record.after
    if not before:
        return Placement.INTO, after
    if after.startswith(f"{before}\n"):
        return Placement.AFTER, after.removeprefix(f"{before}\n")
    if after.endswith(f"\n{before}"):
        return Placement.BEFORE, after.removesuffix(f"\n{before}")
    return Placement.INSTEAD, after


def _read_at(edit: Edit, record: PatternRecord, base: Project) -> Pattern | None:
    placement, written = _placement_of(record)
    own = pattern_of([edit], placement)
    if own and _outline(own.template) == _outline((record.before, record.after)):
        return replace(own, known=record)
    if placement is Placement.INSTEAD:
        start, before = edit.site, _terms_in_place_of(edit.old, record.before)
    elif own:
        start = own.examples[0].nodes[0]
        before = _terms_in_place_of([start], record.before) if record.before else own.before
    else:
        return None
    after = _terms_in_place_of(edit.new, written) if edit.new else ()
    if before is None or after is None:
        return None
    old = Matcher(base).match(before, start)
    new = Matcher(base).match(after, edit.new[0]) if after else Match((), {})
    if not (old and new and new.nodes == edit.new and _carries_over(old, new, edit)):
        return None
    is_whole = placement is not Placement.INSTEAD or old.nodes == edit.old
    return Pattern(before, after, placement, [edit], [old], record) if is_whole else None


def _outline(templates: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s,;]", "", each).replace('"', "'") for each in templates]
