"""Whether a fix changes how a definition must be called, while callers of the old way remain."""

from __future__ import annotations

from bot.engine import names
from bot.engine.matching import Match
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import DEFINITIONS, Node, Role, title_of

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
