"""Records that need context: their text is read in the place of an edit that is like them.

`retries=$A` is not code by itself, and `parser.add_option` names a local. Written over the edit's
own old code, each parses and binds as that code does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.engine.diff.edits import Edit
from bot.engine.patterns.compiling import HOLE, as_code, term_of
from bot.engine.patterns.grouping import pattern_of, placements_for
from bot.engine.patterns.matching import Match, Matcher
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Term, Tree
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Source, words_in
from bot.engine.syntax.project import Project
from rules_store.record import PatternRecord


def read_in_context(record: PatternRecord, edits: Sequence[Edit], base: Project) -> Pattern | None:
    """The record as a pattern whose example is the first edit that it fits."""
    placement, written = _placement_of(record)
    new_words = _words(written) - _words(record.before)
    for edit in (each for each in edits if _is_within_reach(each, record)):
        is_alike = bool(edit.new) == bool(written) and placement in placements_for(edit)
        if is_alike and all(any(word in n.code for n in edit.new) for word in new_words):
            own = pattern_of([edit], placement)
            if pattern := _read_at(edit, own, record, base) or _like(own, record):
                # It has the id that the same change has in any review, so that one `ignore` holds.
                return replace(pattern, known=replace(record, id=pattern.id))
    return None


def _is_within_reach(edit: Edit, record: PatternRecord) -> bool:
    """Everyday code that changed in one file says nothing about the next file."""
    files = {each.file for each in record.instances}
    words = (*record.words, *map(bytes.decode, _words(record.after)))
    is_telling = any(map(names.is_distinctive, words))
    return is_telling or len(files) > 1 or edit.result.source.path in files


def _words(template: str) -> set[bytes]:
    return set(words_in(HOLE.sub(" ", template).encode()))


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


def _read_at(
    edit: Edit, own: Pattern | None, record: PatternRecord, base: Project
) -> Pattern | None:
    placement, written = _placement_of(record)
    if own and _outline(own.template) == _outline((record.before, record.after)):
        return own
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
    if not (old and new and new.nodes == edit.new and carries_over(old, new, edit)):
        return None
    is_whole = placement is not Placement.INSTEAD or old.nodes == edit.old
    return Pattern(before, after, placement, [edit], [old]) if is_whole else None


def _like(own: Pattern | None, record: PatternRecord) -> Pattern | None:
    """The edit's own pattern, if the same words go and come as in the record."""
    if own is None or own.placement is not Placement.INSTEAD:
        return None
    old, new = map(_words, own.template)
    before, after = _words(record.before), _words(record.after)
    if (old - new, new - old) != (before - after, after - before) or old == new:
        return None
    if HOLE.fullmatch(record.before):
        return _for_any_value(own) if own.edits[0].site.key in own.edits[0].carried else None
    return own if old - new and before <= old else None


def _for_any_value(wrapping: Pattern) -> Pattern:
    """From `"text"` to `b"text"`, `$A` to `b$A`, which cannot be parsed."""
    edit = wrapping.edits[0]

    def opened(term: Term) -> Term:
        if term.node.key == edit.site.key:
            return Hole(term.node, "A", term.node, kind=edit.site.kind)
        if isinstance(term, Tree):
            return replace(term, children=tuple(map(opened, term.children)))
        return term

    before, after = (tuple(map(opened, side or ())) for side in (wrapping.before, wrapping.after))
    return Pattern(before, after, Placement.INSTEAD, [edit], [Match(edit.old, {"A": edit.old})])


def _outline(templates: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s,;]", "", each).replace('"', "'") for each in templates]


def _terms_in_place_of(nodes: Sequence[Node], template: str) -> tuple[Term, ...] | None:
    """The template as it reads where these nodes stand, with that file's names and syntax."""
    first, file = nodes[0], nodes[0].source
    code = as_code(template).replace(b"\n", b"\n" + file.indent_at(first.start))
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
    return tuple(term_of(node, names.symbol_of) for node in found) or None


def carries_over(old: Match, new: Match, edit: Edit) -> bool:
    def keys(nodes: Sequence[Node]) -> list[int]:
        """What has edits of its own is carried over all the same."""
        kept = (node.parent for node in nodes[:1] if node.parent and edit.is_kept(node.parent))
        return [edit.key_of(node) for node in [*kept] or nodes]

    return all(keys(nodes) == keys(old.holes.get(name, ())) for name, nodes in new.holes.items())
