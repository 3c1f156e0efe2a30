"""Names, keys, flags and variables of the environment that no program has any more."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.excuses import (
    OUT_OF_REACH,
    RESPELT,
    excuse_for,
    is_safe_to_rename,
)
from bot.engine.detectors.dead_name.grounds import Ground, module_of
from bot.engine.detectors.dead_name.losses import Leftover
from bot.engine.detectors.dead_name.purposes import (
    is_main_program,
)
from bot.engine.detectors.dead_name.reach import doubt_about, is_in_reach, sets_own_key
from bot.engine.detectors.dead_name.removals import Removals
from bot.engine.detectors.dead_name.sites import Site, Use, sites_at
from bot.engine.detectors.dead_name.spellings import spellings_of
from bot.engine.detectors.dead_name.suspects import Suspect
from bot.engine.search.words import holders
from bot.engine.syntax.past import is_about_the_past
from bot.engine.syntax.paths import is_program

_MOST_FILES = 40  # a name that more files still have is in everyday use
_MOST_OVERLOOKED = 3  # places in the main code, beyond as many as were changed

Holders = Mapping[str, Sequence[str]]


def leftovers(removals: Removals) -> Iterator[Leftover]:
    pull = removals.pull
    named = filter(None, map(Suspect.of, removals.not_written_again()))
    suspects = [each for each in named if _is_worth_a_search(each, pull)]
    wanted = (word for e in suspects for word in (e.name, e.new, *_other_spellings(e)) if word)
    found = holders(pull.head, wanted)
    for suspect in suspects:
        sites = _sites_if_dead(suspect, found[suspect.name], pull)
        if sites is not None:
            yield from _in_own_spelling(sites, suspect, found, pull)
            yield from _in_other_spellings(suspect, found, pull)


def _is_worth_a_search(suspect: Suspect, pull: PullRequest) -> bool:
    """Reads only the changed files."""
    ground = suspect.ground
    weakest_for_a_plain_word = Ground.SET if suspect.new else Ground.READ
    if ground > weakest_for_a_plain_word and not suspect.is_compound:
        return False
    if ground is Ground.WRITTEN and not suspect.is_corrected:
        return False
    near = sites_at(suspect.removal.paths, suspect.name, pull.head)
    is_shared = suspect.is_swept or suspect.is_message or suspect.is_respelt or suspect.is_option
    may_be_left = near or is_shared or ground <= Ground.TAKEN
    return bool(may_be_left) and not any(map(suspect.is_kept_alive_by, near))


def _other_spellings(suspect: Suspect) -> dict[str, str]:
    """Each with the new name in the same spelling, if there is one."""
    if not suspect.is_compound or re.search("[.:]", suspect.name):
        return {}
    pairs = zip(spellings_of(suspect.name), spellings_of(suspect.new), strict=True)
    return {old: new for old, new in pairs if old not in (suspect.name, new)}


def _sites_if_dead(
    suspect: Suspect, holding: Sequence[str], pull: PullRequest
) -> list[Site] | None:
    paths = [path for path in holding if is_program(path) or not is_about_the_past(path)]
    most_left = suspect.removal.count + _MOST_OVERLOOKED
    is_renamed = suspect.ground is Ground.DEFINED and suspect.new
    if len(paths) > _MOST_FILES or (
        sum(map(is_main_program, paths)) > most_left and not is_renamed
    ):
        return None
    sites: list[Site] = []
    for path in sorted(paths, key=lambda path: not is_main_program(path)):
        own = sites_at([path], suspect.name, pull.head)
        is_unread = is_program(path) and pull.head.text(path) is None
        if is_unread or any(map(suspect.is_kept_alive_by, own)):
            return None
        sites += own
    unexplained = (s for s in sites if s.use is not Use.PROSE and not suspect.is_broken_at(s))
    in_code = sum(is_main_program(each.file.path) for each in unexplained)
    if suspect.ground is not Ground.DEFINED:
        most_left = suspect.removal.count + 1  # nothing else shows that these are not its owners
    is_mostly_left = len(sites) > suspect.removal.count + 1
    is_weak = suspect.ground is Ground.WRITTEN or (
        suspect.is_swept and not suspect.is_compound and not suspect.is_variable
    )
    is_unmistakable = is_renamed and suspect.is_compound and suspect.is_respelt
    is_in_use = in_code > most_left and not is_unmistakable
    return None if is_in_use or (is_weak and is_mostly_left) else sites


def _in_own_spelling(
    sites: Sequence[Site], suspect: Suspect, found: Holders, pull: PullRequest
) -> Iterator[Leftover]:
    if suspect.ground is Ground.WRITTEN and not any(map(is_main_program, found[suspect.new])):
        sites = [each for each in sites if each.file.path in suspect.removal.paths]
    if suspect.ground is Ground.WRITTEN and set(found[suspect.new]) - {
        e.new_path for e in pull.all_changes
    }:
        # Both names were in use, so they may be two values of one kind.
        sites = [each for each in sites if each.use is Use.PROSE and not is_program(each.file.path)]
    is_respelt = not suspect.new and _is_in_code_otherwise(suspect, found)
    if not pull.head.snapshot.is_file(suspect.home):
        # `broken-use` reports the import of the whole module.
        sites = [each for each in sites if each.use is not Use.CODE or not module_of(each)]
    for site in sites:
        is_far = site.use is not Use.CODE and site.file.path not in suspect.removal.paths
        excuse = RESPELT if is_respelt and is_far else ""
        excuse = excuse if is_in_reach(site, suspect) else OUT_OF_REACH
        yield _leftover(site, suspect.new, suspect, excuse, pull)


def _is_in_code_otherwise(suspect: Suspect, found: Holders) -> bool:
    return any(is_main_program(path) for each in _other_spellings(suspect) for path in found[each])


def _in_other_spellings(suspect: Suspect, found: Holders, pull: PullRequest) -> Iterator[Leftover]:
    """As a flag or a key, which a framework may have made of it."""
    is_own = suspect.ground <= Ground.TAKEN and is_main_program(suspect.home)
    if is_own and suspect.new and not _is_in_code_otherwise(suspect, found):
        for old, new in _other_spellings(suspect).items():
            for site in sites_at(found[old], old, pull.head):
                if site.is_flag or sets_own_key(site, suspect):
                    yield _leftover(site, new, suspect, "", pull)


def _leftover(site: Site, new: str, suspect: Suspect, excuse: str, pull: PullRequest) -> Leftover:
    was_declared = suspect.ground in (Ground.DEFINED, Ground.TAKEN, Ground.SET) or suspect.is_flag
    loss = suspect.removal.loss(suspect.witness, "removed" if was_declared else "last used")
    # A key in the main code may be that of stored data, or of another service.
    is_key = site.use in (Use.STRING, Use.LABEL) and is_main_program(site.file.path)
    is_known_key = suspect.ground is Ground.DEFINED or suspect.is_message or suspect.is_variable
    is_same_thing = suspect.is_respelt or suspect.is_repeated or suspect.ground <= Ground.READ
    is_fixed = suspect.removal.is_surely_renamed and is_same_thing and (is_known_key or not is_key)
    is_set_in_vain = site.use is Use.KEY and suspect.is_variable and bool(new)
    return Leftover(
        loss,
        site,
        fix=new if is_fixed and is_safe_to_rename(site, new) else "",
        doubt=doubt_about(site, suspect),
        excuse=excuse or excuse_for(site, loss, pull),
        is_broken=site.use is Use.CODE or is_set_in_vain,
    )
