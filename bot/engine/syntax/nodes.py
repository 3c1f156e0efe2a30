"""Syntax trees without layout, comments or punctuation.

A node's children are made when they are first asked for, so the cost of a file is its parse plus
the nodes around the places that are looked at.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from typing import TYPE_CHECKING

from bot.engine.syntax.memo import Memo
from bot.engine.syntax.parsing import parsed
from bot.engine.syntax.text import Text

if TYPE_CHECKING:
    import tree_sitter

    from bot.engine.syntax.language import Language
    from bot.engine.syntax.project import Project

WORD = re.compile(rb"\w+")


class Role(IntEnum):
    """What the engine knows about a kind of node, in any language."""

    NAME = auto()  # a variable, or anything else that scopes bind
    LABEL = auto()  # the name of a member, a keyword argument or a key
    SELF = auto()
    LITERAL = auto()
    TOKEN = auto()  # a keyword or an operator
    MEMBER = auto()  # children: receiver, ..., label
    CALL = auto()  # children: callee, ..., arguments
    KEYED = auto()  # children: key, value
    SPREAD = auto()
    ASSIGNMENT = auto()  # children: target, ..., value
    ARGUMENTS = auto()
    PARAMETERS = auto()
    LIST = auto()  # any other sequence with commas
    BLOCK = auto()  # a sequence of statements
    FUNCTION = auto()
    CLASS = auto()
    DECORATOR = auto()  # a statement of its own, just before what it decorates
    IMPORT = auto()
    OTHER = auto()


SEQUENCES = frozenset({Role.ARGUMENTS, Role.PARAMETERS, Role.LIST, Role.BLOCK})
DEFINITIONS = frozenset({Role.FUNCTION, Role.CLASS})
IDENTIFIERS = frozenset({Role.NAME, Role.LABEL})


class Node:
    __slots__ = (
        "_children",
        "_key",
        "end",
        "field",
        "index",
        "kind",
        "outer_end",
        "outer_start",
        "parent",
        "raw",
        "role",
        "source",
        "start",
        "text",
    )

    def __init__(self, raw: tree_sitter.Node, kind: str, role: Role, source: Source) -> None:
        self.raw = raw
        self.kind = kind
        self.role = role
        self.source = source
        self.start = self.outer_start = raw.start_byte  # the outer span includes brackets
        self.end = self.outer_end = raw.end_byte
        self.parent: Node | None = None
        self.index = 0
        self.field: str | None = None
        self.text = ""  # of a leaf; the same however a string is quoted
        self._children: list[Node] | None = None
        self._key: int | None = None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.source.path}:{self.line} {self.code[:40]!r}>"

    @property
    def children(self) -> list[Node]:
        if self._children is not None:
            return self._children
        return self.adopt([] if self.text else self.source.language.children_of(self))

    def adopt(self, children: list[Node]) -> list[Node]:
        for index, child in enumerate(children):
            child.parent, child.index = self, index
        self._children = children
        return children

    @property
    def key(self) -> int:
        """Equal for nodes that are the same code, however it is laid out."""
        if self._key is None:
            self._key = hash((self.kind, self.text, *[child.key for child in self.children]))
        return self._key

    @property
    def memo(self) -> Memo:
        return self.source.memo

    @property
    def code(self) -> bytes:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def is_statement(self) -> bool:
        return self.parent is not None and self.parent.role is Role.BLOCK

    @property
    def statement(self) -> Node:
        node = self
        while node.parent is not None and node.parent.role is not Role.BLOCK:
            node = node.parent
        return node

    @property
    def siblings(self) -> list[Node]:
        return self.parent.children if self.parent else [self]

    def is_first_in(self, role: Role) -> bool:
        """Whether this is the callee of a call, the receiver of a member, and so on."""
        return self.index == 0 and self.parent is not None and self.parent.role is role

    def child(self, field: str) -> Node | None:
        return next((child for child in self.children if child.field == field), None)

    def child_in(self, role: Role) -> Node | None:
        return next((child for child in self.children if child.role is role), None)

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def enclosing(self, role: Role) -> Node | None:
        return next((node for node in self.ancestors() if node.role is role), None)

    @property
    def enclosing_function(self) -> Node | None:
        return self.enclosing(Role.FUNCTION)

    def contains(self, other: Node) -> bool:
        return self.source is other.source and self.start <= other.start and other.end <= self.end

    def walk(self, *, into_blocks: bool = True) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if into_blocks or node.role is not Role.BLOCK:
                pending.extend(reversed(node.children))

    def child_at(self, offset: int) -> Node | None:
        children = self.children
        index = bisect_right(children, offset, key=_start_of) - 1
        return children[index] if index >= 0 and offset < children[index].end else None

    def leaf_at(self, offset: int) -> Node | None:
        """None inside a comment or a docstring."""
        node: Node | None = self
        while node is not None and node.children:
            node = node.child_at(offset)
        return node if node and node.parent else None

    def innermost_at(self, offset: int) -> Node:
        node = self
        while inner := node.child_at(offset):
            node = inner
        return node

    def dotted(self) -> tuple[str, ...] | None:
        """`("a", "b", "c")` for `a.b.c`; None for anything but a chain of names."""
        labels = []
        node = self
        while node.role is Role.MEMBER:
            labels.append(node.children[-1].text)
            node = node.children[0]
        return (node.text, *reversed(labels)) if node.role in (Role.NAME, Role.SELF) else None

    @property
    def leftmost(self) -> Node:
        """The `a` of `a.b.c`."""
        node = self
        while node.role is Role.MEMBER:
            node = node.children[0]
        return node

    @property
    def last_name(self) -> str:
        """The `c` of `a().b.c`, or a plain name's text."""
        return self.children[-1].text if self.role is Role.MEMBER else self.text


