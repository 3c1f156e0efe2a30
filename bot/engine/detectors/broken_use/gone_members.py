"""Uses and overrides of a member that was removed or renamed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bot.engine.change.definitions import Fate, Upheaval, is_respelt
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.renaming import PATCHED_IN, is_patched_in, sets_member, use_of
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    defines_member,
    receiver_of,
    sources_with,
)
from bot.engine.detectors.candidates import Dismissal
from bot.engine.symbols import classes, names
from bot.engine.symbols.classes import Lineage
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import Node, Role, Source

_MOST_USES_OVERLOOKED = 5


def uses_of_member(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    owner, name = upheaval.owner, upheaval.name
    class_ = upheaval.diff.counterparts.get(owner) if upheaval.diff and owner else None
    if class_ is None or name.endswith("__") or name in class_.source.language.constructors:
        return
    why = _why_it_may_remain(upheaval, class_, pull)
    uses = [] if why else list(_of_member(upheaval, classes.identity_of(class_), pull))
    if _must_come_from_elsewhere(upheaval, uses, pull):
        why = "hardly any of its many uses changed, so something else must give it now"
    yield from [Dismissal(upheaval, None, why)] if why else uses


def _why_it_may_remain(upheaval: Upheaval, class_: Node, pull: PullRequest) -> str:
    lineage, name = classes.lineage_of(class_), upheaval.name
    if lineage.member(name) or lineage.member("__getattr__"):
        return "its class still has it"
    if not (lineage.is_complete or (upheaval.fate is Fate.RENAMED and _is_own_choice(upheaval))):
        return "its class may inherit it from a library"
    if any(sets_member(s, name) or not receiver_of(s) for s in _strings(name, class_.source)):
        return "its class may set it by name"
    return PATCHED_IN * is_patched_in(upheaval, pull)


def _of_member(upheaval: Upheaval, identity: Symbol, pull: PullRequest) -> Iterator[StaleUse]:
    name, is_renamed = upheaval.name, upheaval.fate is Fate.RENAMED
    sources = list(sources_with(name, upheaval, pull))
    occurrences = [node for source in sources for node in source.identifiers(name)]
    definitions = [node for node in occurrences if defines_member(node)]
    overrides = [
        n
        for n in definitions
        if (c := classes.class_defining(n)) and identity in classes.lineage_of(c).identities
    ]
    if is_renamed and upheaval.new and _is_surely_renamed(upheaval, pull):
        for node in overrides:
            heir = classes.class_defining(node)
            assert heir is not None
            others = Lineage((), classes.lineage_of(heir).classes[1:]).member(name)
            if not classes.own_members(heir, upheaval.new.text) and others in (None, *overrides):
                yield use_of(upheaval, node)
    elif overrides:
        return
    is_only_one = names.is_distinctive(name) and set(definitions) <= set(overrides)
    # A removed member may be asked for by name on purpose.
    strings = [node for source in sources for node in _strings(name, source)] if is_renamed else []
    for node in (*occurrences, *strings):
        receiver = receiver_of(node)
        is_defined = node in definitions and not is_renamed
        if receiver is None or node in overrides or is_defined:
            continue
        if (known := classes.lineage_of_value(receiver)) is not None:
            if identity in known.identities and known.member(name) in (None, *overrides):
                yield use_of(upheaval, node)
        elif is_only_one and not names.is_imported(receiver.leftmost):
            yield use_of(upheaval, node)


def _strings(name: str, source: Source) -> list[Node]:
    return [n for n in source.leaves_with(name) if n.role is Role.LITERAL and n.text[1:-1] == name]


def _must_come_from_elsewhere(
    upheaval: Upheaval, uses: Sequence[StaleUse], pull: PullRequest
) -> bool:
    """Nobody removes a much used member and hardly any of its uses: a mixin now makes it."""
    is_used_a_lot = upheaval.fate is Fate.REMOVED and len(uses) > _MOST_USES_OVERLOOKED
    updated = sum(bool(edit.new) and upheaval.name in edit.gist[0] for edit in pull.edits)
    return is_used_a_lot and updated * _MOST_USES_OVERLOOKED < len(uses)


def _is_surely_renamed(renaming: Upheaval, pull: PullRequest) -> bool:
    """A field has no body to be known by, so another may only have taken its place in a list."""
    assert renaming.old is not None and renaming.new is not None
    old, new = renaming.name, renaming.new.text
    has_body = names.definition_named_by(renaming.old) is not None
    return has_body or is_respelt(old, new) or pull.gists[(old,), (new,)] > 1


def _is_own_choice(renaming: Upheaval) -> bool:
    new_name = renaming.new.text if renaming.new else ""
    is_method = renaming.old is not None and names.definition_named_by(renaming.old) is not None
    return (
        not is_method or names.is_distinctive(renaming.name) or is_respelt(renaming.name, new_name)
    )
