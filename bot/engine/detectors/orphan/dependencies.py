"""Libraries that are still installed though nothing imports or mentions them any more."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Passage
from bot.engine.detectors.orphan.last_use import orphaned
from bot.engine.model.results import Place
from bot.engine.search.words import Mention, holders, mentions_in
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import walk_all
from bot.engine.syntax.past import is_about_the_past

_LIST_OF_PACKAGES = re.compile(r"(requirements|constraints)[^.]*\.(txt|in)$|environment\.ya?ml$")
_BEFORE_AN_ENTRY = re.compile(rb"""\s*(- )?["']?|.*[\[,]\s*["']""")
_AFTER_AN_ENTRY = re.compile(rb"""["']?\s*($|[=<>~!;:,\[\]#])""")
_NEAREST_PATHS = 200
_UNSEEN = "a tool or another library may need it"


def unused_dependencies(pull: PullRequest) -> Iterator[Passage]:
    dropped = _dropped_libraries(pull)
    found = holders(pull.head, (each for name in dropped for each in _spellings(name)))
    for name, use in dropped.items():
        paths = {path for each in _spellings(name) for path in found[each]}
        current = sorted(path for path in paths if not is_about_the_past(path))
        if all(_lists_packages(path, pull) for path in current):
            for file in filter(None, map(pull.head.text, filter(pull.files.is_reviewed, current))):
                mentions = (m for each in _spellings(name) for m in mentions_in(file, each))
                yield from (orphaned(name, use, m, _UNSEEN) for m in mentions if _is_entry(m))


def _spellings(name: str) -> list[str]:
    return sorted({name, name.replace("_", "-")})


def _is_entry(mention: Mention) -> bool:
    file, start, end = mention.file, mention.start, mention.end
    opens = _BEFORE_AN_ENTRY.fullmatch(file.text[file.line_start(start) : start])
    return bool(opens and _AFTER_AN_ENTRY.match(file.text[end : file.line_end(end)]))


def _dropped_libraries(pull: PullRequest) -> dict[str, Place]:
    """Those that a changed file no longer mentions, and a list of packages near it does."""
    found = {}
    for path, diff in pull.diffs.items():
        for node in walk_all(diff.old_imports):
            symbol = diff.old.language.imported_as(node) if node.text else None
            name = symbol[0] if symbol else "."
            if name.startswith(".") or name in found or name.encode() in diff.new.text:
                continue
            if any(name.replace("_", "-").encode() in each for each in _lists_above(path, pull)):
                found[name] = place_of(node)
    return found


def _lists_above(path: str, pull: PullRequest) -> Iterator[bytes]:
    while path:
        path = posixpath.dirname(path)
        for each in islice(pull.head.snapshot.paths(path), _NEAREST_PATHS):
            if _lists_packages(each, pull):
                yield pull.head.content_of(each).replace(b"_", b"-")


def _lists_packages(path: str, pull: PullRequest) -> bool:
    name = posixpath.basename(path)
    is_manifest = any(name in language.manifests for language in pull.head.languages)
    return is_manifest or _LIST_OF_PACKAGES.search(path) is not None
