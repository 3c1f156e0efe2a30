"""The smallest byte change that makes a pattern's edit at one place."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from bot.engine import splices
from bot.engine.language import Import
from bot.engine.matching import Match
from bot.engine.patterns import Pattern, Placement
from bot.engine.rendering import Carried, Piece, Rendering, has_statements
from bot.engine.safety import check_meaning_is_kept
from bot.engine.spelling import NoSafeFixError
from bot.engine.splices import Splice
from bot.engine.syntax import SEQUENCES, Node, Role, Source, title_of, walk_all
from bot.engine.terms import walk_terms

_TOKEN = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(%b)|\w+|\S"""


@dataclass(frozen=True)
class Rewrite:
    splices: tuple[Splice, ...]
    imports: tuple[Import, ...] = ()


def rewrite(pattern: Pattern, match: Match, inner: Sequence[Splice] = ()) -> Rewrite:
    """`inner` are other fixes, which are carried along if the code that holds them moves."""
    check_meaning_is_kept(pattern, match)
    if pattern.placement is Placement.INTO:
        return _into(pattern, match)
    if pattern.placement is not Placement.INSTEAD:
        return _beside(pattern, match)
    if not pattern.after:
        if match.nodes[0].parent is None or match.nodes[0].parent.role not in SEQUENCES:
            raise NoSafeFixError("what is around it needs something in its place")
        return Rewrite(tuple(splices.removals(match.nodes)))
    return _instead(pattern, match, inner)


def _beside(pattern: Pattern, match: Match) -> Rewrite:
    anchor = match.nodes[0]
    source = anchor.source
    indent = source.indent_at(anchor.start)
    rendering = Rendering(pattern, match, indent).write()
    code = _restyled(rendering, anchor)
    if pattern.placement is Placement.BEFORE:
        change = splices.line_before(anchor, code)
    else:
        change = splices.line_after(anchor, indent + code + source.newline)
    if change is None or not source.starts_line(anchor.start):
        raise NoSafeFixError("the statement shares its line")
    return Rewrite((change,), tuple(rendering.imports))


def _restyled(rendering: Rendering, statement: Node) -> bytes:
    model = (rendering.pattern.after or ())[-1].node
    is_plain = model.kind.endswith(("_statement", "_declaration", "_signature", "field_definition"))
    code = rendering.code
    return statement.source.language.restyled(code, statement.source) if is_plain else code


def _into(pattern: Pattern, match: Match) -> Rewrite:
    holder = match.nodes[0]
    index = _position(pattern, holder)
    neighbour = holder.children[min(index, len(holder.children) - 1)] if holder.children else holder
    indent = holder.source.indent_at(neighbour.start)
    on_one_line = b"\n" not in holder.code and not has_statements(pattern.after or ())
    rendering = Rendering(pattern, match, indent, on_one_line=on_one_line).write()
    change = splices.insertion(holder, index, rendering.code)
    assert change is not None
    return Rewrite((change,), tuple(rendering.imports))


def _position(pattern: Pattern, holder: Node) -> int:
    """Where the examples put the item: by index if that is what gives it meaning, else by name."""
    edits, items = pattern.edits, holder.children
    indexes = {edit.index for edit in edits}
    is_named = bool(title_of(edits[0].new[0]))
    last = len(items)
    while last and is_named and items[last - 1].code.startswith(b"**"):
        last -= 1
    if all(edit.index == len(edit.parent.children) for edit in edits) and (
        is_named or len(indexes) > 1
    ):
        return last
    if holder.role is Role.ARGUMENTS and not is_named:
        if len(indexes) > 1 or any(
            n.role in (Role.KEYED, Role.SPREAD) for n in items[: min(indexes)]
        ):
            raise NoSafeFixError("the examples do not show where the argument goes")
        return min(*indexes, len(items))
    titles = [title_of(item) for item in items]
    edits = sorted(
        edits, key=lambda e: -len({title_of(n) for n in e.parent.children} & set(titles))
    )
    for edit in edits:
        for offset in (-1, 0):
            beside = edit.parent.children[max(edit.index + offset, 0) : edit.index + offset + 1]
            if beside and title_of(beside[0]) and title_of(beside[0]) in titles:
                return titles.index(title_of(beside[0])) - offset
    return 0 if indexes == {0} and holder.role is not Role.ARGUMENTS else last