def _start_of(node: Node) -> int:
    return node.start


def walk_all(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from node.walk()


def title_of(node: Node) -> str:
    """What tells an item from its siblings, if anything does: its key or its name."""
    if node.role is Role.KEYED:
        return node.children[0].text
    if node.parent and node.parent.role is Role.PARAMETERS:
        return next((n.text for n in node.walk() if n.role in (Role.NAME, Role.SELF)), "")
    if node.kind.startswith("shorthand"):
        return node.text
    inner = node.child("declaration") or node
    name = node.source.language.name_of(inner) if inner.role in DEFINITIONS else None
    return name.last_name if name else ""


def words_in(code: bytes) -> list[bytes]:
    return WORD.findall(code)


def offsets_in(text: bytes, word: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where the word stands by itself."""
    while word and (at := text.find(word, start, end)) >= 0:
        start = at + len(word)
        if not (WORD.match(text, start) or (at and WORD.match(text, at - 1))):
            yield at


class Source(Text):
    """One parsed file."""

    def __init__(
        self,
        path: str,
        text: bytes,
        encoding: str,
        language: Language,
        project: Project,
        tree: tree_sitter.Tree | None = None,
    ) -> None:
        super().__init__(path, text, encoding)
        self.language = language
        self.project = project
        self.tree = tree or parsed(language.parse, path, text)
        self.root = Node(self.tree.root_node, "file", Role.BLOCK, self)

    def offsets_of(self, word: str, within: Node | None = None) -> Iterator[int]:
        return offsets_in(self.text, word.encode(), *((within.start, within.end) if within else ()))

    def leaves_with(self, word: str, within: Node | None = None) -> list[Node]:
        top = within or self.root
        found = (top.leaf_at(offset) for offset in self.offsets_of(word, within))
        return list(dict.fromkeys(leaf for leaf in found if leaf is not None))

    def identifiers(self, word: str, within: Node | None = None) -> list[Node]:
        leaves = self.leaves_with(word, within)
        return [leaf for leaf in leaves if leaf.role in IDENTIFIERS and leaf.text == word]
