"""An edit: one change of code at one place."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.engine.syntax.nodes import (
    Node,
    Source,
)


@dataclass(eq=False)
class Edit:
    old: tuple[Node, ...]
    new: tuple[Node, ...]
    parent: Node  # in the old file
    new_parent: Node
    index: int  # of `old` in `parent`, or where `new` was inserted
    kept: dict[Node, Node]  # new node -> old node, for those whose inner edits stand apart
    parts: tuple[Edit, ...] = ()
    companions: list[Edit] = field(default_factory=list)  # other edits that this one came with
    inside: list[Edit] = field(default_factory=list)  # those in the bodies that it keeps
    moved: bool = False

    @property
    def site(self) -> Node:
        return self.old[0] if self.old else self.parent

    @property
    def result(self) -> Node:
        return self.new[0] if self.new else self.new_parent

    @property
    def smallest(self) -> Sequence[Edit]:
        return self.parts or (self,)

    @cached_property
    def _kept_old(self) -> set[Node]:
        return set(self.kept.values())

    def is_kept(self, node: Node) -> bool:
        return node in self.kept or node in self._kept_old

    def key_of(self, node: Node) -> int:
        return id(self.kept.get(node, node)) if self.is_kept(node) else node.key

    def nodes(self, side: Iterable[Node]) -> list[Node]:
        """Every node of one side, without the insides of what is kept."""
        found, pending = [], list(side)
        while pending:
            found.append(node := pending.pop())
            if not self.is_kept(node):
                pending += node.children
        return found

    @cached_property
    def carried(self) -> set[int]:
        """The keys of the code that is on both sides."""
        before, after = ({self.key_of(n) for n in self.nodes(s)} for s in (self.old, self.new))
        return before & after

    @cached_property
    def size(self) -> int:
        """In bytes, without what is kept."""
        sides = (*self.old, *self.new)
        kept = (n for pair in self.kept.items() for n in pair if any(s.contains(n) for s in sides))
        return sum(n.end - n.start for n in sides) - sum(n.end - n.start for n in kept)

    @cached_property
    def gist(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The leaves that went and the leaves that came."""
        old, new = (Counter(n.text for n in self.nodes(s) if n.text) for s in (self.old, self.new))
        return tuple(sorted(old - new)), tuple(sorted(new - old))


@dataclass
class FileDiff:
    old: Source
    new: Source
    edits: list[Edit] = field(default_factory=list)
    counterparts: dict[Node, Node] = field(default_factory=dict)  # changed functions and classes
    old_imports: list[Node] = field(default_factory=list)  # statements that changed or went

    @cached_property
    def smallest(self) -> list[Edit]:
        """In the order of the new file."""
        return sorted((edit for edit in self.edits if not edit.parts), key=_start_of_result)

    @cached_property
    def makers(self) -> dict[Node, Edit]:
        return {node: edit for edit in self.smallest for node in edit.new}

    def edits_between(self, start: int, end: int) -> list[Edit]:
        first = bisect_left(self.smallest, start, key=_start_of_result)
        return self.smallest[first : bisect_left(self.smallest, end, key=_start_of_result)]


def _start_of_result(edit: Edit) -> int:
    return edit.result.start
