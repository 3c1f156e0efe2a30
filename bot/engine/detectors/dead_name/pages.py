"""A page's own relative links, where it has moved, or has had one of two alike mended."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.links import (
    path_from,
    target_of,
)
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.sites import Site
from bot.engine.diff.lines import LineDiff
from bot.engine.model.results import Place
from bot.engine.syntax.paths import is_document

_RELATIVE_LINK = re.compile(rb"\]\(([\w./-]+)[#)]")


def leftovers(pull: PullRequest) -> Iterator[Leftover]:
    for diff in pull.line_diffs:
        if diff.old_path and is_document(diff.new_path):
            if posixpath.dirname(diff.old_path) != posixpath.dirname(diff.new_path):
                yield from _broken_by_moving(diff.old_path, diff.new_path, pull)
            yield from _left_unmended(diff, pull)


def _links(path: str, pull: PullRequest) -> Iterator[Site]:
    if file := pull.head.text(path):
        yield from (Site(file, *each.span(1)) for each in _RELATIVE_LINK.finditer(file.text))


def _broken_by_moving(old: str, new: str, pull: PullRequest) -> Iterator[Leftover]:
    head, loss = pull.head.snapshot, Loss(old, new, "moved", Place(new, 1, 1))
    for link in _links(new, pull):
        ends = (posixpath.join(posixpath.dirname(page), link.text) for page in (old, new))
        meant, reached = map(posixpath.normpath, ends)
        if head.is_file(meant) and not head.is_file(reached):
            yield Leftover(loss, link, path_from(new, meant), is_link=True, is_broken=True)


def _left_unmended(diff: LineDiff, pull: PullRequest) -> Iterator[Leftover]:
    mended = {}
    for hunk in diff.hunks:
        before, after = _links_in(hunk.removed), _links_in(hunk.added)
        by_name = {posixpath.basename(each).lower(): each for each in sorted(after)}
        for old in before - after:
            if new := by_name.get(posixpath.basename(old).lower()):
                mended[old] = Loss(old, new, "corrected", diff.place_of(hunk))
    for link in _links(diff.new_path, pull) if mended else ():
        loss = mended.get(link.text)
        is_dead = loss and not target_of(loss.old, diff.new_path, pull.head)
        if loss and is_dead and target_of(loss.new, diff.new_path, pull.head):
            yield Leftover(loss, link, loss.new, is_link=True)


def _links_in(lines: Sequence[bytes]) -> set[str]:
    return {each.decode() for each in _RELATIVE_LINK.findall(b" ".join(lines))}
