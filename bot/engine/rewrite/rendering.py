"""Writes a pattern's after side for one place, in that file's names, quotes and indentation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.patterns.terms import Hole, Reference, Term, Tree, pieces, walk_terms
from bot.engine.rewrite.spelling import NoSafeFixError, spell
from bot.engine.syntax import splices
from bot.engine.syntax.language import TIGHTEST, Import
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source, walk_all
from bot.engine.syntax.splices import Splice

_LINE_BREAK = re.compile(rb"[ \t]*\\?\r?\n([ \t]*)")


@dataclass(frozen=True)
class Carried:
    """Code of the place that the fix keeps."""

    start: int
    end: int
    text: bytes  # with the fixes inside it, and indented for where it goes
    is_changed: bool = False


Piece = bytes | Carried


class Inner(NamedTuple):
    """Other fixes, which lie inside the holes."""

    changes: Sequence[Splice] = ()
    precedences: Mapping[Node, int] = {}  # of the code that they put in place of these nodes


@dataclass
class Rendering:
    pattern: Pattern
    match: Match
    indent: bytes  # of the line on which the code starts
    inner: Inner = field(default_factory=Inner)
    on_one_line: bool = False
    pieces: list[Piece] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return self.match.nodes[0].source

    @property
    def code(self) -> bytes:
        return b"".join(p.text if isinstance(p, Carried) else p for p in self.pieces)

    @property
    def precedence(self) -> int:
        top = (self.pattern.after or ())[0]
        nodes = self.match.holes[top.name] if isinstance(top, Hole) else (top.node,)
        return self._precedence_of(nodes[0]) if nodes else TIGHTEST

    def _precedence_of(self, node: Node) -> int:
        return self.inner.precedences.get(node, self.source.language.precedence(node))

    def write(self) -> Rendering:
        after = self.pattern.after
        assert after
        model = after[0].node
        skip_comma = False
        for piece in pieces(after, _is_rewritten):
            if isinstance(piece, tuple):
                text = self._layout(model.source.text[piece[0] : piece[1]], model)
                self.pieces.append(text.lstrip(b", ") if skip_comma and text[:1] == b"," else text)
                skip_comma = False
            elif isinstance(piece, Hole) and not self.match.holes[piece.name]:
                skip_comma = not self._drop_last_comma()
            elif isinstance(piece, Hole):
                self._fill(piece, is_top=piece is after[0] and len(after) == 1)
            else:
                self.pieces.append(self._leaf(piece))
        return self

    def _drop_last_comma(self) -> bool:
        last = self.pieces[-1]
        if isinstance(last, bytes) and last.rstrip().endswith(b","):
            self.pieces[-1] = last.rstrip()[:-1]
            return True
        return False

    def _layout(self, text: bytes, model: Node) -> bytes:
        """The example's punctuation and line breaks, without its comments."""
        comment = model.source.language.comment.pattern
        text = re.sub(rb"(?s)(?:\r?\n)?[ \t]*(?:%b)" % comment, b"", text)
        if self.on_one_line:
            text = re.sub(rb",?\s*\n\s*(?=[)\]])|(?<=[(\[])\s*\n\s*|\s*\n\s*(?=\.)", b"", text)
            return _LINE_BREAK.sub(b" ", re.sub(rb",(?=\s*\n\s*\})", b"", text))
        base = len(model.source.indent_at(model.start))
        unit, own_unit = len(indent_unit(model.source)), indent_unit(self.source)

        def line_break(found: re.Match[bytes]) -> bytes:
            if text[found.end() : found.end() + 1] in (b"\r", b"\n"):
                return self.source.newline
            depth = len(found[1]) - base
            levels, spaces = divmod(depth, unit)
            deeper = b" " * depth if spaces else own_unit * levels
            indent = self.indent + deeper if depth >= 0 else self.indent[:depth]
            return (b" \\" if b"\\" in found[0] else b"") + self.source.newline + indent

        return _LINE_BREAK.sub(line_break, text)

    def _leaf(self, term: Reference | Tree) -> bytes:
        place = self.match.nodes[0]
        if isinstance(term, Reference):
            spelt, needed = spell(term, place, as_example=self.pattern.is_respelling)
            self.imports += [needed] if needed else []
            return spelt.encode()
        if term.node.role is Role.NAME:
            return self.match.renames.get(term.node.text, term.node.text).encode()
        code = term.node.code.replace(b"\r\n", b"\n").replace(b"\n", self.source.newline)
        return _requoted(code, place) if term.node.kind == "text" else code

    def _fill(self, hole: Hole, *, is_top: bool) -> None:
        nodes = self.match.holes[hole.name]
        first, last = nodes[0], nodes[-1]
        if last.index - first.index >= len(nodes):
            raise NoSafeFixError("its arguments are in another order")
        is_bracketed = first.outer_start < first.start and b"\n" in first.code
        is_outer = hole.many or (is_bracketed and not is_top)
        start, end = (first.outer_start, last.outer_end) if is_outer else (first.start, last.end)
        text = self._carried_text(nodes, start, end)
        language, slot = self.source.language, hole.node
        if slot.parent and slot.parent.kind == "prefixed" and first.kind != "text":
            raise NoSafeFixError("the value is not a plain string")
        has_brackets = (
            is_outer
            or is_top
            or (
                slot.outer_start < slot.start
                and slot.parent is not None
                and slot.parent.is_statement
            )
        )
        if not has_brackets and language.needs_brackets(
            text.text, self._precedence_of(first), slot
        ):
            self.pieces += [b"(", text, b")"]
        else:
            self.pieces.append(text)

    def _carried_text(self, nodes: Sequence[Node], start: int, end: int) -> Carried:
        source = self.source
        changes = [each for each in self.inner.changes if start <= each.start and each.end <= end]
        line = self.code.rsplit(b"\n", 1)
        indent = line[1][: len(line[1]) - len(line[1].lstrip())] if len(line) > 1 else self.indent
        own = source.indent_at(start)
        has_lines = (
            nodes[0].is_statement or nodes[0].role is Role.BLOCK or self.match.nodes[0].is_statement
        )
        if indent != own and has_lines and b"\n" in source.text[start:end]:
            strings = [n for n in walk_all(nodes) if n.role is Role.LITERAL and b"\n" in n.code]
            for found in re.compile(rb"\n%b(?=[ \t]*\S)" % own).finditer(
                source.text, start, end + 1
            ):
                if found.end() <= end and not any(
                    n.start <= found.start() < n.end for n in strings
                ):
                    changes.append(Splice(found.start() + 1, found.end(), indent))
        moved = (Splice(each.start - start, each.end - start, each.text) for each in changes)
        return Carried(start, end, splices.apply(source.text[start:end], moved), bool(changes))


