"""The edits between two versions of a file, each kept at several sizes.

From `log.warn(a, n)` to `log.warning(a)` there are two smallest edits, `log.warn` to `log.warning`
and the deletion of `n`, and one larger edit that has both as its parts: the whole call.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.engine import names
from bot.engine.alignment import Pair, changed_runs, pair_up, title_of
from bot.engine.syntax import DEFINITIONS, SEQUENCES, Node, Role, Source, walk_all, words_in

_LONGEST_RUN = 6  # statements; a longer one is a rewrite, and does not recur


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
    moved: bool = False

    @property
    def site(self) -> Node:
        return self.old[0] if self.old else self.parent

    @property
    def result(self) -> Node:
        return self.new[0] if self.new else self.new_parent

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


def diff_files(old: Source, new: Source) -> FileDiff:
    differ = _Differ(FileDiff(old, new))
    differ.compare(old.root, new.root)
    by_statement: dict[Node, list[Edit]] = {}
    for edit in differ.diff.smallest:
        if not (edit.parent.role is Role.BLOCK and not edit.old):
            by_statement.setdefault(edit.site.statement, []).append(edit)
    for together in by_statement.values():
        _introduce(together)
    return differ.diff


def mark_moves(diffs: Iterable[FileDiff]) -> None:
    """Code that was deleted in one place and inserted in another has not changed."""
    edits = [e for diff in diffs for e in diff.edits if not (e.old and e.new)]
    edits = [e for e in edits if e.parent.role in (Role.BLOCK, Role.LIST)]
    gone = {_squeezed(node) for edit in edits for node in edit.old}
    come = {_squeezed(node) for edit in edits for node in edit.new}
    for edit in edits:
        edit.moved = all(
            _squeezed(n) in gone and _squeezed(n) in come for n in edit.old or edit.new
        )


def _squeezed(node: Node) -> bytes:
    return b"".join(node.code.split())


def _introduce(edits: Sequence[Edit]) -> None:
    if len(edits) < 20:  # more than that in one statement is a table, whose rows stand alone
        for edit in edits:
            edit.companions += [o for o in edits if o is not edit and o not in edit.companions]


class _Differ:
    def __init__(self, diff: FileDiff) -> None:
        self.diff = diff
        self.language = diff.new.language
        self.blocks: dict[Node, Node] = {}  # compared in the statement at hand: new -> old
        self.successors: dict[Node, Node] = {}  # compared sequences: old -> new

    def add(
        self,
        old: Sequence[Node],
        new: Sequence[Node],
        parts: Sequence[Edit] = (),
        kept: Iterable[Pair] = (),
    ) -> Edit:
        parent = old[0].parent
        assert parent is not None
        inner = {after: before for before, after in kept}
        for part in parts:
            inner |= {n: o for n, o in part.kept.items() if n.role is Role.BLOCK}
        inner |= {n: o for n, o in self.blocks.items() if any(top.contains(n) for top in new)}
        new_parent = (new[0].parent if new else None) or self.successors[parent]
        edit = Edit(tuple(old), tuple(new), parent, new_parent, old[0].index, inner, tuple(parts))
        self.diff.edits.append(edit)
        return edit

    def insert(self, parent: Node, index: int, new: Sequence[Node]) -> Edit:
        self.diff.edits.append(
            edit := Edit((), tuple(new), parent, self.successors[parent], index, {})
        )
        return edit

    def compare(self, old: Node, new: Node) -> list[Edit]:
        """Records the edits, and returns the smallest ones that are in the same statement."""
        if old.kind == new.kind and old.code == new.code:
            return []
        if old.role is Role.BLOCK and old.kind == new.kind:
            outer, self.blocks = self.blocks, {}
            self._sequence(old, new)
            self.blocks = {**outer, new: old}
            return []
        if old.role in DEFINITIONS and new.role is old.role:
            self.diff.counterparts[old] = new
        if old.dotted() and new.dotted():
            return self._chain(old, new)
        if old.kind != new.kind or old.text != new.text or not (old.children or new.children):
            if old.role is new.role is Role.FUNCTION:
                return self._fields(old, new)
            return [] if old.key == new.key else [self._replacement(old, new)]
        if _wraps(old, new) or _wraps(new, old):
            return [self.add([old], [new])]
        return self._sequence(old, new) if old.role in SEQUENCES else self._fields(old, new)

    def _replacement(self, old: Node, new: Node) -> Edit:
        """A label means nothing without what it labels."""
        holder, successor = old.parent, new.parent
        if old.role is Role.LABEL and holder and successor and holder.kind == successor.kind:
            if holder.role in (Role.MEMBER, Role.KEYED) and len(holder.children) == len(
                successor.children
            ):
                others = zip(holder.children, successor.children, strict=True)
                kept = [
                    pair for pair in others if pair[0] is not old and pair[0].key != pair[1].key
                ]
                return self.add([holder], [successor], kept=kept)
        return self.add([old], [new])

    def _chain(self, old: Node, new: Node) -> list[Edit]:
        if old.key == new.key:
            return []
        # A library's module may change for one of its members and not for the next.
        if not names.is_imported(old.leftmost) or _is_class_replaced(old, new):
            while old.role is new.role is Role.MEMBER and old.last_name == new.last_name:
                old, new = old.children[0], new.children[0]
        return [self.add([old], [new])]

    def _fields(self, old: Node, new: Node) -> list[Edit]:
        recorded = len(self.diff.edits)
        pairs = _pair_fields(old, new)
        found = [self.compare(*pair) for pair in pairs]
        groups = [edits for edits in found if edits]
        if old.role is Role.CALL and _is_shuffle(groups):
            return self._as_one(old, new, recorded)
        if not (old.kind == new.kind and len(pairs) == len(old.children) == len(new.children)):
            changed = [p for p in pairs if p[0].role is Role.BLOCK or p[0].key != p[1].key]
            groups.append([self.add([old], [new], kept=changed)])
        return self._joined(old, new, groups)

    def _joined(self, old: Node, new: Node, groups: list[list[Edit]]) -> list[Edit]:
        parts = [edit for edits in groups for edit in edits]
        if len(groups) > 1 and old.role is not Role.BLOCK:
            self.add([old], [new], parts)
        return parts

    def _sequence(self, old: Node, new: Node) -> list[Edit]:
        self.successors[old] = new
        recorded = len(self.diff.edits)
        runs = [
            ([old.children[i] for i in gone], [new.children[i] for i in come], gone.start)
            for gone, come in changed_runs(old.children, new.children)
        ]
        if old.role is Role.BLOCK:
            runs = self._without_imports(runs)
        paired = [(run, pair_up(run[0], run[1])) for run in runs]
        strays = self._strays(paired)
        groups = [self.compare(*pair) for pair in strays]
        settled = {node for pair in strays for node in pair}
        for (gone, come, index), pairs in paired:
            gone, come = ([n for n in side if n not in settled] for side in (gone, come))
            groups += self._run(old, gone, come, index, pairs)
        groups = [edits for edits in groups if edits]
        if old.role is Role.ARGUMENTS and (_is_shuffle(groups) or (strays and not groups)):
            return self._as_one(old, new, recorded)
        return self._joined(old, new, groups)

    def _as_one(self, old: Node, new: Node, recorded: int) -> list[Edit]:
        """Takes back the edits found in the statement, which make no sense one by one."""
        inner = self.diff.edits[recorded:]
        self.diff.edits[recorded:] = [e for e in inner if e.site.statement is not old.statement]
        return [self.add([old], [new])]

    def _strays(
        self, paired: list[tuple[tuple[list[Node], list[Node], int], list[Pair]]]
    ) -> list[Pair]:
        """Named items that changed their place in the sequence."""
        taken = {node for _, pairs in paired for pair in pairs for node in pair}
        gone = {title_of(n): n for (old, _, _), _ in paired for n in old if n not in taken}
        come = {title_of(n): n for (_, new, _), _ in paired for n in new if n not in taken}
        return [(gone[title], node) for title, node in come.items() if title and title in gone]

    def _without_imports(
        self, runs: list[tuple[list[Node], list[Node], int]]
    ) -> list[tuple[list[Node], list[Node], int]]:
        """An import is an edit only where the same names now come from another module."""
        is_import = self.language.is_import
        gone = [node for old, _, _ in runs for node in old if is_import(node)]
        come = [node for _, new, _ in runs for node in new if is_import(node)]
        self.diff.old_imports += gone
        for before in gone:
            for after in come:
                self._moved_import(before, after)
        return [
            ([n for n in old if n not in gone], [n for n in new if n not in come], index)
            for old, new, index in runs
        ]

    def _moved_import(self, old: Node, new: Node) -> None:
        if not set(words_in(old.code)[1:]) & set(words_in(new.code)[1:]) - {b"import", b"from"}:
            return
        before, after = ({n.text for n in s.walk() if names.is_declaration(n)} for s in (old, new))
        modules = [next(filter(self.language.module_named_by, s.walk()), None) for s in (old, new)]
        first, second = modules
        if before and before == after and first and second and first.field == second.field:
            if self.language.module_named_by(first) != self.language.module_named_by(second):
                self.add([first], [second])

    def _run(
        self, parent: Node, old: list[Node], new: list[Node], index: int, pairs: list[Pair]
    ) -> list[list[Edit]]:
        """One run of changed items: the pairs, and what was deleted or inserted between them."""
        steps: list[tuple[list[Node], list[Node], list[Edit]]] = []
        i = j = 0
        for before, after in [*pairs, (None, None)]:
            gone = old[i : old.index(before, i) if before else None]
            come = new[j : new.index(after, j) if after else None]
            if gone or come:
                steps.append((gone, come, self._unpaired(parent, gone, come, index)))
            i, j = i + len(gone) + 1, j + len(come) + 1
            if before and after:
                if parent.role is Role.BLOCK:
                    self.blocks = {}
                steps.append(([before], [after], self.compare(before, after)))
                index = before.index + 1
        steps = [step for step in steps if step[2] or step[0] or step[1]]
        if parent.role is Role.BLOCK:
            self.blocks = {}
            self._statement_runs(steps)
        return [edits for _, _, edits in steps]

    def _unpaired(self, parent: Node, old: list[Node], new: list[Node], index: int) -> list[Edit]:
        if parent.role is not Role.BLOCK:
            if len(old) == len(new):
                pairs = zip(old, new, strict=True)
                return [edit for pair in pairs for edit in self.compare(*pair)]
            if old and new and not any(map(title_of, (*old, *new))):
                return [self.add(old, new)]
            at = old[0].index if old else index
            return [*(self.add([n], []) for n in old), *(self.insert(parent, at, [n]) for n in new)]
        self.blocks = {}
        if not old:
            return [self.insert(parent, index, new)]
        if len(old) == len(new) == 1 and old[0].kind == new[0].kind:
            return self.compare(old[0], new[0])
        if new and _are_neighbours(old):
            return [self.add(old, new)]
        deletions = [self.add([node], []) for node in old]
        if 1 < len(old) <= _LONGEST_RUN and _are_neighbours(old):
            self.add(old, [], deletions)
            _introduce(deletions)
        return [*deletions, *([self.insert(parent, old[0].index, new)] if new else [])]

    def _statement_runs(self, steps: list[tuple[list[Node], list[Node], list[Edit]]]) -> None:
        """Statements that came or went beside a changed one may be one edit with it."""
        for width in (2, 3):
            for start in range(len(steps) - width + 1):
                window = steps[start : start + width]
                old, new = ([n for step in window for n in step[side]] for side in (0, 1))
                parts = [edit for _, _, edits in window for edit in edits]
                if not (old and all(edits for _, _, edits in window)):
                    continue
                if max(len(old), len(new)) > _LONGEST_RUN or not _are_neighbours(old, new):
                    continue
                if any(n.role in DEFINITIONS for n in old) and old[0].role is not Role.DECORATOR:
                    continue
                if any(len(gone) != len(come) for gone, come, _ in window) or _is_shuffle(
                    [edits for _, _, edits in window]
                ):
                    self.add(old, new, parts)
                    _introduce(parts)


def _is_class_replaced(old: Node, new: Node) -> bool:
    before, after = old.dotted() or (), new.dotted() or ()
    return before[1:] == after[1:] and before[0][:1].isupper()


def _are_neighbours(*runs: Sequence[Node]) -> bool:
    return all(not run or run[-1].index - run[0].index == len(run) - 1 for run in runs)


def _wraps(outer: Node, inner: Node) -> bool:
    if inner.role in SEQUENCES or inner.code not in outer.code:
        return False
    return any(node.key == inner.key for node in walk_all(outer.children))


def _is_shuffle(groups: list[list[Edit]]) -> bool:
    """Whether code that one edit takes out is what another puts in."""
    if not 1 < len(groups) < 10:
        return False

    def material(edit: Edit, side: tuple[Node, ...]) -> set[int]:
        values = (n for n in edit.nodes(side) if n.role not in (Role.TOKEN, Role.LABEL, Role.SELF))
        return {edit.key_of(n) for n in values if n.children or n.text} - edit.carried

    taken = [{key for e in edits for key in material(e, e.old)} for edits in groups]
    given = [{key for e in edits for key in material(e, e.new)} for edits in groups]
    return any(a & b for i, a in enumerate(taken) for j, b in enumerate(given) if i != j)


def _pair_fields(old: Node, new: Node) -> list[Pair]:
    """Pairs the children that fill the same slot. Tokens pair only with their equals."""

    def slots(parent: Node) -> dict[tuple[str, int], Node]:
        seen: Counter[str] = Counter()
        found = {}
        for child in parent.children:
            is_clause = child.role in (Role.TOKEN, Role.BLOCK) or child.kind.endswith("_clause")
            name = child.kind if is_clause else child.field or ""
            seen[name] += 1
            found[name, seen[name]] = child
        return found

    before, after = slots(old), slots(new)
    return [(child, after[slot]) for slot, child in before.items() if slot in after]
