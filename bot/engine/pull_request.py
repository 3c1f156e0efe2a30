"""The two snapshots, and what changed between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from bot.engine import limits
from bot.engine.edits import Edit, FileDiff, diff_files, mark_moves
from bot.engine.matching import Matcher
from bot.engine.paths import PathFilter
from bot.engine.patterns import is_learnable
from bot.engine.project import Project
from bot.engine.results import Options
from bot.engine.snapshot import FileChange
from bot.engine.syntax import Node, Source


class PullRequest:
    def __init__(
        self, base: Project, head: Project, changes: Sequence[FileChange], options: Options
    ) -> None:
        self.base = base
        self.head = head
        self.files = PathFilter(head, options)
        self.limits_hit: list[str] = []
        self.changes = [c for c in changes if head.language_of(c.new_path or c.old_path or "")]
        self.added_paths = {c.new_path for c in self.changes if c.new_path and not c.old_path}
        self.diffs: dict[str, FileDiff] = {}  # by the path in the head
        if len(self.changes) > limits.CHANGED_FILES:
            self.limits_hit.append(f"only {limits.CHANGED_FILES:,} changed files were read")
        for change in self.changes[: limits.CHANGED_FILES]:
            if change.old_path and change.new_path and self.files.is_reviewed(change.new_path):
                self._compare(change.old_path, change.new_path)
        mark_moves(self.diffs.values())

    def _compare(self, old_path: str, new_path: str) -> None:
        old, new = self.base.source(old_path), self.head.source(new_path)
        if old and new and old.language is new.language:
            try:
                self.diffs[new_path] = diff_files(old, new)
            except RecursionError:
                self.head.skipped[new_path] = "nested too deeply"

    @cached_property
    def edits(self) -> list[Edit]:
        """Those that could be an example of a pattern."""
        return [e for diff in self.diffs.values() for e in diff.edits if is_learnable(e)]

    @cached_property
    def gists(self) -> Counter[tuple[tuple[str, ...], tuple[str, ...]]]:
        return Counter(edit.gist for edit in self.edits if not edit.parts)

    @cached_property
    def earlier(self) -> dict[str, Source]:
        return {path: diff.old for path, diff in self.diffs.items()}

    def matcher(self, *, by_spelling: bool = False) -> Matcher:
        return Matcher(self.base, self.earlier, by_spelling)

    def wrote(self, nodes: Sequence[Node]) -> bool:
        """Whether the pull request itself wrote this code, or edited it."""
        first, last = nodes[0], nodes[-1]
        path = first.source.path
        if path in self.added_paths:
            return True
        for edit in self.diffs[path].smallest if path in self.diffs else ():
            if edit.new and edit.new[0].start <= first.start and last.end <= edit.new[-1].end:
                holders = (first, *first.ancestors())
                inside = [n for n in holders if edit.new[0].start <= n.start and n.end <= edit.new[-1].end]
                if not any(edit.is_kept(n) or edit.key_of(n) in edit.carried for n in inside):
                    return True
        return False

    def edits_within(self, node: Node) -> list[Edit]:
        """The smallest edits whose result lies in this node of the head."""
        diff = self.diffs.get(node.source.path)
        return [e for e in (diff.smallest if diff else ()) if node.contains(e.new[0] if e.new else e.new_parent)]
