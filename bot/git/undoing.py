"""A tree with some commits' edits undone. It is made in memory: the repository may be a user's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO

import pygit2
from pygit2.enums import DiffOption

from bot.engine.model.snapshot import Comparison, Snapshot
from bot.git.repository import commit_named, compare_commits
from bot.git.snapshots import EditedSnapshot


def with_commits_undone(
    comparison: Comparison, repository: pygit2.Repository, commits: Iterable[tuple[str, str]]
) -> Snapshot:
    """Of the head. Each is a parent and a commit that only edits files; the newest comes first."""
    moved = {each.old_path: each.new_path for each in comparison.changes}
    contents: dict[str, bytes] = {}
    undone = EditedSnapshot(comparison.head, contents)
    for ends in commits:
        parent, commit = (commit_named(repository, id) for id in ends)
        step = compare_commits(repository, parent, commit)
        for path in (each.new_path for each in step.changes if each.new_path):
            now_at = path if undone.is_file(path) else moved.get(path) or path
            before, after, now = step.base.read(path), step.head.read(path), undone.read(now_at)
            if before is not None and after is not None and now is not None:
                contents[now_at] = _undone(before, after, now)
    return undone


@dataclass(frozen=True)
class _Hunk:
    start: int  # the lines that it replaces, from 0 and without the end
    end: int
    lines: list[bytes]

    @property
    def growth(self) -> int:
        return len(self.lines) - (self.end - self.start)


def _undone(before: bytes, after: bytes, now: bytes) -> bytes:
    """Lines that someone has edited since are theirs, and stay."""
    lines, since = BytesIO(now).readlines(), list(_hunks(after, now))
    for hunk in reversed(list(_hunks(after, before))):
        if not any(each.start < hunk.end and hunk.start < each.end for each in since):
            shift = sum(each.growth for each in since if each.end <= hunk.start)
            lines[hunk.start + shift : hunk.end + shift] = hunk.lines
    return b"".join(lines)


def _hunks(old: bytes, new: bytes) -> Iterator[_Hunk]:
    """Line by line where they can be, so that an edit of one line leaves its neighbours free."""
    new_lines = BytesIO(new).readlines()
    patch = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT, context_lines=0)
    for hunk in patch.hunks:
        start = hunk.old_start - bool(hunk.old_lines)  # an empty side names the line before it
        lines = new_lines[hunk.new_start - 1 : hunk.new_start - 1 + hunk.new_lines]
        if len(lines) == hunk.old_lines:
            yield from (_Hunk(at, at + 1, [line]) for at, line in enumerate(lines, start))
        else:
            yield _Hunk(start, start + hunk.old_lines, lines)
