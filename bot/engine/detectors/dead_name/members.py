"""Documents that name a definition by its class or module.

Such a name may live on elsewhere, so only the whole of `Class.member` or `module.name` is dead.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.excuses import is_safe_to_rename
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.purposes import (
    is_main_program,
)
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.search.words import mentions
from bot.engine.symbols import classes, names
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node


def leftovers(upheavals: Sequence[Upheaval], pull: PullRequest) -> Iterator[Leftover]:
    own = [each for each in upheavals if each.old and is_main_program(each.old.source.path)]
    gone = [(phrase, each) for each in own for phrase in _qualified_names(each, pull)]
    found = mentions(pull, (phrase for phrase, _ in gone))
    for phrase, upheaval in gone:
        assert upheaval.old is not None
        new = upheaval.new.text if upheaval.new else ""
        loss = Loss(upheaval.name, new, upheaval.fate.value, place_of(upheaval.new or upheaval.old))
        for each in found[phrase]:
            site = Site(each.file, each.end - len(upheaval.name.encode()), each.end)
            if site.use in (Use.PROSE, Use.VALUE, Use.STRING) and _means(site, upheaval, pull):
                fix = new if is_safe_to_rename(site, new) else ""
                yield Leftover(loss, site, fix, is_broken=site.use is not Use.PROSE)


def _qualified_names(upheaval: Upheaval, pull: PullRequest) -> list[str]:
    old, name, owner = upheaval.old, upheaval.name, upheaval.owner
    if old is None or upheaval.fate not in (Fate.REMOVED, Fate.RENAMED) or name.endswith("__"):
        return []
    language = old.source.language
    if owner:
        class_ = upheaval.diff.counterparts.get(owner) if upheaval.diff else None
        is_gone = class_ is not None and _lacks(class_, name)
        return [names.name_of(owner) + joint + name for joint in ".#"] if is_gone else []
    if not upheaval.is_top_level or language.imported_as(old) or not upheaval.diff:
        return []
    module = language.module_of(upheaval.diff.new.path)
    if not names.resolve((*module, name), language, pull.head).missing:
        return []
    dotted = ".".join(module[1:][-2:])
    return [dotted + joint + name for joint in (".", ":", " import ")] if len(module) > 2 else []


def _lacks(class_: Node, name: str) -> bool:
    lineage = classes.lineage_of(class_)
    return lineage.is_complete and not (lineage.member(name) or lineage.member("__getattr__"))


def _means(site: Site, upheaval: Upheaval, pull: PullRequest) -> bool:
    """False if another class has the same name."""
    owner = names.name_of(upheaval.owner)
    if not owner:
        return True
    assert upheaval.old is not None
    sources = pull.head.sources(pull.head.paths_holding([owner], upheaval.old.source.language))
    defined = (names.definition_named_by(n) for s in sources for n in s.identifiers(owner))
    return all(_lacks(each, upheaval.name) for each in defined if each)