def _instead(pattern: Pattern, match: Match, inner: Sequence[Splice]) -> Rewrite:
    assert pattern.after
    nodes = match.nodes[-1:] if match.is_scattered else match.nodes
    first, last, source = nodes[0], nodes[-1], nodes[0].source
    start, end = first.start, last.end
    is_structural = has_statements(pattern.after)
    if (
        is_structural
        and first.is_statement
        and not (source.starts_line(start) and splices.whole_lines(source, start, end))
    ):
        raise NoSafeFixError("the statement shares its line")
    on_one_line = not is_structural and b"\n" not in source.text[start:end]
    rendering = Rendering(pattern, match, source.indent_at(start), inner, on_one_line).write()
    pieces = rendering.pieces
    if first.is_statement:
        code = rendering.code
        pieces = _with_ending(pieces, code, _restyled(rendering, first), last)
    elif (
        len(pattern.after) == 1
        and first.outer_start == start
        and first.role not in (Role.KEYED, Role.SPREAD)
    ):
        if source.language.needs_brackets(rendering.code, rendering.precedence, first):
            pieces = [b"(", *pieces, b")"]
    is_exact = (
        is_structural
        or has_statements(pattern.before)
        or any(
            term.node.kind.endswith("string")
            for term in walk_terms((*pattern.before, *pattern.after))
        )
    )
    changes = _smallest_changes(source, start, end, pieces, is_exact=is_exact)
    changes += splices.removals(node for node in match.nodes if node not in nodes)
    kept = b"".join(p.text for p in pieces if isinstance(p, Carried))
    for comment in _comments_in(match.nodes, changes):
        if comment not in kept:
            raise NoSafeFixError("a comment inside it would be lost")
    return Rewrite(tuple(changes), tuple(rendering.imports))


def _with_ending(pieces: list[Piece], code: bytes, restyled: bytes, last: Node) -> list[Piece]:
    if restyled == code:
        return pieces
    if restyled.startswith(code):
        return (
            [*pieces, restyled[len(code) :]]
            if last.code.endswith(b";") or last.code.endswith(b"}")
            else pieces
        )
    language = last.source.language
    return [language.restyled(p, last.source) if isinstance(p, bytes) else p for p in pieces]


def _comments_in(nodes: Sequence[Node], changes: Sequence[Splice]) -> list[bytes]:
    source = nodes[0].source
    literals = [node for node in walk_all(nodes) if node.role is Role.LITERAL]
    return [
        comment[0]
        for change in changes
        for comment in source.language.comment.finditer(source.text, change.start, change.end)
        if not any(node.start <= comment.start() < node.end for node in literals)
    ]


def _smallest_changes(
    source: Source, start: int, end: int, pieces: Sequence[Piece], *, is_exact: bool
) -> list[Splice]:
    """Leaves as much carried code as possible where it is, and rewrites the gaps between."""
    carried = [
        p for p in pieces if isinstance(p, Carried) and not p.is_shifted and start <= p.start
    ]
    spans = [(each.start, each.end) for each in carried]
    blocks = SequenceMatcher(None, spans, sorted(set(spans)), autojunk=False).get_matching_blocks()
    staying = {id(carried[i]) for at, _, size in blocks for i in range(at, at + size)}
    changes, at, gap = [], start, b""
    for piece in (*pieces, None):
        if piece is None or id(piece) in staying:
            assert not isinstance(piece, bytes)
            changes += _changed_part(
                source, at, piece.start if piece else end, gap, is_exact=is_exact
            )
            at, gap = piece.end if piece else end, b""
        else:
            gap += piece.text if isinstance(piece, Carried) else piece
    return changes


def _changed_part(
    source: Source, start: int, end: int, new: bytes, *, is_exact: bool
) -> list[Splice]:
    """Trims the tokens that the old and the new text share at either end, and their layout."""
    old = source.text[start:end]
    if old == new:
        return []
    if is_exact:
        return [Splice(start, end, new)]
    lexer = re.compile(_TOKEN % source.language.comment.pattern, re.DOTALL)
    before, after = ([t for t in lexer.finditer(text) if not t[1]] for text in (old, new))
    ours, theirs = [t[0] for t in before], [t[0] for t in after]
    if ours[:1] == [b","] and ours[1:] == theirs and theirs[:1] in ([b")"], [b"]"], [b"}"]):
        holder = source.root.leaf_at(start - 1)
        if holder and any(n.role is Role.ARGUMENTS and n.end > start for n in holder.ancestors()):
            return []  # only a trailing comma
    if ours == theirs and ours:
        return []
    most = min(len(ours), len(theirs))
    head = next((i for i in range(most) if ours[i] != theirs[i]), most)
    tail = next((i for i in range(most - head) if ours[-1 - i] != theirs[-1 - i]), most - head)
    old_start, new_start = (side[head - 1].end() if head else 0 for side in (before, after))
    old_end = before[-tail].start() if tail else len(old)
    new_end = after[-tail].start() if tail else len(new)
    if (
        head
        and head + tail < most
        and old[old_start : old_start + 1].isspace()
        and ours[head - 1] in b"(,[{"
    ):
        old_start, new_start = before[head].start(), after[head].start()
    return [Splice(start + old_start, start + old_end, new[new_start:new_end])]
