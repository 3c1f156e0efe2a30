"""Links to a site or a repository that the pull request shows to have moved.

It shows so by changing where an address starts, and keeping the rest of it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.links import own_repository
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.purposes import is_any_test, is_translation
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.diff.lines import Hunk, LineDiff
from bot.engine.model.results import Place
from bot.engine.search.words import mentions
from bot.engine.syntax.past import is_about_the_past

_ADDRESS = re.compile(rb"(?:https?://|git@)(?:www\.)?([\w-]+(?:\.[\w-]+)+)[/:]?([\w./#%~-]*)")
_LINKS_OF_A_MOVE = 3
_PAIR = re.compile(rb"(?<![\w.-])(?=([\w-]+)/([\w-]+))")
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
_MADE_UP = re.compile(
    r"(^|\.)(example|localhost|test|invalid|local)(\.|$)|^[\d.]+$|^(your|my)[\w-]*/|^user(name)?/"
)
_RECORD = re.compile(
    r"/(issues|pull|commit|discussions|releases/tag)/\w|/(blob|tree)/[0-9a-fv]+[\d.]|#\d"
)


def leftovers(pull: PullRequest) -> Iterator[Leftover]:
    moves = _undisputed_moves(pull)
    for old, found in mentions(pull, moves).items():
        loss, own = moves[old][0], own_repository(pull.head).partition("/")[2]
        is_own = bool(own) and own in loss.new
        sites = (Site(each.file, each.start, each.end) for each in found)
        left = [each for each in sites if _is_link_to(each, old, is_own)]
        # Another's site may move its pages one by one.
        is_swept = len(moves[old]) >= max(len(left), _LINKS_OF_A_MOVE) and old not in loss.new
        for site in left if is_own or "/" in old or is_swept else ():
            # A program may go to the address, and a bare `owner/name` may be that of an image.
            is_safe = site.use is Use.PROSE and site.before.endswith(("/", ":", "."))
            yield Leftover(loss, site, loss.new if is_safe else "")


def _undisputed_moves(pull: PullRequest) -> dict[str, list[Loss]]:
    moves = defaultdict(list)
    for loss in _moves(pull):
        moves[loss.old].append(loss)
    added = (line for diff in pull.line_diffs for hunk in diff.hunks for line in hunk.added)
    still_written = {home for line in added for home, _ in _addresses(line)} if moves else set()
    return {
        old: each
        for old, each in moves.items()
        if old not in still_written and len({loss.new for loss in each}) == 1
        if not _MADE_UP.search(each[0].new)
    }


def _addresses(text: bytes) -> list[tuple[str, str]]:
    """Each as its home, which is a host or a repository's `owner/name`, and the rest."""
    found = []
    for host, path in _ADDRESS.findall(text):
        home, rest = host.decode(), path.decode().rstrip("./")
        if home in _FORGES:
            parts = re.split("[/#]", rest, maxsplit=2)
            home, rest = "/".join(parts[:2]).removesuffix(".git"), "".join(parts[2:])
            if len(parts) < 2:
                continue
        if not _MADE_UP.search(home):
            found.append((home, rest))
    return found


def _moves(pull: PullRequest) -> Iterator[Loss]:
    for diff in pull.line_diffs:
        if is_any_test(path := diff.new_path) or is_about_the_past(path) or is_translation(path):
            continue
        for hunk in diff.hunks:
            yield from _changes_of_owner(hunk, diff, pull)
            before = [each for line in hunk.removed for each in _addresses(line)]
            homes = {home for home, _ in before}
            for number, line in enumerate(hunk.added if before else (), hunk.new_line):
                for new, rest in _addresses(line):
                    olds = {old for old, r in before if r == rest and _is_move(old, new, rest)}
                    if len(olds) == 1 and new not in homes:
                        yield Loss(olds.pop(), new, "changed", Place(diff.new_path, number, number))


def _changes_of_owner(hunk: Hunk, diff: LineDiff, pull: PullRequest) -> Iterator[Loss]:
    """Of the project itself, as badges and images spell it on any site."""
    for old_line, new_line in zip(hunk.removed, hunk.added, strict=False):
        before, after = (set(_PAIR.findall(line)) for line in (old_line, new_line))
        for owner, name in sorted(before - after):
            for new in (b"/".join(each).decode() for each in sorted(after) if each[1] == name):
                old = b"/".join((owner, name)).decode()
                is_swap = old_line.replace(old.encode(), new.encode()) == new_line
                if (
                    is_swap
                    and old.lower() != new.lower()
                    and own_repository(pull.head) in (old.lower(), new.lower())
                ):
                    yield Loss(old, new, "changed", diff.place_of(hunk))


def _is_move(old: str, new: str, rest: str) -> bool:
    if "/" in old or "/" in new:
        return old.lower() != new.lower() and old.partition("/")[2] == new.partition("/")[2]
    return bool(rest)


def _is_link_to(site: Site, home: str, is_own: bool) -> bool:
    if is_any_test(site.file.path) or is_about_the_past(site.file.path):
        return False
    opens = r"(\w\.\w+(/[\w/]+)?[/:])$" if "/" in home else r"//(www\.)?$"
    is_bare = is_own and "/" in home and site.before.endswith((" ", "`"))
    is_longer = re.match(r"-|\.(?!git\b|svg\b|png\b)\w", site.after)
    return (
        bool(is_bare or re.search(opens, site.before))
        and not is_longer
        and not _RECORD.match(site.after)
    )
