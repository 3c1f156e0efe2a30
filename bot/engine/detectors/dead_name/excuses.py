"""Why a place that spells a dead name may not mean it, and when it is safe to respell."""

from __future__ import annotations

import re

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.links import (
    module_at,
)
from bot.engine.detectors.dead_name.losses import Loss
from bot.engine.detectors.dead_name.sites import IDENTIFYING, Site, Use, sites_in
from bot.engine.detectors.dead_name.spellings import is_compound
from bot.engine.detectors.exclusions.on_purpose import FALLBACK, is_fallback
from bot.engine.syntax.paths import is_document

EVERYDAY = "here it is an everyday word"
ANOTHERS = "here it names something else"
OUT_OF_REACH = "nothing ties this place to the name that is gone"
RESPELT = "the code still has the name in another spelling"
BESIDE_NEW = "the new name stands beside it"

_LINES_BESIDE = 2
_OPENS_PATH = re.compile(r"""://[^\s)>\]"']*$|\]\([^\s)]*$|(^|[^@\w-])[\w-]*/$""")
_CLOSES_PATH = re.compile(r"/|\.(key|pem|json|ya?ml|txt|md|html|png|py|[jt]s)\b")
_KEPT_ELSEWHERE = r"\b(?:secrets|vars)\."  # in the repository's settings
_QUALIFIER = re.compile(r"(\w+)(\.\w+)*\.$")
_IMPORTS = rb"(?m)^\W*(?:import (?:(\w+)[\w.]* as NAME|(NAME))|from (\w+)[\w.]* import .*\bNAME)\b"
_DEFINES = (
    rb"(?m)^[\s>.]*(async |export )*((class|const|let|var) |(def|function) (\w+\(([^)]*, )?)?)"
)


def excuse_for(site: Site, loss: Loss, pull: PullRequest) -> str:
    if not is_compound(loss.old) and not _is_marked_as_a_name(site, loss.new):
        return EVERYDAY
    is_in_path = _OPENS_PATH.search(site.before) or _CLOSES_PATH.match(site.after)
    if is_in_path or re.search(f"{_KEPT_ELSEWHERE}$", site.before):
        return ANOTHERS
    if _is_a_librarys(site, pull) or _is_the_pages_own(site):
        return ANOTHERS
    if loss.new and site.leaf and is_fallback(site.leaf, {loss.new}):
        return FALLBACK
    reach = _LINES_BESIDE if site.use is Use.KEY else 0
    alike = (each for each in sites_in(site.file, loss.new) if each.is_flag == site.is_flag)
    successors = (each for each in alike if not site.start <= each.start < site.end)
    return BESIDE_NEW if any(abs(s.line - site.line) <= reach for s in successors) else ""


def _is_marked_as_a_name(site: Site, new: str) -> bool:
    return (
        site.use in (Use.KEY, Use.CODE)
        or (site.is_quoted and (bool(new) or site.before.endswith("`")))
        or site.is_flag
        or bool(re.match(r"\(|=[^=]", site.after))
        or (site.before.isspace() and site.after.startswith(":"))
    )


def _is_a_librarys(site: Site, pull: PullRequest) -> bool:
    """Whether the page reaches it through a module that it imports from outside the project."""
    qualifier = _QUALIFIER.search(site.before) if site.use is Use.PROSE else None
    found = qualifier and re.search(
        _IMPORTS.replace(b"NAME", qualifier[1].encode()), site.file.text
    )
    return bool(found and not module_at(found[found.lastindex or 0].decode(), pull.head))


def _is_the_pages_own(site: Site) -> bool:
    name = re.escape(site.text).encode()
    assigned = rb"|^[ >]*%s = " % name if site.text.islower() else b""
    own = _DEFINES + name + rb"\b" + assigned
    found = re.finditer(own, site.file.text) if site.use is Use.PROSE else ()
    # In a parsed file, only an example in a docstring can define what its code does not.
    return any(Site(site.file, each.end() - 1, each.end()).leaf is None for each in found)


def is_safe_to_rename(site: Site, new: str) -> bool:
    if not new or (site.use in IDENTIFYING and not new.isidentifier()):
        return False
    if any(each.use in _rivals_of(site) for each in sites_in(site.file, new)):
        return False
    if is_document(site.file.path):
        below = site.file.line_at(site.file.line_end(site.end))
        is_heading = site.before.startswith("#") or re.match(rb"([=~^*+-])\1\1", below)
        is_made_private = new.startswith("_") and not site.text.startswith("_")
        return not (is_heading or is_made_private)  # links may lead to a heading
    # `NAME: ${NAME}` passes on a value that is given somewhere out of sight.
    rest = re.sub(_KEPT_ELSEWHERE + r"\w+", "", f"{site.before} {site.after}")
    return site.use not in (Use.KEY, Use.VALUE) or site.text not in rest


def _rivals_of(site: Site) -> tuple[Use, ...]:
    """The uses of the new name in the same file that a renamed place would collide with."""
    if site.use in (Use.KEY, Use.LABEL):
        return (site.use,)
    if site.use not in IDENTIFYING or site.before.endswith("."):
        return ()
    return (Use.LOCAL, Use.PARAMETER, *((Use.DEFINITION,) if site.leaf else ()))
