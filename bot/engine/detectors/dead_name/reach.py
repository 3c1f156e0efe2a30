"""Which of the places that spell a dead name could have meant it, and how surely."""

from __future__ import annotations

import re

from bot.engine.detectors.dead_name.grounds import Ground, is_looked_up
from bot.engine.detectors.dead_name.purposes import (
    is_any_test,
    is_first_catalogue,
    is_main_program,
    is_of_a_tool,
    is_stub,
)
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.detectors.dead_name.suspects import Suspect
from bot.engine.symbols import classes, names
from bot.engine.syntax.paths import is_document, is_program


def is_in_reach(site: Site, suspect: Suspect) -> bool:
    path, use = site.file.path, site.use
    is_at_home = path in suspect.removal.paths
    is_own_flag = suspect.is_flag or (suspect.is_respelt and not is_of_a_tool(suspect.home))
    if site.is_flag and not is_own_flag:
        return False
    if use in (Use.KEY, Use.VALUE) and _is_unexported(suspect):
        return False
    match suspect.ground:
        case Ground.WRITTEN:
            is_meant = suspect.is_repeated or (use is Use.PROSE and site.is_quoted)
            return is_meant and use in (Use.PROSE, Use.STRING, Use.VALUE) and not is_any_test(path)
        case Ground.USED:
            is_set = suspect.is_option and sets_own_key(site, suspect)
            return is_set or (is_at_home and use is Use.PROSE)
        case Ground.SET if suspect.is_message:
            return use in (Use.STRING, Use.VALUE)
        case Ground.SET:
            is_told_of = is_at_home and bool(suspect.new) and use is Use.PROSE
            return suspect.is_swept or is_told_of or _is_under_same_parent(site, suspect)
        case Ground.DEFINED if not (is_main_program(suspect.home) or is_stub(suspect.home)):
            is_near = is_at_home or (is_any_test(path) and is_any_test(suspect.home))
            is_setting = site.after.startswith(" =")
            return suspect.is_compound and use is Use.PROSE and is_near and not is_setting
    if not suspect.is_compound:
        return _is_plain_word_in_reach(site, suspect)
    if use is Use.KEY:
        return sets_own_key(site, suspect) and bool(suspect.new or not is_any_test(path))
    return bool(suspect.new) or _is_removed_name_in_reach(site, suspect)


def _is_unexported(suspect: Suspect) -> bool:
    """No file of settings can name what a module keeps to itself."""
    name = suspect.witness.leaf if suspect.ground is Ground.DEFINED else None
    if name is None or classes.class_defining(name) or not names.is_declaration(name):
        return False
    source = name.source
    is_module = any(source.language.is_import(each) for each in source.root.children)
    return is_module and source.language.exported(source, name.text) is None


def doubt_about(site: Site, suspect: Suspect) -> str:
    """Each of these was about as often right as wrong in real histories."""
    path, ground, use = site.file.path, suspect.ground, site.use
    if suspect.new:
        is_value = ground is Ground.WRITTEN and use is Use.VALUE
        return "here it may be a value of its own" if is_value else ""
    if use is Use.KEY and is_first_catalogue(path):
        return "a message that nothing shows does no harm"
    is_set_up = site.is_flag or site.before[-2:-1] == "["
    if use is Use.STRING and is_any_test(path) and not is_set_up:
        return "a test may have it for a reason of its own"
    is_far = path not in suspect.removal.paths
    is_passed_on = ground is Ground.TAKEN and suspect.witness.use is Use.LABEL
    is_string = ground is Ground.READ and not (suspect.is_flag or suspect.is_variable)
    is_unowned = ground is Ground.USED or is_string or (is_passed_on and is_far)
    return "the name may be a library's" if is_unowned and use is Use.PROSE else ""


def sets_own_key(site: Site, suspect: Suspect) -> bool:
    """A tool may read the same variable, which then goes on being set for its sake."""
    is_renamed_variable = bool(suspect.new) and suspect.name.isupper()
    return site.use is Use.KEY and (is_renamed_variable or not is_of_a_tool(site.file.path))


def _is_plain_word_in_reach(site: Site, suspect: Suspect) -> bool:
    if suspect.ground is Ground.TAKEN or is_stub(suspect.home):
        return False
    if site.use is Use.KEY:
        is_sure = suspect.new or suspect.is_variable
        return bool(is_sure) and sets_own_key(site, suspect)
    if is_of_a_tool(site.file.path) and not suspect.is_variable:
        return False
    if suspect.is_swept or site.is_flag:
        return True
    if suspect.ground is Ground.READ:
        return suspect.is_variable and is_document(site.file.path)
    is_far_remark = site.use is Use.PROSE and _is_in_another_program(site, suspect)
    return not (site.use is Use.STRING or is_far_remark or is_any_test(site.file.path))


def _is_in_another_program(site: Site, suspect: Suspect) -> bool:
    return is_program(site.file.path) and site.file.path not in suspect.removal.paths


def _is_removed_name_in_reach(site: Site, suspect: Suspect) -> bool:
    """With no renaming to show that the project chose the name, it may be a common one."""
    path, name = site.file.path, suspect.name
    if site.is_flag:
        return True
    if "-" in name and "." not in name:  # as headers, styles and media types are written
        return (
            site.is_quoted and site.use is not Use.PROSE and not is_program(path)
        ) or suspect.is_flag
    if site.use is Use.STRING and is_any_test(path):
        return site.before.endswith(".") or (suspect.ground is Ground.READ and is_looked_up(site))
    is_member = suspect.witness.before[:1].isspace() and name.islower() and name[0] != "_"
    is_far_remark = site.use is Use.PROSE and _is_in_another_program(site, suspect)
    is_qualified = site.before.endswith((".", ":", "#")) or site.after.startswith("(")
    return suspect.ground is Ground.READ or is_qualified or not (is_member and is_far_remark)


def _is_under_same_parent(site: Site, suspect: Suspect) -> bool:
    """As in `matrix.key`, where the key stood under `matrix`."""
    parent, witness = re.search(r"([\w-]+)\.$", site.before), suspect.witness
    if parent is None or site.use is Use.KEY:
        return False
    opening = rb"""(?m)^[\s"'\[]*%s["']?(:|\])""" % re.escape(parent[1]).encode()
    is_near = site.file.path in suspect.removal.paths or not is_of_a_tool(suspect.home)
    return is_near and re.search(opening, witness.file.text[: witness.start]) is not None
