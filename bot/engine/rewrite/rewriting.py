"""The smallest byte change that makes a pattern's edit at one place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import walk_terms
from bot.engine.rewrite.gaps import smallest_changes
from bot.engine.rewrite.rendering import Carried, Inner, Piece, Rendering, has_statements
from bot.engine.rewrite.safety import check_meaning_is_kept
from bot.engine.rewrite.spelling import NoSafeFixError
from bot.engine.syntax import splices
from bot.engine.syntax.language import TIGHTEST, Import
from bot.engine.syntax.nodes import SEQUENCES, Node, Role, title_of, walk_all
from bot.engine.syntax.splices import Splice


@dataclass(frozen=True)
class Rewrite:
    splices: tuple[Splice, ...]
    imports: tuple[Import, ...] = ()
    precedence: int | None = None  # of the new code, if it is an expression that binds otherwise


def rewrite(pattern: Pattern, match: Match, inner: Inner | None = None) -> Rewrite:
    """The inner fixes are carried along with the code that holds them."""
    check_meaning_is_kept(pattern, match)
    if pattern.placement is Placement.INTO:
        return _into(pattern, match)
    if pattern.placement is not Placement.INSTEAD:
        return _beside(pattern, match)
    if match.is_optional:
        return _member_renamed(pattern, match)
    if not pattern.after:
        if match.nodes[0].parent is None or match.nodes[0].parent.role not in SEQUENCES:
            raise NoSafeFixError("what is around it needs something in its place")
        return Rewrite(tuple(splices.removals(match.nodes)))
    return _instead(pattern, match, inner or Inner())


def _member_renamed(pattern: Pattern, match: Match) -> Rewrite:
    """Only a new name for the member leaves it optional."""
    gone, come, label = pattern.gone, pattern.come, match.nodes[0].children[-1]
    is_member = [term.node.role for term in pattern.after or ()] == [Role.MEMBER]
    if not is_member or [t.node.text for t in gone] != [label.text] or len(come) != 1:
        raise NoSafeFixError("what it belongs to may be missing")
    return Rewrite((Splice(label.start, label.end, come[0].node.code),))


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
    is_appended = all(edit.index == len(edit.parent.children) for edit in edits)
    if is_appended and (is_named or len(indexes) > 1):
        return last
    if holder.role is Role.ARGUMENTS and not is_named:
        earlier = {item.role for item in items[: min(indexes)]}
        if len(indexes) > 1 or min(indexes) > len(items) or earlier & {Role.KEYED, Role.SPREAD}:
            raise NoSafeFixError("the examples do not show where the argument goes")
        return min(indexes)
    titles = [title_of(item) for item in items]
    for edit in sorted(edits, key=lambda e: -len({*map(title_of, e.parent.children)} & {*titles})):
        for offset in (-1, 0):
            beside = edit.parent.children[max(edit.index + offset, 0) : edit.index + offset + 1]
            if beside and title_of(beside[0]) and title_of(beside[0]) in titles:
                return titles.index(title_of(beside[0])) - offset
    return 0 if indexes == {0} and holder.role is not Role.ARGUMENTS else last


def _instead(pattern: Pattern, match: Match, inner: Inner) -> Rewrite:
    after = pattern.after or ()
    nodes = match.nodes[-1:] if match.is_scattered else match.nodes
    first, source = nodes[0], nodes[0].source
    start, end = first.start, nodes[-1].end
    has_lines = has_statements(after)
    if has_lines and first.is_statement and not splices.whole_lines(source, start, end):
        raise NoSafeFixError("the statement shares its line")
    is_listed = first.parent is not None and first.parent.role in SEQUENCES
    if len(after) > 1 and (not is_listed or first.is_statement != after[0].node.is_statement):
        raise NoSafeFixError("there is room for only one item")
    on_one_line = not has_lines and b"\n" not in source.text[start:end]
    rendering = Rendering(pattern, match, source.indent_at(start), inner, on_one_line).write()
    pieces = _with_ending(rendering, nodes[-1]) if first.is_statement else _bracketed(rendering)
    if _loses_its_brackets(rendering):
        start, end = first.outer_start, first.outer_end
    is_bracketed = pieces is not rendering.pieces
    code = b"".join(each.text if isinstance(each, Carried) else each for each in pieces)
    if start == first.statement.start:
        pieces = [source.language.opening_for(code, first.statement), *pieces]
    in_string = any(t.node.kind.endswith("string") for t in walk_terms((*pattern.before, *after)))
    layout_matters = has_lines or in_string or has_statements(pattern.before)
    changes = smallest_changes(source, start, end, pieces, layout_matters=layout_matters)
    changes += splices.removals(node for node in match.nodes if node not in nodes)
    kept = b"".join(piece.text for piece in pieces if isinstance(piece, Carried))
    if any(comment not in kept for comment in _comments_in(match.nodes, changes)):
        raise NoSafeFixError("a comment inside it would be lost")
    precedence = TIGHTEST if is_bracketed else rendering.precedence
    is_rebound = not first.is_statement and precedence != source.language.precedence(first)
    return Rewrite(tuple(changes), tuple(rendering.imports), precedence if is_rebound else None)


def _bracketed(rendering: Rendering) -> list[Piece]:
    place = rendering.match.nodes[0]
    is_value = len(rendering.pattern.after or ()) == 1 and place.role not in (
        Role.KEYED,
        Role.SPREAD,
    )
    is_bare = is_value and place.outer_start == place.start
    if is_bare and place.source.language.needs_brackets(
        rendering.code, rendering.precedence, place
    ):
        return [b"(", *rendering.pieces, b")"]
    return rendering.pieces


def _loses_its_brackets(rendering: Rendering) -> bool:
    """Those that the old code needed, where the new code does not."""
    place, after = rendering.match.nodes[0], rendering.pattern.after or ()
    if place.outer_start == place.start or len(after) > 1 or len(rendering.match.nodes) > 1:
        return False
    language, text = place.source.language, place.source.text
    is_plain = text[place.outer_start : place.outer_end] == b"(%b)" % place.code
    touches_word = any(
        text[at : at + 1].isalnum() for at in (place.outer_start - 1, place.outer_end)
    )
    if not is_plain or touches_word or b"\n" in rendering.code:
        return False
    were_needed = language.needs_brackets(place.code, language.precedence(place), place)
    return were_needed and not language.needs_brackets(rendering.code, rendering.precedence, place)


def _with_ending(rendering: Rendering, replaced: Node) -> list[Piece]:
    """With a semicolon or without, as the file has it."""
    code, pieces = rendering.code, rendering.pieces
    restyled = _restyled(rendering, replaced)
    if restyled.startswith(code):
        return [*pieces, restyled[len(code) :]] if replaced.code.endswith((b";", b"}")) else pieces
    source = replaced.source
    return [source.language.restyled(p, source) if isinstance(p, bytes) else p for p in pieces]


def _comments_in(nodes: Sequence[Node], changes: Sequence[Splice]) -> list[bytes]:
    source = nodes[0].source
    literals = [node for node in walk_all(nodes) if node.role is Role.LITERAL]
    return [
        comment[0]
        for change in changes
        for comment in source.language.comment.finditer(source.text, change.start, change.end)
        if not any(node.start <= comment.start() < node.end for node in literals)
    ]
