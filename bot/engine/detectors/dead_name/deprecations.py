"""Documents and settings that still use a name which the pull request deprecates.

It has deprecated a name if a new notice in the code says so, or stands beside a name that the
pull request takes from other lines.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.detectors.dead_name.excuses import excuse_for
from bot.engine.detectors.dead_name.grounds import is_foreign
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.purposes import (
    is_any_test,
    is_main_program,
)
from bot.engine.detectors.dead_name.removals import Removal, Removals
from bot.engine.detectors.dead_name.sites import Site, Use, sites_at
from bot.engine.detectors.dead_name.spellings import is_compound
from bot.engine.model.results import Place
from bot.engine.search.words import holders
from bot.engine.symbols.places import place_of
from bot.engine.syntax.paths import is_document, is_program

_NOTICE = re.compile(rb"(?i)deprecat")
_STATEMENT = re.compile(
    rb"(?<![\w=])(\w+(?:-\w+)*)[`'\"()\\]* (?:\w+ )?(?:is|was|has been) (?:now )?deprecated"
)
_MOST_PROGRAMS = 4  # a name that more have stands for several things
_DESCRIBES = re.compile(r"::\s|^#|^\s*$|`[\w.]*$")


def leftovers(upheavals: Sequence[Upheaval], removals: Removals) -> Iterator[Leftover]:
    pull = removals.pull
    notices = dict(_noticed(removals)) | {
        each.name: place_of(each.new)
        for each in upheavals
        if each.fate is Fate.DEPRECATED and each.new and is_compound(each.name)
        if is_main_program(each.new.source.path)
    }
    changed = {diff.new_path for diff in pull.line_diffs}
    for name, paths in holders(pull.head, notices).items():
        if sum(map(is_main_program, paths)) > _MOST_PROGRAMS:
            continue
        sites = sites_at(paths, name, pull.head)
        main = [each for each in sites if is_main_program(each.file.path)]
        homes = {each.file.path for each in main if each.use in (Use.DEFINITION, Use.STRING)}
        is_alone = sum(each.use is Use.DEFINITION for each in main) <= 1
        if homes and homes <= changed and is_alone and not any(map(is_foreign, sites)):
            loss = Loss(name, "", "deprecated", notices[name], is_in_head=True)
            for site in sites:
                if site.file.path != loss.place.path and _is_shown_in_use(site):
                    yield Leftover(loss, site, excuse=excuse_for(site, loss, pull))


def _noticed(removals: Removals) -> Iterator[tuple[str, Place]]:
    for diff in removals.pull.line_diffs:
        for hunk in diff.hunks if is_main_program(diff.new_path) else ():
            is_new = not any(map(_NOTICE.search, hunk.removed))
            for index, line in enumerate(hunk.added if is_new else ()):
                if _NOTICE.search(line):
                    place = Place(diff.new_path, hunk.new_line + index, hunk.new_line + index)
                    near = b"\n".join(hunk.added[max(index - 2, 0) : index + 3])
                    stated = (name.decode() for name in _STATEMENT.findall(line))
                    named = (e.name for e in removals.renamed_among(near) if _was_swept(e))
                    for name in (*filter(is_compound, stated), *named):
                        if name.encode() in diff.old_text:
                            yield name, place


def _was_swept(removal: Removal) -> bool:
    sites = (each for each in removal.sites if not is_main_program(each.file.path))
    if is_compound(removal.name):
        return any(sites) or removal.renaming is not None
    return removal.renaming is not None and any(each.after.startswith(":") for each in sites)


def _is_shown_in_use(site: Site) -> bool:
    """As against being described, which a deprecated name still should be."""
    path, before, after = site.file.path, site.before, site.after
    if is_any_test(path):
        return False
    if is_program(path):
        return before.lstrip().startswith((">>> ", "... ")) and after.startswith("(")
    if site.use is Use.KEY or (site.use is Use.VALUE and (site.is_flag or not before.strip())):
        return not path.endswith(".json")
    opens_item = not before.rpartition(",")[2].strip(" '\"-")
    is_set = opens_item and re.match(r"""["']?(:\s|:$| ?= ?\S)""", after)
    is_called = after.startswith("(") and not _DESCRIBES.search(before)
    is_passed = site.is_flag and re.search(r"\w", before)
    return is_document(path) and bool(is_set or is_called or is_passed)
