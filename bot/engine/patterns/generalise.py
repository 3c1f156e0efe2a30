"""Anti-unification: one before and one after template from several edits.

The examples are walked side by side, a column of nodes at a time:

    np.product(a + b)  ->  np.prod(a + b)
    np.product(x.dims) ->  np.prod(x.dims)

A column that agrees stays as it is. One that differs, or that the edits only carry over, becomes
a hole. A column on the after side that differs must be one of the before side's holes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from bot.engine.diff.edits import Edit
from bot.engine.patterns.terms import Hole, Reference, Term, Tree
from bot.engine.symbols import names
from bot.engine.syntax.nodes import SEQUENCES, Node, Role

Column = Sequence[Sequence[Node]]  # one node, or one run of items, from each example
_FIXED = frozenset({Role.TOKEN, Role.LABEL, Role.KEYED})
_SHORT_BYTES = 40


@dataclass(frozen=True)
class Templates:
    before: tuple[Term, ...]
    after: tuple[Term, ...] | None  # None if the examples do not agree on what to write


class _Unbound(Exception):
    """The after side needs code that the before side does not supply."""


def generalise(edits: Sequence[Edit], anchors: Sequence[Node] = ()) -> Templates | None:
    """With anchors, the edits are insertions, and the before side is what they stand beside."""
    return _Generaliser(edits, anchors).run()


class _Generaliser:
    def __init__(self, edits: Sequence[Edit], anchors: Sequence[Node]) -> None:
        self.edits = edits
        self.anchors = anchors
        self.holes: dict[tuple[tuple[int, ...], ...], Hole] = {}
        first = edits[0]
        inner = (n for n in first.nodes(first.old) if n.is_statement and n not in first.old)
        # A body that is carried over whole may have any number of statements.
        self.carries_body = any(first.key_of(n) in first.carried for n in inner)
        # If the same short code was wrapped each time, that code is what to look for.
        self.wraps_same_code = (
            len(first.old) == 1
            and len(first.site.code) < _SHORT_BYTES
            and first.site.key in first.carried
            and self._agrees([edit.old for edit in edits])
        )
        self.wanted: set[tuple[tuple[int, ...], ...]] = set()

    def run(self) -> Templates | None:
        old: Column = [edit.old for edit in self.edits]
        if self.anchors:
            old = [(anchor,) for anchor in self.anchors]
        before_columns = self._columns(old, is_sequence=False)
        after_columns = self._columns(
            [edit.new for edit in self.edits], is_sequence=self.carries_body
        )
        if before_columns is None:
            return None
        for column in after_columns or ():
            self._collect(column)
        before = tuple(self._before(column) for column in before_columns)
        try:
            after = None if after_columns is None else tuple(map(self._after, after_columns))
        except _Unbound:
            after = None
        return Templates(before, after)

    def _key(self, column: Column) -> tuple[tuple[int, ...], ...]:
        pairs = zip(self.edits, column, strict=True)
        return tuple(tuple(map(edit.key_of, run)) for edit, run in pairs)

    def _columns(self, rows: Column, *, is_sequence: bool) -> list[Column] | None:
        """Lines the examples' items up. In a sequence, a carried run may be of any length."""
        is_body = self.carries_body and any(node.is_statement for node in rows[0])
        if len({len(row) for row in rows}) == 1 and not (is_body and is_sequence):
            return [[(row[i],) for row in rows] for i in range(len(rows[0]))]
        if not is_sequence:
            return None
        runs = [_runs(row, edit) for edit, row in zip(self.edits, rows, strict=True)]
        if len({len(row) for row in runs}) == 1:
            return [[row[i] for row in runs] for i in range(len(runs[0]))]
        return None

    def _inner(self, column: Column) -> list[Column] | None:
        """The columns of the children, if the examples have the same shape here."""
        if any(len(run) != 1 for run in column) or self.edits[0].is_kept(column[0][0]):
            return None
        nodes = [run[0] for run in column]
        if len({(node.kind, node.text) for node in nodes}) > 1:
            return None
        rows = [node.children for node in nodes]
        inner = self._columns(rows, is_sequence=nodes[0].role in SEQUENCES)
        for each in inner or ():
            if any(run[0].role is Role.TOKEN for run in each) and len(set(self._key(each))) > 1:
                return None
        return inner

    def _collect(self, column: Column) -> None:
        self.wanted.add(self._key(column))
        for inner in self._inner(column) or ():
            self._collect(inner)

    def _reference(self, column: Column) -> Reference | None:
        if any(len(run) != 1 for run in column):
            return None
        nodes = [run[0] for run in column]
        first = nodes[0]
        if any(names.is_declaration(node) for node in nodes):
            return None
        symbol = names.symbol_of(first)
        if symbol is None or (first.role is Role.MEMBER and not names.is_imported(first.leftmost)):
            return None
        language, project = first.source.language, first.source.project
        others = map(names.symbol_of, nodes[1:])
        if all(o and names.same_symbol(symbol, o, language, project) for o in others):
            return Reference(first, symbol)
        return None

    def _before(self, column: Column) -> Term:
        key, first = self._key(column), column[0][0]
        is_carried = key in self.wanted and not self.wraps_same_code
        if (reference := self._reference(column)) and not (is_carried and _is_operand(first)):
            return reference
        inner = self._inner(column)
        if inner is None or (is_carried and not self._stays(column, inner)):
            return self._hole(column)
        if first.role is Role.NAME and self._is_own_variable(first):
            return self._hole(column)
        return _tree(column, map(self._before, inner))

    def _agrees(self, column: Column) -> bool:
        return len(set(self._key(column))) == 1

    def _stays(self, column: Column, inner: Sequence[Column]) -> bool:
        """Whether carried code is still part of what the pattern looks for."""
        carried, edit = column[0][0], self.edits[0]
        if carried.role in _FIXED or (self.anchors and inner):
            return True
        if carried.role is Role.ARGUMENTS:
            return not inner
        if carried.role is Role.CALL:
            is_whole = carried in edit.old or (
                carried.parent in edit.old and len(carried.siblings) == 1
            )
            is_shared_receiver = carried.is_first_in(Role.MEMBER) and len(self.edits) > 1
            return is_whole or (is_shared_receiver and self._agrees(inner[0]))
        if _is_parameter(carried):
            return edit.parent.role is Role.PARAMETERS
        return self._agrees(column) and not _is_operand(carried)

    def _is_own_variable(self, name: Node) -> bool:
        """A variable that the old code declares for itself, whose name cannot matter."""
        tops = self.anchors[:1] or self.edits[0].old
        if name in tops or _is_parameter(name) or names.definition_named_by(name):
            return False
        if not all(top.is_statement or top.role is Role.OTHER for top in tops):
            return False
        return any(top.contains(found) for found in names.declarations_of(name) for top in tops)

    def _hole(self, column: Column) -> Hole:
        key, first, last = self._key(column), column[0][0], column[0][-1]
        rounds, letter = divmod(len(self.holes), len(ascii_uppercase))
        name = self.holes[key].name if key in self.holes else ascii_uppercase[letter] + "X" * rounds
        is_body = self.carries_body and first.is_statement and first not in self.edits[0].old
        many = is_body or any(len(run) != 1 or run[0].role is Role.SPREAD for run in column)
        is_prefixed = first.parent is not None and first.parent.kind == "prefixed"
        is_typed = not many and (first.role in SEQUENCES - {Role.LIST} or is_prefixed)
        hole = Hole(first, name, last, many, first.kind if is_typed else "")
        self.holes.setdefault(key, hole)
        return hole

    def _after(self, column: Column) -> Term:
        first = column[0][0]
        if (known := self.holes.get(self._key(column))) is not None:
            return Hole(first, known.name, column[0][-1], known.many, known.kind)
        if reference := self._reference(column):
            return reference
        if (inner := self._inner(column)) is not None:
            return _tree(column, map(self._after, inner))
        if all(_is_fresh(run, edit) for run, edit in zip(column, self.edits, strict=True)):
            return Tree(first)
        raise _Unbound


