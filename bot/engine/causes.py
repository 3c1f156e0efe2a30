"""What else happened around every example. Where it has not happened, the change has no cause."""

from __future__ import annotations

from functools import cached_property
from posixpath import splitext

from bot.engine.edits import Edit
from bot.engine.judge import Sign, Signs
from bot.engine.syntax import Node, Role, Source
from bot.engine.terms import Reference, leaves_in
from bot.engine.traits import Traits

_MOST_HEADINGS_COMPARED = 24


class Causes:
    def __init__(self, traits: Traits) -> None:
        self._traits = traits

    def missing_at(self, node: Node) -> Signs:
        dropped, gained = self._library_change
        libraries = _libraries_of(node.source) if dropped or gained else set()
        headings = (self._is_heading_edited(node, role) for role in self._edited_headings)
        return {
            Sign.OTHER_LIBRARY: bool(dropped & libraries or gained - libraries),
            Sign.OTHER_KIND_OF_FILE: not node.source.path.endswith(self._new_suffixes or ("",)),
            Sign.OTHER_HEADING: not all(headings),
        }

    @cached_property
    def _library_change(self) -> tuple[set[str], set[str]]:
        """The libraries that every edited file dropped and took up, besides the pattern's own."""
        diffs = [self._traits.pull.diffs[path] for path in self._traits.paths]
        sides = (*self._traits.pattern.before, *(self._traits.pattern.after or ()))
        own = {leaf.symbol[0] for leaf in leaves_in(sides) if isinstance(leaf, Reference)}
        modules = (self._traits.pattern.language.module_named_by(term.node) for term in sides)
        own.update(module[0] for module in modules if module)
        dropped = gained = None
        for diff in diffs:
            old, new = _libraries_of(diff.old) - own, _libraries_of(diff.new) - own
            dropped = old - new if dropped is None else dropped & (old - new)
            gained = new - old if gained is None else gained & (new - old)
            if not (dropped or gained):
                break
        return dropped or set(), gained or set()

    @cached_property
    def _new_suffixes(self) -> tuple[str, ...]:
        """If every edited file changed its suffix, as from `.js` to `.mjs`."""
        pairs = ((self._traits.pull.earlier[path].path, path) for path in self._traits.paths)
        suffixes = [(splitext(old)[1], splitext(new)[1]) for old, new in pairs]
        return tuple(new for _, new in suffixes) if all(a != b for a, b in suffixes) else ()

    @cached_property
    def _edited_headings(self) -> list[Role]:
        """Whether each example's class, or function, had its first line changed as well."""
        results = self._traits.results[:_MOST_HEADINGS_COMPARED]
        roles = (Role.CLASS, Role.FUNCTION)
        return [role for role in roles if all(self._is_heading_edited(n, role) for n in results)]

    def _is_heading_edited(self, node: Node, role: Role) -> bool:
        outer = node.enclosing(role)
        edits = self._traits.pull.edits_within(outer) if outer else []
        return any(
            _is_in_heading(e, outer) and e not in self._traits.pattern.edits for e in edits if outer
        )


def _is_in_heading(edit: Edit, definition: Node) -> bool:
    if edit.new == (definition,):
        return True
    parent = edit.new_parent
    return parent.role is not Role.BLOCK and parent.statement is definition.statement


def _libraries_of(source: Source) -> set[str]:
    if "libraries" not in source.facts:
        symbols = map(source.language.imported_as, source.language.import_names(source))
        source.facts["libraries"] = {s[0] for s in symbols if s and not s[0].startswith(".")}
    found: set[str] = source.facts["libraries"]
    return found
