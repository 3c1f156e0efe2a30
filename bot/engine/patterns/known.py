"""Finds the edits that are instances of known patterns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.engine.diff.edits import Edit
from bot.engine.patterns.compiling import BadTemplateError, compile_record
from bot.engine.patterns.matching import Match, Matcher
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.precedents import carries_over, read_in_context
from bot.engine.patterns.terms import Term, leaves_in
from bot.engine.symbols import names
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role, words_in
from bot.engine.syntax.project import Project
from rules_store.record import PatternRecord

_MOST_BYTES_READ = 20_000  # of a statement, for its words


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
    followed: set[tuple[Placement, tuple[Node, ...], Edit]] = set()
    for record in sorted(possible, key=lambda each: (each.needs_context, -each.frequency)):
        language = languages[record.language]
        candidates = [
            each.edit
            for each in edited
            if each.edit.parent.source.language is language and each.words.issuperset(record.words)
        ]
        pattern = _recognised(record, candidates, language, base) if candidates else None
        if pattern is None:
            continue
        made = (pattern.placement, pattern.examples[0].nodes, pattern.edits[0])
        if not (record.needs_context and made in followed):
            followed.add(made)
            yield pattern


def _recognised(
    record: PatternRecord, edits: Sequence[Edit], language: Language, base: Project
) -> Pattern | None:
    if record.needs_context:
        return read_in_context(record, edits, base)
    pattern = _by_itself(record, edits, language, base)
    if pattern or not record.landings:
        return pattern
    # The commit that it was learnt from may have taken the import away, and left some uses.
    pattern = read_in_context(replace(record, needs_context=True), edits, base)
    old_names = (leaf.node for leaf in leaves_in(pattern.before if pattern else ()))
    imported = set(words_in(record.imports.encode()))
    is_stranded = any(n.text.encode() in imported and names.is_unbound(n) for n in old_names)
    return pattern if is_stranded else None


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
    return pattern if pattern.edits else None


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
    return old if new and carries_over(old, new, edit) else None


def _match_around(terms: Sequence[Term], node: Node, matcher: Matcher) -> Match | None:
    statement = node.statement
    inner = node.children[:1] if node is statement else []
    around = [
        each for each in (node, *node.ancestors()) if statement.contains(each) and each.parent
    ]
    earlier = statement.siblings[max(statement.index - len(terms) + 1, 0) : statement.index]
    starts = (*inner, *around, *earlier)
    return next(filter(None, (matcher.match(terms, each) for each in starts)), None)
