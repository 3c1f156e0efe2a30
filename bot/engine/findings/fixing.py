"""Puts a file's fixes together, with their imports, and checks the result."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from bot.engine.detectors.candidates import Passage
from bot.engine.findings.composing import composed
from bot.engine.findings.drafts import Draft
from bot.engine.findings.settling import withdraw_unmet
from bot.engine.findings.undefined import leaving_names_undefined
from bot.engine.symbols import names
from bot.engine.syntax import splices
from bot.engine.syntax.nodes import IDENTIFIERS, Node, Role, Source, walk_all
from bot.engine.syntax.splices import Splice, parsed_again
from bot.engine.syntax.text import Text

_CHAIN = re.compile(rb"[\w.]+")


@dataclass(frozen=True)
class Fixed:
    content: bytes  # in the file's own encoding
    dropped_imports: frozenset[str]
    passages: Mapping[Passage, Splice]  # those whose fix it has


def fix_file(file: Text, items: Collection[Draft | Passage]) -> Fixed | None:
    """Takes the fix away from any draft with which the file would not be valid."""
    drafts = [each for each in items if isinstance(each, Draft)]
    passages = {
        each: Splice(each.start, each.end, each.replacement)
        for each in items
        if isinstance(each, Passage) and each.replacement is not None
    }
    withdraw_unmet(drafts)
    while fixable := [each for each in drafts if each.rewrite]:
        changes, source = composed(fixable), fixable[0].nodes[0].source
        if all(each.rewrite for each in fixable):
            free = {p: s for p, s in passages.items() if not any(map(s.collides_with, changes))}
            result = _changed(source, [*changes, *free.values()])
            faulty = _faulty(result, [*changes, *free.values()], fixable)
            faulty = faulty or leaving_names_undefined(fixable, result)
            if not faulty and (fixed := _with_imports(source, result, fixable, free)):
                return fixed
            for draft in faulty or fixable:
                draft.withdraw_fix("the result would not be valid")
        withdraw_unmet(drafts)
    changes = list(passages.values())
    if not changes or (isinstance(file, Source) and _changed(file, changes).root.raw.has_error):
        return None
    return _encoded(splices.apply(file.text, changes), file, (), passages)


def _changed(source: Source, changes: Sequence[Splice]) -> Source:
    text = splices.apply(source.text, changes)
    tree = parsed_again(source, changes, text) if changes else source.tree
    return Source(source.path, text, source.encoding, source.language, source.project, tree)


def _encoded(
    text: bytes, file: Text, dropped: Iterable[Node], passages: Mapping[Passage, Splice]
) -> Fixed | None:
    try:
        content = text.decode().encode(file.encoding)
    except UnicodeEncodeError:
        return None
    return Fixed(content, frozenset(name.text for name in dropped), passages)


def _faulty(result: Source, changes: Sequence[Splice], drafts: Sequence[Draft]) -> list[Draft]:
    if result.root.raw.has_error:
        return [each for each in drafts if _breaks_alone(each)] or list(drafts)
    language, original = result.language, drafts[0].nodes[0].source
    models = {original, *(file for s in drafts if s.pattern for file in s.pattern.examples_in)}
    is_consistent = cache(language.is_consistent)
    parses_strictly = cache(lambda statement: language.parses_strictly(statement, models))
    bad, shift = [], 0
    for change in sorted(set(changes)):
        start = change.start + shift
        shift += len(change.text) - (change.end - change.start)
        # A deletion may have emptied the block above it.
        reach = start if change.text else len(result.text[:start].rstrip())
        end = start + len(change.text)
        # One name in the place of another leaves a strict parser nothing to find.
        is_renaming = _is_name(original, change.start, change.end) and _is_name(result, start, end)
        for statement in _statements_at(result, reach, end):
            if not (is_consistent(statement) and (is_renaming or parses_strictly(statement))):
                bad.append(change)
    if not bad:
        return []
    near = [
        s
        for s in drafts
        if s.rewrite and any(a == b or a.collides_with(b) for a in s.rewrite.splices for b in bad)
    ]
    return near or list(drafts)


def _is_name(source: Source, start: int, end: int) -> bool:
    """Whether the range, with the word that follows it at once, is a name or a chain of them."""
    found = _CHAIN.match(source.text, start)
    if found is None or found.end() < end:
        return False
    ends = (
        source.root.leaf_at(at)
        for at in (start + (source.text[start] == ord(".")), found.end() - 1)
    )
    return all(leaf is not None and leaf.role in IDENTIFIERS for leaf in ends)


def _statements_at(source: Source, start: int, end: int) -> list[Node]:
    """The innermost statements that the range touches."""
    node, found = source.root, []
    while True:
        touched = [c for c in node.children if c.start <= end and start <= c.end]
        if node.role is Role.BLOCK and touched:
            found = touched
        if len(touched) != 1:
            return found
        node = touched[0]


def _breaks_alone(draft: Draft) -> bool:
    source = draft.nodes[0].source
    text = splices.apply(source.text, draft.rewrite.splices if draft.rewrite else ())
    return source.language.parse(source.path, text).root_node.has_error


def _with_imports(
    source: Source, result: Source, drafts: Sequence[Draft], passages: Mapping[Passage, Splice]
) -> Fixed | None:
    language = source.language
    wanted = {each.name: each for s in drafts if s.rewrite for each in s.rewrite.imports}
    wanted = {
        name: each for name, each in wanted.items() if not names.declarations_in(result.root, name)
    }
    touched = {
        n.text for s in drafts if s.pattern for n in walk_all(s.nodes) if n.role is Role.NAME
    }
    touched = {
        name
        for name in touched
        if result.text.count(name.encode()) < source.text.count(name.encode())
    }
    imported = language.import_names(result) if touched else []
    unused = [name for name in imported if name.text in touched and _is_unused(name)]
    text = result.text
    if wanted or unused:
        changes = language.edit_imports(result, list(wanted.values()), unused)
        text = splices.apply(text, changes)
        if changes and parsed_again(result, changes, text).root_node.has_error:
            return None
        text = text if result.text[:1].isspace() else text.lstrip(b"\r\n")
    return _encoded(text, source, unused, passages)


def _is_unused(imported: Node) -> bool:
    """Nothing mentions it, not even a string, and it is not there to be imported from here."""
    source = imported.source
    if source.language.is_front_page(source.path):
        return False
    statement = imported.statement
    for offset in source.offsets_of(imported.text):
        leaf = source.root.leaf_at(offset)
        if leaf is None:
            line = source.text[source.line_start(offset) : offset].lstrip()
            if line.startswith((b">>>", b"...")) or b"type:" in line:
                return False
        elif (
            not statement.contains(leaf)
            and leaf.role is not Role.LABEL
            and not (source.language.is_import(leaf.statement))
        ):
            return False
    return True
