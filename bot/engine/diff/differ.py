"""Finds the edits between two versions of a file, and keeps each at several sizes.

From `log.warn(a, n)` to `log.warning(a)` there are two smallest edits, `log.warn` to `log.warning`
and the deletion of `n`, and one larger edit that has both as its parts: the whole call.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.engine.diff.alignment import Pair, changed_runs, pair_fields, pair_up
from bot.engine.diff.edits import Edit, FileDiff
from bot.engine.diff.origins import changed_origins
from bot.engine.symbols import names
from bot.engine.syntax.nodes import DEFINITIONS, SEQUENCES, Node, Role, Source, title_of, walk_all

_LONGEST_RUN = 6  # statements; a longer one is a rewrite, and does not recur
_MOST_COMPANIONS = 20  # more edits than that in one statement are the rows of a table


@dataclass
class _Run:
    """Neighbouring items of a sequence, what stands there now, and the edits between the two."""

    old: list[Node]
    new: list[Node]
    index: int
    edits: Sequence[Edit] = ()


def diff_files(old: Source, new: Source) -> FileDiff:
    diff = FileDiff(old, new)
    _Differ(diff).compare(old.root, new.root)
    for edit in diff.edits:
        bodies = (node for node in edit.kept if node.role is Role.BLOCK)
        edit.inside = [each for body in bodies for each in diff.edits_between(body.start, body.end)]
    by_statement: dict[Node, list[Edit]] = defaultdict(list)
    for edit in diff.smallest:
        if edit.old or edit.parent.role is not Role.BLOCK:
            by_statement[edit.site.statement].append(edit)
    for together in by_statement.values():
        _introduce(together)
    return diff


def mark_moves(diffs: Iterable[FileDiff]) -> None:
    """Code that was deleted in one place and inserted in another has not changed."""
    one_sided = (edit for diff in diffs for edit in diff.edits if not (edit.old and edit.new))
    edits = [edit for edit in one_sided if edit.parent.role in (Role.BLOCK, Role.LIST)]
    gone = {_squeezed(node) for edit in edits for node in edit.old}
    moved = gone & {_squeezed(node) for edit in edits for node in edit.new}
    for edit in edits:
        edit.moved = moved.issuperset(map(_squeezed, edit.old or edit.new))


def _squeezed(node: Node) -> bytes:
    return b"".join(node.code.split())


def _introduce(edits: Sequence[Edit]) -> None:
    for edit in edits if len(edits) < _MOST_COMPANIONS else ():
        edit.companions += [e for e in edits if e is not edit and e not in edit.companions]


class _Differ:
    def __init__(self, diff: FileDiff) -> None:
        self._diff = diff
        self._language = diff.new.language
        self._bodies: dict[Node, Node] = {}  # compared in the statement at hand: new -> old
        self._successors: dict[Node, Node] = {}  # compared sequences: old -> new

    def compare(self, old: Node, new: Node) -> list[Edit]:
        """Records the edits, and returns the smallest ones that are in the same statement."""
        if old.kind == new.kind and old.code == new.code:
            return []
        if _is_braced(old, new) or _is_braced(new, old) or _is_split_anew(old, new):
            return []
        if old.role is Role.BLOCK and old.kind == new.kind:
            outer = self._bodies
            self._sequence(old, new)
            self._bodies = {**outer, new: old}
            return []
        if old.role in DEFINITIONS and new.role is old.role:
            self._diff.counterparts[old] = new
            return self._fields(old, new)
        if old.dotted() and new.dotted():
            return self._chain(old, new)
        if old.kind != new.kind or old.text != new.text or not (old.children or new.children):
            return [] if old.key == new.key else [self._replacement(old, new)]
        if _wraps(old, new) or _wraps(new, old):
            return [self._add([old], [new])]
        return self._sequence(old, new) if old.role in SEQUENCES else self._fields(old, new)

    def _add(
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
        inner |= {n: o for n, o in self._bodies.items() if any(top.contains(n) for top in new)}
        new_parent = (new[0].parent if new else None) or self._successors[parent]
        edit = Edit(tuple(old), tuple(new), parent, new_parent, old[0].index, inner, tuple(parts))
        self._diff.edits.append(edit)
        return edit

    def _insert(self, parent: Node, index: int, new: Sequence[Node]) -> Edit:
        edit = Edit((), tuple(new), parent, self._successors[parent], index, {})
        self._diff.edits.append(edit)
        return edit

    def _replacement(self, old: Node, new: Node) -> Edit:
        """A label means nothing without what it labels."""
        holder, successor = old.parent, new.parent
        assert holder is not None and successor is not None
        is_label = old.role is Role.LABEL and holder.role in (Role.MEMBER, Role.KEYED)
        if not is_label or len(holder.children) != len(successor.children):
            return self._add([old], [new])
        pairs = zip(holder.children, successor.children, strict=True)
        kept = [(a, b) for a, b in pairs if a is not old and a.key != b.key]
        return self._add([holder], [successor], kept=kept)

    def _chain(self, old: Node, new: Node) -> list[Edit]:
        if old.key == new.key:
            return []
        # A library's module may change for one of its members and not for the next.
        if not names.is_imported(old.leftmost) or _is_class_replaced(old, new):
            old, new = without_shared_members(old, new)
        return [self._add([old], [new])]

    def _fields(self, old: Node, new: Node) -> list[Edit]:
        recorded = len(self._diff.edits)
        pairs = pair_fields(old, new)
        groups = [edits for pair in pairs if (edits := self.compare(*pair))]
        if old.role is Role.CALL and _is_shuffle(groups):
            return self._as_one(old, new, recorded)
        if old.kind != new.kind or not _is_rest_the_same(old, new, pairs):
            changed = [(a, b) for a, b in pairs if a.role is Role.BLOCK or a.key != b.key]
            groups.append([self._add([old], [new], kept=changed)])
        return self._joined(old, new, groups)

    def _joined(self, old: Node, new: Node, groups: Sequence[Sequence[Edit]]) -> list[Edit]:
        parts = [edit for edits in groups for edit in edits]
        if len(groups) > 1 and old.role is not Role.BLOCK:
            self._add([old], [new], parts)
        return parts

    def _as_one(self, old: Node, new: Node, recorded: int) -> list[Edit]:
        """Takes back the edits found in the statement, which make no sense one by one."""
        edits = self._diff.edits
        edits[recorded:] = [e for e in edits[recorded:] if e.site.statement is not old.statement]
        return [self._add([old], [new])]

    def _sequence(self, old: Node, new: Node) -> list[Edit]:
        self._successors[old] = new
        recorded = len(self._diff.edits)
        runs = [
            _Run([old.children[i] for i in gone], [new.children[i] for i in come], gone.start)
            for gone, come in changed_runs(old.children, new.children)
        ]
        if old.role is Role.BLOCK:
            self._set_imports_aside(runs)
        pairings = [pair_up(run.old, run.new) for run in runs]
        strays = _take_strays(runs, {node for pairs in pairings for p in pairs for node in p})
        found: list[Sequence[Edit]] = [self._item(*pair) for pair in strays]
        for run, pairs in zip(runs, pairings, strict=True):
            steps = self._steps(old, run, pairs)
            found += [step.edits for step in steps]
            if old.role is Role.BLOCK:
                self._join_statements(steps)
        groups = [edits for edits in found if edits]
        if old.role is Role.ARGUMENTS and (_is_shuffle(groups) or (strays and not groups)):
            return self._as_one(old, new, recorded)
        return self._joined(old, new, groups)

    def _item(self, old: Node, new: Node) -> list[Edit]:
        if old.is_statement:
            self._bodies = {}
        return self.compare(old, new)

    def _set_imports_aside(self, runs: Sequence[_Run]) -> None:
        """An import is an edit only where the same names now stand for something else."""
        is_import = self._language.is_import
        gone = [node for run in runs for node in run.old if is_import(node)]
        come = [node for run in runs for node in run.new if is_import(node)]
        self._diff.old_imports += gone
        for run in runs:
            run.old = [node for node in run.old if not is_import(node)]
            run.new = [node for node in run.new if not is_import(node)]
        for old, new in changed_origins(gone, come):
            self._add([old], [new])

    def _steps(self, parent: Node, run: _Run, pairs: Sequence[Pair]) -> list[_Run]:
        """Splits a run into its pairs, and what was deleted or inserted between them."""
        steps, i, j, index = [], 0, 0, run.index
        for before, after in [*pairs, (None, None)]:
            gone = run.old[i : run.old.index(before, i) if before else None]
            come = run.new[j : run.new.index(after, j) if after else None]
            if gone or come:
                compare = self._statements if parent.role is Role.BLOCK else self._items
                steps.append(_Run(gone, come, index, compare(parent, gone, come, index)))
            i, j = i + len(gone) + 1, j + len(come) + 1
            if before and after:
                steps.append(_Run([before], [after], index, self._item(before, after)))
                index = before.index + 1
        return steps

    def _items(self, parent: Node, old: list[Node], new: list[Node], index: int) -> list[Edit]:
        if len(old) == len(new):
            return [edit for pair in zip(old, new, strict=True) for edit in self.compare(*pair)]
        is_one = bool(old and new) or (len(old) > 1 and parent.role is Role.ARGUMENTS)
        if is_one and not any(map(title_of, (*old, *new))):
            return [self._add(old, new)]
        at = old[0].index if old else index
        return [*(self._add([n], []) for n in old), *(self._insert(parent, at, [n]) for n in new)]

    def _statements(self, parent: Node, old: list[Node], new: list[Node], index: int) -> list[Edit]:
        self._bodies = {}
        if not old:
            return [self._insert(parent, index, new)]
        if (
            len(old) == len(new) == 1
            and old[0].kind == new[0].kind
            and not _are_strangers(old[0], new[0])
        ):
            return self.compare(old[0], new[0])
        if new and _are_neighbours(old):
            return [self._add(old, new)]
        deletions = [self._add([node], []) for node in old]
        if 1 < len(old) <= _LONGEST_RUN and _are_neighbours(old):
            self._add(old, [], deletions)
            _introduce(deletions)
        return [*deletions, *([self._insert(parent, old[0].index, new)] if new else [])]

    def _join_statements(self, steps: Sequence[_Run]) -> None:
        """Statements that came or went beside a changed one may be one edit with it."""
        self._bodies = {}
        for width in (2, 3):
            for start in range(len(steps) - width + 1):
                window = steps[start : start + width]
                old = [node for step in window for node in step.old]
                new = [node for step in window for node in step.new]
                if old and _is_one_edit(window, old, new):
                    parts = [edit for step in window for edit in step.edits]
                    self._add(old, new, parts)
                    _introduce(parts)


def without_shared_members(old: Node, new: Node) -> Pair:
    """From `a.b.c` and `x.c`, `a.b` and `x`."""
    while old.role is new.role is Role.MEMBER and old.last_name == new.last_name:
        old, new = old.children[0], new.children[0]
    return old, new


def _is_braced(block: Node, statement: Node) -> bool:
    is_one = block.role is Role.BLOCK is not statement.role and len(block.children) == 1
    return is_one and block.children[0].key == statement.key


def _is_split_anew(old: Node, new: Node) -> bool:
    """Where a long string breaks from one line to the next is layout."""
    if "concatenated" not in old.kind + new.kind:
        return False
    pieces = [side.children or [side] for side in (old, new)]
    is_plain = all(piece.kind == "text" for side in pieces for piece in side)
    return is_plain and len({"".join(piece.text[1:-1] for piece in side) for side in pieces}) == 1


def _is_rest_the_same(old: Node, new: Node, pairs: Sequence[Pair]) -> bool:
    """Besides the pairs. A lone parameter or statement may gain or lose its brackets."""
    paired = {node for pair in pairs for node in pair}
    before, after = ([n for n in side.children if n not in paired] for side in (old, new))
    if len(before) == len(after) == 1 and (before[0].role is Role.NAME) != (
        after[0].role is Role.NAME
    ):
        return before[0].code.strip(b"() ") == after[0].code.strip(b"() ")
    if len(before) == len(after) == 1:
        return _is_braced(before[0], after[0]) or _is_braced(after[0], before[0])
    return not before and not after


def _is_one_edit(window: Sequence[_Run], old: Sequence[Node], new: Sequence[Node]) -> bool:
    if not all(step.edits for step in window) or max(len(old), len(new)) > _LONGEST_RUN:
        return False
    if not (_are_neighbours(old) and _are_neighbours(new)):
        return False
    is_defined = [node.role in DEFINITIONS for node in old]
    if any(is_defined[:-1]) or (is_defined[-1] and old[0].role is not Role.DECORATOR):
        return False  # an edit stays within one definition
    if old[-1].role is Role.DECORATOR and old[0].role is not Role.DECORATOR:
        return False  # a decorator belongs to what comes next
    is_resized = any(len(step.old) != len(step.new) for step in window)
    return is_resized or _is_shuffle([step.edits for step in window])


def _take_strays(runs: Sequence[_Run], paired: set[Node]) -> list[Pair]:
    """Takes out of the runs the named items that changed their place in the sequence."""
    gone = {title_of(node): node for run in runs for node in run.old if node not in paired}
    come = {title_of(node): node for run in runs for node in run.new if node not in paired}
    strays = [(gone[title], node) for title, node in come.items() if title and title in gone]
    taken = {node for pair in strays for node in pair}
    for run in runs if strays else ():
        run.old = [node for node in run.old if node not in taken]
        run.new = [node for node in run.new if node not in taken]
    return strays


def _are_strangers(old: Node, new: Node) -> bool:
    """A definition that has neither the name nor the look of another is not that one renamed."""
    return title_of(old) != title_of(new)


def _is_class_replaced(old: Node, new: Node) -> bool:
    before, after = old.dotted() or (), new.dotted() or ()
    return before[1:] == after[1:] and before[0][:1].isupper()


def _are_neighbours(run: Sequence[Node]) -> bool:
    return not run or run[-1].index - run[0].index == len(run) - 1


def _wraps(outer: Node, inner: Node) -> bool:
    if inner.role in SEQUENCES or inner.code not in outer.code:
        return False
    return any(node.key == inner.key for node in walk_all(outer.children))


def _is_everywhere(node: Node) -> bool:
    is_own_member = node.role is Role.SELF and node.is_first_in(Role.MEMBER)
    return is_own_member or node.role in (Role.TOKEN, Role.LABEL)


def _is_shuffle(groups: Sequence[Sequence[Edit]]) -> bool:
    """Whether code that one edit takes out is what another puts in."""
    if not 1 < len(groups) < 10:
        return False

    def material(edit: Edit, side: tuple[Node, ...]) -> set[int]:
        values = (n for n in edit.nodes(side) if not _is_everywhere(n))
        return {edit.key_of(n) for n in values if n.children or n.text} - edit.carried

    taken = [{key for e in edits for key in material(e, e.old)} for edits in groups]
    given = [{key for e in edits for key in material(e, e.new)} for edits in groups]
    went = set().union(*(a - b for a, b in zip(taken, given, strict=True)))
    return any(went & (b - a) for a, b in zip(taken, given, strict=True))
