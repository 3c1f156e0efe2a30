"""Uses that were renamed while their definition was not. The definition is then what was missed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bot.engine.change.definitions import Fate, Upheaval, is_respelt
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    defines_member,
    is_global_elsewhere,
    sources_with,
    whole_of,
)
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice


def definitions_left_behind(upheavals: Iterable[Upheaval], pull: PullRequest) -> Iterator[StaleUse]:
    followed: set[tuple[Node, str]] = set()  # each renamed use leads to the same places
    for upheaval in upheavals:
        new = upheaval.new
        if new is None or upheaval.fate is not Fate.RENAMED_IN_USES:
            continue
        is_repeated = pull.gists[(upheaval.name,), (new.text,)] > 1
        if not (is_repeated or is_respelt(upheaval.name, new.text)):
            continue
        if new.role is Role.NAME:
            nodes, can_rename = _of_variable(upheaval, new, pull)
        elif (old := _old_definition(upheaval, new, pull)) and (old, new.text) not in followed:
            followed.add((old, new.text))
            nodes, can_rename = _of_member(upheaval, old, new, pull)
        else:
            continue
        for node in nodes:
            text = node.source.language.renamed(node, new.text) if can_rename else None
            fix = Splice(node.start, node.end, text) if text else None
            yield StaleUse(
                upheaval, node, fix, no_fix="the definition keeps the old name" * (not fix)
            )


def _of_variable(upheaval: Upheaval, new: Node, pull: PullRequest) -> tuple[list[Node], bool]:
    source, language, name = new.source, new.source.language, upheaval.name
    if language.opened_modules(source) or language.binds_names_unseen(source, new.text):
        return [], False
    is_own = new.text[:1].islower() and not is_global_elsewhere(new.text, source, pull)
    if not (is_own or is_respelt(name, new.text)):
        return [], False  # it may be a global of the platform, or lack only its import
    declaration = names.lookup(name, new)[0]
    is_shared = language.imported_as(declaration) or language.exported(source, name)
    return names.occurrences_of(declaration), not is_shared or language.is_private(name)


def _of_member(
    upheaval: Upheaval, definition: Node, new: Node, pull: PullRequest
) -> tuple[list[Node], bool]:
    """It can be renamed if every use that is left plainly belongs to it."""
    if _is_defined_anywhere(new, pull):
        return [], False
    named = [
        n for s in sources_with(upheaval.name, upheaval, pull) for n in s.identifiers(upheaval.name)
    ]
    others = [n for n in named if n is not definition and whole_of(n) is not n]
    is_only_one = names.is_distinctive(upheaval.name) and not any(
        defines_member(n) and not _is_use_of(definition, n) for n in named if n is not definition
    )
    uses = [node for node in others if is_only_one or _is_use_of(definition, node)]
    is_imported = any(node.role is Role.NAME and names.is_imported(node) for node in named)
    is_whole = len(uses) == len(others) and not is_imported
    is_bare = definition.role is Role.NAME and not classes.class_defining(definition)
    own = names.occurrences_of(definition) if is_bare else [definition]
    return [*own, *uses], is_whole


def _old_definition(upheaval: Upheaval, new: Node, pull: PullRequest) -> Node | None:
    """What the renamed use meant before, if the head still has it under the old name."""
    whole, name = whole_of(new), upheaval.name
    if whole is new:
        return None
    if (symbol := names.symbol_of(whole)) and names.is_imported(whole.leftmost):
        now, then = (
            names.resolve((*symbol[:-1], each), new.source.language, pull.head)
            for each in (new.text, name)
        )
        if now.missing and not then.members:
            return then.declaration
    if lineage := classes.lineage_of_value(whole.children[0]):
        is_plain = lineage.is_complete or names.is_distinctive(name)
        return lineage.member(name) if is_plain and not lineage.member("__getattr__") else None
    defined = [node for node in new.source.identifiers(name) if _defines_method(node)]
    is_own = whole.children[0].role is Role.SELF or is_respelt(name, new.text)
    return defined[0] if is_own and len(defined) == 1 else None


def _defines_method(name: Node) -> bool:
    holder = whole_of(name).parent
    return defines_member(name) and holder is not None and holder.children[-1].role is Role.FUNCTION


def _is_defined_anywhere(new: Node, pull: PullRequest) -> bool:
    """A use that was there before shows as much as a definition does."""
    paths = pull.head.paths_holding([new.text], new.source.language)
    if not pull.diffs.keys() >= set(paths) - pull.added_paths:
        return True
    leaves = (leaf for source in pull.head.sources(paths) for leaf in source.leaves_with(new.text))
    return any(
        whole_of(leaf) is leaf or defines_member(leaf) or not pull.wrote([leaf]) for leaf in leaves
    )


def _is_use_of(definition: Node, name: Node) -> bool:
    whole, class_ = whole_of(name), classes.class_defining(definition)
    if whole is name:
        return False
    if class_ is None:
        target = names.target_of(whole)
        return target is not None and target.declaration is definition
    lineage = classes.lineage_of_value(whole.children[0])
    return lineage is not None and class_ in lineage.classes