def _tree(column: Column, children: Iterable[Term]) -> Tree:
    first = column[0][0]
    is_global = first.role is Role.NAME and not any(names.declarations_of(r[0]) for r in column)
    return Tree(first, tuple(children), is_global)


def _is_fresh(run: Sequence[Node], edit: Edit) -> bool:
    """A variable that lives only in the new code, so that any example's name for it will do."""
    name = run[0]
    found = names.declarations_of(name) if len(run) == 1 and name.role is Role.NAME else []
    if not found or name in edit.new or names.definition_named_by(found[0]):
        return False
    uses = names.occurrences_of(found[0])
    return len(uses) > 1 and all(any(top.contains(use) for top in edit.new) for use in uses)


def _runs(items: Sequence[Node], edit: Edit) -> list[Sequence[Node]]:
    runs: list[Sequence[Node]] = []
    for is_carried, group in groupby(items, lambda item: edit.key_of(item) in edit.carried):
        run = list(group)
        runs += [run] if is_carried else [[item] for item in run]
    return runs


def _is_parameter(name: Node) -> bool:
    parent = name.parent
    is_listed = parent and (
        parent.role is Role.PARAMETERS
        or (name.index == 0 and parent.parent and parent.parent.role is Role.PARAMETERS)
    )
    return name.role is Role.NAME and bool(is_listed)


def _is_operand(node: Node) -> bool:
    """False for what is called, which says what the code does, not what it does it to."""
    return not node.is_first_in(Role.CALL)


def is_bare(terms: Sequence[Term]) -> bool:
    return all(isinstance(term, Hole) for term in terms)
