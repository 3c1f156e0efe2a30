"""Templates: code with holes. Each term keeps the node of the example that it was made from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import Node, Role, words_in


@dataclass(frozen=True, eq=False)
class Hole:
    """Any code. The same name stands for the same code throughout a pattern."""

    node: Node
    name: str
    last: Node  # of the example's run, if the hole stands for many items
    many: bool = False
    kind: str = ""  # if only one kind of node fits


@dataclass(frozen=True, eq=False)
class Reference:
    """An import or a top-level definition, however it is spelt."""

    node: Node
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Tree:
    node: Node
    children: tuple[Term, ...] = ()
    is_global: bool = False  # a name that nothing in the file may shadow


Term = Hole | Reference | Tree
Leaf = Reference | Tree


def walk_terms(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield term
        if isinstance(term, Tree):
            yield from walk_terms(term.children)


def holes_in(terms: Iterable[Term]) -> list[Hole]:
    return [term for term in walk_terms(terms) if isinstance(term, Hole)]


def leaves_in(terms: Iterable[Term]) -> list[Leaf]:
    return [
        term
        for term in walk_terms(terms)
        if isinstance(term, Reference) or (isinstance(term, Tree) and term.node.text)
    ]


def words_of(leaf: Leaf) -> list[str]:
    """The words that any code which matches the leaf has in its file."""
    if isinstance(leaf, Reference):
        last = leaf.symbol[-1]
        if "/" in last:  # a module that is named by its path, in ways that share no word
            last = leaf.node.last_name
        return [word.decode() for word in words_in(last.encode())] if last.isascii() else [last]
    text = leaf.node.text
    return [word.decode() for word in words_in(text.encode())] if text.isascii() else []


def end_of(term: Term) -> Node:
    return term.last if isinstance(term, Hole) else term.node


def pieces(
    terms: Sequence[Term], is_replaced: Callable[[Term], bool]
) -> Iterator[tuple[int, int] | Term]:
    """The example's text, as the spans to copy and the terms that stand between them."""
    at = terms[0].node.start
    for term in walk_terms(terms):
        if term.node.start >= at and is_replaced(term):
            is_inner = isinstance(term, Hole) and term not in terms
            # Brackets around a hole belong to what filled it in the example.
            own = is_inner and term.node.parent and not term.node.parent.is_statement
            start = term.node.outer_start if own else term.node.start
            yield at, start
            yield term
            at = end_of(term).outer_end if own else end_of(term).end
    yield at, max(at, end_of(terms[-1]).end)


def template_text(terms: Sequence[Term]) -> str:
    if not terms:
        return ""
    first = terms[0].node
    parts = []
    for piece in pieces(terms, lambda term: isinstance(term, Hole)):
        if isinstance(piece, Hole):
            text = f"{'$$$' if piece.many else '$'}{piece.name}".encode()
            is_bracketed = piece.node.role in (Role.ARGUMENTS, Role.PARAMETERS) and not piece.many
            parts.append(b"($$%b)" % text if is_bracketed else text)
        elif isinstance(piece, tuple):
            parts.append(first.source.text[piece[0] : piece[1]])
    return dedented(b"".join(parts), first)


def dedented(code: bytes, first: Node) -> str:
    indent = first.source.indent_at(first.start)
    return code.replace(b"\r\n", b"\n").replace(b"\n" + indent, b"\n").decode()
