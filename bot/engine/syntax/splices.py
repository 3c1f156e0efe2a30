"""Byte changes, and the ones that add to or take from a sequence in the file's own layout."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import tree_sitter

from bot.engine.syntax.nodes import Node, Role, Source

_SEPARATOR = re.compile(rb"\s*,")
_REST_OF_LINE = re.compile(rb"[ \t]*[,;]?[ \t]*((?:#|//)[^\n]*)?(?:\r?\n|\Z)")


@dataclass(frozen=True, order=True)
class Splice:
    start: int
    end: int
    text: bytes = b""

    def collides_with(self, other: Splice) -> bool:
        return self.start < other.end and other.start < self.end


def apply(text: bytes, splices: Iterable[Splice]) -> bytes:
    """Deletions may overlap, since neighbours in a list share a comma."""
    parts, at = [], 0
    for splice in sorted(dict.fromkeys(splices), key=lambda each: (each.start, each.end)):
        parts += [text[at : splice.start], splice.text]
        at = max(at, splice.end)
    return b"".join([*parts, text[at:]])


def whole_lines(source: Source, start: int, end: int) -> Splice | None:
    """Deletes the lines, if nothing else stands on them but a separator or a comment."""
    rest = _REST_OF_LINE.match(source.text, end)
    if rest and source.starts_line(start):
        return Splice(source.line_start(start), rest.end())
    return None


def removal(nodes: Sequence[Node]) -> Splice:
    """Deletes neighbouring items of a sequence, with their separator."""
    first, last = nodes[0], nodes[-1]
    source, siblings = first.source, first.siblings
    start, end = first.outer_start, last.outer_end
    assert first.parent is not None
    if first.is_statement and len(nodes) == len(siblings) and first.parent.parent is not None:
        filler = source.language.empty_block
        if filler:
            return Splice(start, end, filler)
    if lines := whole_lines(source, start, end):
        return _with_spare_blank_line(source, lines) if first.is_statement else lines
    if last is not siblings[-1]:
        following = siblings[last.index + 1].outer_start
        between = source.text[end:following]
        if not source.language.comment.search(between) and (
            b"\n" not in between or not first.index
        ):
            return Splice(start, following)
    if first.index:
        previous = siblings[first.index - 1].outer_end
        if not source.language.comment.search(source.text, previous, start):
            return Splice(previous, end)
    separator = _SEPARATOR.match(source.text, end)
    return Splice(start, separator.end() if separator else end)


def _with_spare_blank_line(source: Source, lines: Splice) -> Splice:
    after = source.line_end(lines.end)
    blank_after = not source.text[lines.end : after].strip()
    before = source.text[source.line_start(max(lines.start - 1, 0)) : lines.start]
    return (
        Splice(lines.start, after) if blank_after and lines.start and not before.strip() else lines
    )


def insertion(parent: Node, index: int, code: bytes) -> Splice | None:
    """Makes `code` the item at `index`. Its later lines must be indented already."""
    source, items = parent.source, parent.children
    if parent.role is Role.BLOCK:
        return _statement_insertion(parent, index, code) if items else None
    if not items:
        return Splice(parent.start + 1, parent.start + 1, code)
    neighbour = items[min(index, len(items) - 1)]
    one_per_line = all(source.starts_line(item.outer_start) for item in items)
    gap = source.newline + source.indent_at(neighbour.outer_start) if one_per_line else b" "
    if index < len(items):
        return Splice(neighbour.outer_start, neighbour.outer_start, code + b"," + gap)
    end = neighbour.outer_end
    if (
        one_per_line
        and source.text[end : end + 1] == b","
        and _REST_OF_LINE.match(source.text, end)
    ):
        at = source.line_end(end)
        return Splice(
            at, at, source.indent_at(neighbour.outer_start) + code + b"," + source.newline
        )
    return Splice(end, end, b"," + gap + code)


def _statement_insertion(block: Node, index: int, code: bytes) -> Splice | None:
    source = block.source
    neighbour = block.children[max(index - 1, 0)]
    if not source.starts_line(neighbour.outer_start):
        return None
    line = source.indent_at(neighbour.outer_start) + code + source.newline
    if index == 0:
        at = source.line_start(neighbour.outer_start)
        return Splice(at, at, line)
    return line_after(neighbour, line)


def line_before(statement: Node, code: bytes) -> Splice | None:
    source = statement.source
    if not source.starts_line(statement.outer_start):
        return None
    at = source.line_start(statement.outer_start)
    return Splice(at, at, source.indent_at(at) + code + source.newline)


def line_after(statement: Node, line: bytes) -> Splice | None:
    source = statement.source
    rest = _REST_OF_LINE.match(source.text, statement.outer_end)
    if rest is None:
        return None
    if not source.text[: rest.end()].endswith(b"\n"):
        line = source.newline + line.removesuffix(source.newline)
    return Splice(rest.end(), rest.end(), line)


def removals(nodes: Iterable[Node]) -> list[Splice]:
    """Deletes items that may or may not be neighbours."""
    runs: list[list[Node]] = []
    for node in sorted(nodes, key=lambda each: each.start):
        if runs and runs[-1][-1].parent is node.parent and runs[-1][-1].index + 1 == node.index:
            runs[-1].append(node)
        else:
            runs.append([node])
    return [removal(run) for run in runs]


def parsed_again(source: Source, changes: Sequence[Splice], text: bytes) -> tree_sitter.Tree:
    """`text` is the source with the changes. Only what lies between the outermost ones is new."""
    start, end = min(each.start for each in changes), max(each.end for each in changes)
    new_end = end + len(text) - len(source.text)
    old = source.tree.copy()
    points = _point(text, start), _point(source.text, end), _point(text, new_end)
    old.edit(start, end, new_end, *points)
    return source.language.parse(source.path, text, old)


def _point(text: bytes, offset: int) -> tuple[int, int]:
    return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
