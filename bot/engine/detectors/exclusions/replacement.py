"""Whether a place is part of what the new code calls, which would then be calling itself."""

from __future__ import annotations

from bot.engine.patterns.context import Context
from bot.engine.patterns.pattern import Pattern
from bot.engine.patterns.terms import Reference, leaves_in
from bot.engine.symbols import classes, names
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, walk_all
from bot.engine.syntax.project import Project

_DEEPEST_CALL = 3


def is_inside_replacement(place: Context) -> bool:
    pattern, first = place.pattern, place.first
    around = [node for node in first.ancestors() if node.role in DEFINITIONS]
    if around and not _run_by_new_code(first.source.project, pattern).isdisjoint(around):
        return True
    # A member's definition cannot always be found, so its name is enough.
    spelt = (leaf.node for leaf in pattern.come if not isinstance(leaf, Reference))
    used = {n.text for n in spelt if n.parent and n.parent.role in (Role.MEMBER, Role.CALL)}
    return not used.isdisjoint(map(names.name_of, around)) or _is_at_home_of_replacement(place)


@remembered
def _run_by_new_code(head: Project, pattern: Pattern) -> set[Node]:
    """The functions that the new form names, or an edit that came with it, and those they call."""
    symbols = [
        leaf.symbol for leaf in leaves_in(pattern.after or ()) if isinstance(leaf, Reference)
    ]
    beside = (n for edits in pattern.companions[:1] for e in edits for n in e.nodes(e.new))
    symbols += filter(None, (names.symbol_of(n) for n in beside if n.is_first_in(Role.CALL)))
    declared = (names.resolve(each, pattern.language, head).declaration for each in symbols)
    named = filter(None, map(names.definition_named_by, filter(None, declared)))
    found = level = {each for each in named if each.role is Role.FUNCTION}
    is_new = any(isinstance(leaf, Reference) for leaf in pattern.come) or any(pattern.companions)
    for _ in range(_DEEPEST_CALL if is_new else 0):
        calls = (node for node in walk_all(level) if node.role is Role.CALL)
        level = set(filter(None, map(classes.function_called, calls))) - found
        found = found | level
    return found


def _is_at_home_of_replacement(place: Context) -> bool:
    """A module that wraps a library's name for all the others needs the library's own."""
    pattern, source = place.pattern, place.first.source
    old, new = pattern.before[0], (pattern.after or pattern.before)[0]
    if not (isinstance(old, Reference) and isinstance(new, Reference)) or not pattern.edits:
        return False
    if old.symbol[0].startswith(".") or old.symbol[-1] != new.symbol[-1]:
        return False
    located = pattern.language.locate(new.symbol, source.project)
    return located is not None and located[0] == source.path
