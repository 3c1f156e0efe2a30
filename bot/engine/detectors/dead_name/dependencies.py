"""Imports and mentions of a package that the project no longer depends on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.sites import Use, sites_at
from bot.engine.detectors.dead_name.spellings import parts_of
from bot.engine.diff.lines import LineDiff
from bot.engine.model.results import Place
from bot.engine.search.words import holders
from bot.engine.syntax.paths import is_document

_LISTS = {  # a package in one line, by the name of the file
    r"package\.json": rb'^\s*"(@?[\w./-]+)": *"(?:[~^]|>=)\d',
    r".*requirements.*\.(txt|in)|environment\.ya?ml": (
        rb"^\s*(?:- )?([A-Za-z][\w.-]+)\s*(?:[<>=~\[;]|$)"
    ),
    r"pyproject\.toml|setup\.(py|cfg)": rb"""^\s*["']([A-Za-z][\w.-]+) ?(?:\[.*\])?[<>=~]=""",
}
_MOST_FILES = 20  # a name that more have means more than a package
_IN_THE_RUNTIME = re.compile(  # the package only stood in for Node's own module
    r"assert|buffer|constants|crypto|domain|events|fs|https?|os|path|process|punycode|querystring"
    r"|stream|string_decoder|timers|tty|url|util|vm|zlib"
)
_AKIN = 70  # of 100


def leftovers(pull: PullRequest) -> Iterator[Leftover]:
    dropped = {loss.old: (loss, diff) for diff in pull.line_diffs for loss in _dropped(diff)}
    for name, paths in holders(pull.head, dropped).items():
        loss, diff = dropped[name]
        sites = [s for s in sites_at(paths, name, pull.head) if not s.before.endswith(("/", "."))]
        listings = [s for s in sites if name in _listed(s.file.path, s.file.line_at(s.start))]
        keys = (s for s in sites if s.is_quoted and s.after[1:2] == ":")
        is_pinned = any(_form(each.file.path) == _form(diff.old_path) for each in keys)
        if is_pinned or _IN_THE_RUNTIME.fullmatch(name) or (listings and not loss.new):
            continue
        is_replaced = bool(loss.new) and len(parts_of(name)) > 1 and len(paths) <= _MOST_FILES
        for site in sites:
            is_told = site.use is Use.PROSE and is_document(site.file.path)
            is_named = (
                is_told or site in listings or (site.is_quoted and site.file.path.count("/") == 0)
            )
            # A page that had both names offers a choice between them.
            is_choice = is_replaced and sites_at([site.file.path], loss.new, pull.base)
            if site.is_imported or (is_replaced and is_named and not is_choice):
                yield Leftover(loss, site, is_broken=site.is_imported)


def _form(path: str) -> bytes | None:
    name = path if "requirements" in path else posixpath.basename(path)
    return next((form for file, form in _LISTS.items() if re.fullmatch(file, name)), None)


def _listed(path: str, text: bytes) -> list[str]:
    form = _form(path)
    return [each.decode() for each in re.findall(form, text, re.MULTILINE)] if form else []


def _dropped(diff: LineDiff) -> Iterator[Loss]:
    """Another package took its place if it is the one new package whose name is akin."""
    if not (diff.new_path and _form(diff.old_path)):
        return
    before, after = _listed(diff.old_path, diff.old_text), _listed(diff.new_path, diff.new_text)
    fresh = {
        name: number
        for hunk in diff.hunks
        for number, line in enumerate(hunk.added, hunk.new_line)
        for name in _listed(diff.new_path, line)
        if name not in before
    }
    for hunk in diff.hunks:
        for number, line in enumerate(hunk.removed, hunk.old_line):
            for old in (each for each in _listed(diff.old_path, line) if each not in after):
                akin = [new for new in fresh if fuzz.partial_ratio(old, new) > _AKIN]
                if len(akin) == 1:
                    at = fresh[akin[0]]
                    yield Loss(old, akin[0], "changed", Place(diff.new_path, at, at))
                else:
                    yield Loss(old, "", "removed", Place(diff.old_path, number, number))