def _is_rewritten(term: Term) -> bool:
    return not isinstance(term, Tree) or term.node.role in (Role.NAME, Role.LITERAL, Role.LABEL)


def has_statements(terms: Sequence[Term]) -> bool:
    return len(terms) > 1 or any(term.node.role is Role.BLOCK for term in walk_terms(terms))


@remembered
def indent_unit(source: Source) -> bytes:
    steps = re.finditer(rb"(?m)^([ \t]*)\S.*[:{]\r?\n\1([ \t]+)\S", source.text)
    commonest = Counter(step[2] for step in steps).most_common(1)
    return commonest[0][0] if commonest else b"    "


def _requoted(literal: bytes, place: Node) -> bytes:
    content = literal[1:-1]
    if re.search(rb"""['"\\]""", content):
        return literal
    text = place.source.text
    outer = next((n for n in place.ancestors() if n.kind == "string"), None)
    if outer is not None:  # inside an interpolation, the string's own quote would end it
        quote = b"'" if outer.code.endswith(b'"') else b'"'
    elif own := re.search(
        rb"""['"]""",
        text[place.source.line_start(place.start) : place.source.line_end(place.start)],
    ):
        quote = own[0]
    else:
        single, double = text.count(b"'"), text.replace(b'"""', b"").count(b'"')
        quote = literal[:1] if single == double else b"'" if single > double else b'"'
    return quote + content + quote
