"""The two snapshots, and what changed between them."""

from __future__ import annotations

import traceback
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from bot.engine.diff.differ import diff_files, mark_moves
from bot.engine.diff.edits import Edit, FileDiff
from bot.engine.diff.lines import LineDiff
from bot.engine.model import limits
from bot.engine.model.results import Options
from bot.engine.model.snapshot import FileChange
from bot.engine.patterns.grouping import is_learnable
from bot.engine.patterns.matching import Matcher
from bot.engine.syntax.nodes import Node, Source, words_in
from bot.engine.syntax.paths import PathFilter, may_be_written_by_hand
from bot.engine.syntax.project import Project, is_text
from bot.errors import UserError


class PullRequest:
    def __init__(
        self,
        base: Project,
        head: Project,
        changes: Sequence[FileChange],
        options: Options,
        authored: Project | None = None,
    ) -> None:
        self.base = base
        self.head = head
        self.files = PathFilter(head, options, base)
        self.limits_hit: list[str] = []
        self.options = options
        self.all_changes = changes  # `changes` has only those of code
        self._authored = authored
        sides = ([self._if_code(each.old_path), self._if_code(each.new_path)] for each in changes)
        self.changes = [FileChange(*paths) for paths in sides if any(paths)]
        self.added_paths = {c.new_path for c in self.changes if c.new_path and not c.old_path}
        self.diffs: dict[str, FileDiff] = {}  # by the path in the head
        if len(self.changes) > limits.CHANGED_FILES:
            self.hit_limit(f"only {limits.CHANGED_FILES:,} changed files were read")
        for change in self.changes[: limits.CHANGED_FILES]:
            if change.old_path and change.new_path and self.files.is_reviewed(change.new_path):
                self._compare(change.old_path, change.new_path)
        mark_moves(self.diffs.values())

    def _if_code(self, path: str | None) -> str | None:
        return path if path and self.head.language_of(path) else None

    def hit_limit(self, what_was_done: str) -> None:
        if what_was_done not in self.limits_hit:
            self.limits_hit.append(what_was_done)

    def _compare(self, old_path: str, new_path: str) -> None:
        old, new = self.base.source(old_path), self.head.source(new_path)
        if old and new and old.language is new.language:
            with self.guarded(new_path):
                self.diffs[new_path] = diff_files(old, new)

    @contextmanager
    def guarded(self, path: str = "") -> Iterator[None]:
        """What fails in here is left out, and makes the review partial."""
        try:
            yield
        except (UserError, MemoryError):
            raise
        except RecursionError:  # the engine recurses, so this is the limit on nesting
            self.hit_limit("code that is nested hundreds of levels deep was skipped")
            if path:
                self.head.skipped[path] = "nested too deeply"
        except Exception as error:
            # Not its message, which may quote code.
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            where = f"{frame.f_globals.get('__name__')}, line {line}"
            self.hit_limit(f"one step failed and was left out ({type(error).__name__} in {where})")

    @cached_property
    def line_diffs(self) -> list[LineDiff]:
        """Of every reviewed text file that was changed, added or deleted, code included."""
        found = []
        for change in self.all_changes[: limits.CHANGED_FILES]:
            old_path, new_path = change.old_path or "", change.new_path or ""
            path = new_path or old_path
            with suppress(UserError):  # a partial clone lacks its largest files
                if may_be_written_by_hand(path) and self.files.is_reviewed(path):
                    sides = self.base.content_of(old_path), self.head.content_of(new_path)
                    if all(map(is_text, sides)):
                        old, new = (side.removeprefix(BOM_UTF8) for side in sides)
                        found.append(LineDiff(old_path, new_path, old, new))
        return found

    @cached_property
    def edits(self) -> list[Edit]:
        """Those that could be an example of a pattern."""
        everything = (edit for diff in self.diffs.values() for edit in diff.edits)
        return [each for each in everything if is_learnable(each) and each not in self.own_fixes]

    @cached_property
    def own_fixes(self) -> set[Edit]:
        """The edits that the App's commits made, which show nothing of what the author meant."""
        found: set[Edit] = set()
        for path, diff in self.diffs.items():
            authored = self._authored.source(path) if self._authored else None
            if authored and authored.text != diff.new.text:
                theirs = {(e.site, e.index, e.gist) for e in diff_files(diff.old, authored).edits}
                found.update(e for e in diff.edits if (e.site, e.index, e.gist) not in theirs)
        return found

    def as_authored(self, diff: LineDiff) -> LineDiff:
        """Without what the App's commits did to the file."""
        if self._authored is None:
            return diff
        text = self._authored.content_of(diff.new_path).removeprefix(BOM_UTF8)
        return diff if text == diff.new_text else replace(diff, new_text=text)

    @cached_property
    def gists(self) -> Counter[tuple[tuple[str, ...], tuple[str, ...]]]:
        return Counter(edit.gist for edit in self.edits if not edit.parts)

    @cached_property
    def earlier(self) -> dict[str, Source]:
        return {path: diff.old for path, diff in self.diffs.items()}

    @cached_property
    def words_deprecated(self) -> set[str]:
        """Those of the new texts that speak of a deprecation."""
        edits = (edit for diff in self.diffs.values() for edit in diff.smallest if not edit.moved)
        warnings = (
            text for edit in edits for text in edit.gist[1] if " deprecated" in text.lower()
        )
        return {word.decode() for text in warnings for word in words_in(text.encode())}

    def edits_on_line_of(self, node: Node) -> list[Edit]:
        source, diff = node.source, self.diffs.get(node.source.path)
        start, end = source.line_start(node.start), source.line_end(node.start)
        return self._authors(diff.edits_between(start, end)) if diff else []

    def _authors(self, edits: Iterable[Edit]) -> list[Edit]:
        return [each for each in edits if each not in self.own_fixes]

    def matcher(self, *, by_spelling: bool = False) -> Matcher:
        return Matcher(self.base, self.earlier, by_spelling)

    def wrote(self, nodes: Sequence[Node]) -> bool:
        """Whether the pull request itself wrote this code, or edited it."""
        first, last = nodes[0], nodes[-1]
        path = first.source.path
        if path in self.added_paths:
            return True
        makers = self.diffs[path].makers if path in self.diffs else {}
        inside = []
        for node in (first, *first.ancestors()) if makers else ():
            inside.append(node)
            edit = makers.get(node)
            if edit and last.end <= edit.new[-1].end:
                return not any(edit.is_kept(n) or edit.key_of(n) in edit.carried for n in inside)
        return False

    def edits_within(self, node: Node) -> list[Edit]:
        """The smallest edits whose result lies in this node of the head."""
        diff = self.diffs.get(node.source.path)
        return (
            [e for e in diff.edits_between(node.start, node.end) if node.contains(e.result)]
            if diff
            else []
        )
