"""Whether a fix changes how a definition must be used, while users of the old way remain."""

from __future__ import annotations

from bot.engine.change.pull_request import PullRequest
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.symbols import classes, names
from bot.engine.symbols.classes import Lineage
from bot.engine.syntax.nodes import DEFINITIONS, IDENTIFIERS, Node, Role, title_of

_MOST_FILES_READ = 30  # a name in more files than that surely has a caller


def would_break_callers(pattern: Pattern, match: Match, pull: PullRequest) -> bool:
    definition = _definition_changed_by(pattern, match.nodes[0])
    name = names.name_of(definition)
    if definition is None or not name:
        return False
    if name in pattern.language.constructors:
        name = names.name_of(definition.enclosing(Role.CLASS))
    paths = pull.head.paths_holding([name], pattern.language)
    if len(paths) > _MOST_FILES_READ:
        return True
    uses = (node for source in pull.head.sources(paths) for node in source.identifiers(name))
    return any(_is_old_use(node, pull) for node in uses)


def readers_of_renamed_member(pattern: Pattern, match: Match) -> list[Node]:
    """If the fix gives a class's member another name, the code that reads the old one."""
    first = match.nodes[0]
    name = first.children[-1] if first.role is Role.MEMBER else first
    class_ = classes.class_defining(name) if name.role in IDENTIFIERS else None
    if class_ is None or not pattern.after or pattern.after[0].node.last_name == name.text:
        return []
    family = classes.lineage_of(class_)
    found = (
        n for source in {c.source for c in family.classes} for n in source.identifiers(name.text)
    )
    return [node for node in found if _reads_from(family, node)]


def _reads_from(family: Lineage, name: Node) -> bool:
    member = name.parent
    if member is None or member.role is not Role.MEMBER or classes.class_defining(name):
        return False
    owner = classes.lineage_of_value(member.children[0]) if name.index else None
    return owner is not None and not set(owner.classes).isdisjoint(family.classes)


def _definition_changed_by(pattern: Pattern, first: Node) -> Node | None:
    if first.field == "name" and first.parent and first.parent.role in DEFINITIONS:
        return first.parent
    listed = first if first.role is Role.PARAMETERS else first.parent
    if first.index == 0 and listed and listed.parent and listed.parent.role is Role.PARAMETERS:
        return listed.parent.parent  # the name of a parameter that has a default or a type
    if listed is None or listed.role is not Role.PARAMETERS:
        return None
    edit = pattern.edits[0] if pattern.edits else None
    if edit is None or list(map(title_of, edit.old)) == list(map(title_of, edit.new)) != [""]:
        return None  # only a type or a default changes
    is_optional = pattern.placement is Placement.INTO and len(edit.new[0].children) > 2
    return None if is_optional else listed.parent


def _is_old_use(name: Node, pull: PullRequest) -> bool:
    is_import = name.source.language.is_import(name.statement)
    if is_import or names.definition_named_by(name) or pull.wrote([name]):
        return False
    return not pull.edits_within(name.statement)
