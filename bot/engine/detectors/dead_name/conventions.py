"""Names that a framework ties together with no import, by the table in each language's package."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.losses import Leftover
from bot.engine.detectors.dead_name.removals import Removal, Removals
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.search.words import contents, holders
from bot.engine.symbols import names
from bot.engine.syntax.conventions import Convention
from bot.engine.syntax.nodes import Role, Source


def leftovers(removals: Removals) -> Iterator[Leftover]:
    pull = removals.pull
    languages = {pull.base.language_of(each.old_path or "") for each in pull.changes}
    for convention in (row for each in languages if each for row in each.conventions):
        for name, (source, start) in _definitions_lost(convention, pull).items():
            removal = removals.named(name)
            if not _is_still_defined(name, convention, pull):
                witness = Site(source, start, start + len(name.encode()))
                yield from _uses(removal, witness, convention, pull)


def _definitions(convention: Convention, text: bytes) -> dict[str, int]:
    if convention.clue not in text:
        return {}
    return {m["name"].decode(): m.start("name") for m in convention.definition.finditer(text)}


def _definitions_lost(convention: Convention, pull: PullRequest) -> dict[str, tuple[Source, int]]:
    lost: dict[str, tuple[Source, int]] = {}
    kept: set[str] = set()
    for diff in pull.line_diffs:
        source = pull.base.source(diff.old_path) if convention.clue in diff.old_text else None
        if source and convention in source.language.conventions:
            lost |= {n: (source, at) for n, at in _definitions(convention, source.text).items()}
        kept.update(_definitions(convention, diff.new_text))
    return {name: where for name, where in lost.items() if name not in kept}


def _is_still_defined(name: str, convention: Convention, pull: PullRequest) -> bool:
    spelt = convention.spelt(name)
    paths = {p for each in holders(pull.head, {name, spelt}).values() for p in each}
    rival = re.compile(convention.rival.replace("NAME", re.escape(spelt)).encode())
    texts = (contents(pull.head)[path] for path in paths if pull.head.language_of(path))
    return any(name in _definitions(convention, text) or rival.search(text) for text in texts)


def _uses(
    removal: Removal, witness: Site, convention: Convention, pull: PullRequest
) -> Iterator[Leftover]:
    loss, old = removal.loss(witness), convention.spelt(removal.name)
    defined = (_definitions(convention, diff.new_text) for diff in pull.line_diffs)
    new = convention.spelt(loss.new) if any(loss.new in each for each in defined) else ""
    use = re.compile(convention.use.replace("NAME", f"(?P<name>{re.escape(old)})").encode())
    reach, needle = convention.reach(witness.file.path), old.encode()
    near = (p for p, text in contents(pull.head).items() if p.startswith(reach) and needle in text)
    for source in pull.head.sources(p for p in near if use.search(contents(pull.head)[p])):
        sites = (Site(source, *found.span("name")) for found in use.finditer(source.text))
        for site in (each for each in sites if each.use is not Use.PROSE):
            fix = "" if site.use is Use.PARAMETER and _is_taken(new, site) else new
            yield from (Leftover(loss, each, fix, is_broken=True) for each in _with_its_uses(site))


def _with_its_uses(site: Site) -> list[Site]:
    """A parameter is renamed together with its uses."""
    leaf = site.leaf
    if leaf is None or not names.is_declaration(leaf):
        return [site]
    return [Site(site.file, each.start, each.end) for each in names.occurrences_of(leaf)]


def _is_taken(new: str, site: Site) -> bool:
    function = site.leaf.enclosing(Role.FUNCTION) if site.leaf else None
    return function is not None and bool(function.source.identifiers(new, function))
