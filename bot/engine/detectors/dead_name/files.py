"""Paths, links and dotted modules that led to a file or folder which is now moved or deleted."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.links import (
    has_file_named,
    module_at,
    rewritten_module,
    rewritten_path,
    target_of,
)
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.purposes import (
    is_any_test,
)
from bot.engine.detectors.dead_name.sites import IDENTIFYING, Site, Use
from bot.engine.detectors.dead_name.spellings import is_compound
from bot.engine.model.results import Place
from bot.engine.search.words import contents, holders, offsets_of
from bot.engine.syntax.past import is_about_the_past
from bot.engine.syntax.paths import is_document, is_program, spec_of

_PATH_CHARACTERS = b"./@+-_" + bytes(each for each in range(128) if chr(each).isalnum())
_PATH_AFTER = re.compile(rb"[\w./@+-]*")
_LONGEST_PATH = 200
_OPENS_LINK = re.compile(r"""(\]\(|\]: |href=["']|src=["']|:: |:doc:`([^`]*<)?)$""")
MADE = "git ignores it, so something may make it"


@dataclass(frozen=True)
class _Reference:
    """The start of a written path that led somewhere in the base."""

    text: str
    rest: str
    target: str
    is_dotted: bool


def leftovers(pull: PullRequest) -> Iterator[Leftover]:
    losses = losses_in(pull)
    stems = {posixpath.splitext(posixpath.basename(path))[0] for path in losses}
    written: dict[str, set[str]] = defaultdict(set)
    for stem, paths in holders(pull.head, sorted(stems)).items():
        for path in (each for each in paths if not is_about_the_past(each)):
            written[path].update(_paths_with(stem, contents(pull.head)[path]))
    origins = {change.new_path: change.old_path for change in pull.all_changes}
    for path in filter(pull.files.is_reviewed, written):
        for text in sorted(written[path]):
            found = _reference(text, origins.get(path) or path, pull)
            if found and found.target in losses:
                yield from _left_in(path, found, losses[found.target], pull)


def losses_in(pull: PullRequest) -> dict[str, Loss]:
    head, losses = pull.head.snapshot, {}
    folders: dict[str, dict[str, str]] = defaultdict(dict)
    for change in pull.all_changes:
        old, new = change.old_path, change.new_path or ""
        if old and not head.is_file(old) and not pull.files.is_ignored_by_git(old):
            if any(head.is_link(str(each)) for each in (old, *PurePosixPath(old).parents)):
                continue  # the old path may still lead there
            if is_about_the_past(new) and not is_about_the_past(old):
                continue  # a draft that was put on record, and will be begun again
            losses[old] = Loss(old, new, "moved" if new else "deleted", Place(new or old, 1, 1))
            folder = old
            while (folder := posixpath.dirname(folder)) and not head.is_folder(folder):
                folders[folder][old] = new
    modules = {posixpath.splitext(change.new_path or "")[0] for change in pull.all_changes}
    gone = (folder for folder in folders if folder not in modules)
    return losses | {folder: _loss_of_folder(folder, folders[folder]) for folder in gone}


def _loss_of_folder(folder: str, moves: Mapping[str, str]) -> Loss:
    """It has moved if all that was kept of it went to one place."""
    kept = {old[len(folder) :]: new for old, new in moves.items() if new}
    homes = {new.removesuffix(end) if new.endswith(end) else "" for end, new in kept.items()}
    if len(homes) == 1 and all(homes):
        return Loss(folder, homes.pop(), "moved", Place(min(kept.values()), 1, 1))
    return Loss(folder, "", "emptied" if kept else "deleted", Place(min(moves), 1, 1))


def _paths_with(stem: str, content: bytes) -> Iterator[str]:
    for at in offsets_of(stem.encode(errors="replace"), content):
        before = content[max(at - _LONGEST_PATH, 0) : at]
        after = _PATH_AFTER.match(content, at, at + _LONGEST_PATH)
        assert after is not None
        yield (before[len(before.rstrip(_PATH_CHARACTERS)) :] + after[0]).rstrip(b".").decode()


def _reference(text: str, origin: str, pull: PullRequest) -> _Reference | None:
    is_dotted = "/" not in text and not target_of(text, origin, pull.base)
    joint = "." if is_dotted else "/"
    parts = text.rstrip("/").split(joint)
    for length in range(len(parts), 1 if is_dotted else 0, -1):
        start = joint.join(parts[:length])
        if not start.strip("./"):
            break
        target = module_at(start, pull.base) if is_dotted else target_of(start, origin, pull.base)
        if target:
            can_go_on = is_dotted or pull.base.snapshot.is_folder(target)
            is_whole = length == len(parts) or can_go_on
            return _Reference(start, text[len(start) :], target, is_dotted) if is_whole else None
    return None


def _left_in(path: str, found: _Reference, loss: Loss, pull: PullRequest) -> Iterator[Leftover]:
    head, text = pull.head, found.text
    is_alive = module_at(text, head) if found.is_dotted else target_of(text, path, head)
    # A package that moved to another root is still imported by the same name.
    is_imported = "/" not in text + found.rest and module_at(text, head)
    file = None if is_alive or is_imported else head.text(path)
    if file is None:
        return
    if re.search(rb"\b(rm|touch)( -\w+)* %s" % re.escape(text).encode(), file.text):
        return  # it tells of a file that comes and goes
    is_split = loss.new.startswith(f"{posixpath.splitext(loss.old)[0]}/")  # into a package
    fix = _fix(found, loss, path, pull) if loss.new and not is_split else ""
    for at in offsets_of((text + found.rest).encode(), file.text):
        site = Site(file, at, at + len(text.encode()))
        if not re.search(r"[\w./@+-]$", site.before) and _is_path(site, found, pull):
            is_link = bool(_OPENS_LINK.search(site.before)) or text.startswith("//")
            excuse = MADE if _is_made(loss.old, pull) else ""
            is_broken = is_link or site.use is not Use.PROSE
            doubt = "" if is_link else _doubt_about(site, found)
            yield Leftover(loss, site, fix, doubt, excuse, is_link, is_broken)


def _doubt_about(site: Site, found: _Reference) -> str:
    """Sure is only a path that leads there from the top, or from a folder above its own file."""
    start = found.target.removesuffix(site.text.strip("/"))
    if found.is_dotted or start == found.target:
        return ""
    is_bare_in_code = "/" not in site.text and is_program(site.file.path)
    is_sure = site.file.path.startswith(start) and not is_bare_in_code
    return "" if is_sure else "it may mean another file of that name"


def _fix(found: _Reference, loss: Loss, path: str, pull: PullRequest) -> str:
    if found.is_dotted:
        return rewritten_module(found.text, loss.old, loss.new, pull.head)
    fix = rewritten_path(found.text, loss.old, loss.new, path, pull.head)
    is_sound = not found.rest.strip("/") or target_of(fix + found.rest, path, pull.head)
    return fix if is_sound else ""


def _is_path(site: Site, found: _Reference, pull: PullRequest) -> bool:
    """Whether the text is meant as a path of this project."""
    text, path = site.text, site.file.path
    is_import = site.leaf and site.leaf.source.language.is_import(site.leaf.statement)
    if site.use in IDENTIFYING or is_import or re.search(r":ref:`[^`]*$", site.before):
        return False
    if found.is_dotted:
        return True
    if is_any_test(path) and site.use is not Use.PROSE:
        return False  # tests make up paths, in folders of their own
    if _OPENS_LINK.search(site.before) and (is_document(path) or "/" in text):
        return True
    is_spelt_out = posixpath.basename(text) == posixpath.basename(found.target)
    if text.startswith(("./", "../")):
        return is_spelt_out or site.use is not Use.PROSE
    if "/" in text.strip("/"):
        return True
    return is_spelt_out and _is_bare_name_meant(site, found.target, pull)


def _is_bare_name_meant(site: Site, old: str, pull: PullRequest) -> bool:
    (folder, name), path = posixpath.split(old), site.file.path
    if has_file_named(name, pull.head):
        return False
    is_listed = site.use is Use.VALUE and folder == posixpath.dirname(path)
    if not pull.base.snapshot.is_file(old):
        return is_compound(name) or (is_listed and site.after.startswith("/"))
    # In prose, the name of a file at the top is as likely to mean the reader's own.
    is_near = folder and (
        old.split("/")[0] == path.split("/")[0] or not (is_program(path) or is_any_test(old))
    )
    if site.use is Use.PROSE and not is_near:
        return False
    # With no suffix, it may be a command that is installed in another way now.
    return "." in name and (is_listed or is_compound(posixpath.splitext(name)[0]))


def _is_made(path: str, pull: PullRequest) -> bool:
    lines = pull.head.content_of(".gitignore").decode("utf-8-sig", "replace").splitlines()
    ignored = spec_of(tuple(lines))
    return ignored.match_file(path) or ignored.match_file(f"{path}/anything")
