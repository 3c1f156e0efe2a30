"""The facts that rule a match out, whatever else speaks for it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from bot.engine import names, roles, variables
from bot.engine.context import Context
from bot.engine.deprecation import is_deprecated
from bot.engine.done import is_done
from bot.engine.edits import Edit
from bot.engine.paths import is_assertion, is_marked_ignored, is_test
from bot.engine.patterns import Placement
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import DEFINITIONS, Node, Role, title_of
from bot.engine.terms import Reference, Tree, leaves_in

MARKED = "a comment says to ignore it"
WRITTEN_HERE = "this pull request wrote it"
_ADDITIONS_OF_A_ROUTINE = 5
_TEST_MARKS = frozenset({"skip", "only", "todo", "failing", "fails", "xfail", "it", "xit"})
_CHOICES = ("if_statement", "try_statement", "conditional_expression", "ternary_expression")
_FEATURE_TEST = re.compile(rb"(?i)version|hasattr|typeof|(Import|Attribute|ModuleNotFound)Error")


def veto(
    place: Context, examples: Sequence[Context], pull: PullRequest, *, is_broken: bool = False
) -> str | None:
    """`is_broken` says that the place surely uses a definition that has changed."""
    pattern, match = place.pattern, place.match
    if not pattern.holds_anywhere and (
        role := roles.other_role(place, examples, is_broken=is_broken)
    ):
        return role
    if _is_other_end_of_alias(place):
        return "the name has an alias, and is changed at the alias's other end"
    is_about_types = examples and all(each.is_in_annotation for each in examples)
    if is_about_types and not (place.is_in_annotation or is_broken):
        return "the examples changed only annotations, and this code runs"
    if roles.belongs_to_a_library(place, examples):
        return "it is a member of a library's module"
    if is_marked_ignored(place.first):
        return MARKED
    if is_done(place, pull):
        return "the new form is already there"
    if _is_inside_replacement(place):
        return "it is the body of the replacement itself"
    around = (node for node in place.first.ancestors() if node.role in DEFINITIONS)
    if not place.is_in_annotation and any(map(is_deprecated, around)):
        return "it is in a deprecated function or class"
    if not is_broken and _is_fallback(place):
        return "it is a fallback for where the new form is missing"
    if not is_broken and pattern.edits and _toggles_a_test(pattern.edits[0]):
        return "whether a test runs is particular to that test"
    if pattern.edits and _adds_or_drops_assertion(pattern.edits):
        return "what a test asserts is particular to that test"
    if not is_broken and _tests_deprecated_form(place, pull):
        return "it tests the old form, which this pull request deprecates and keeps"
    if objection := _objection(place):
        return objection
    if not is_broken and _respells_for_another_file(place):
        return "the examples only respelt a name, which is each file's own affair"
    if not is_broken and _adds_idle_parameter(place, examples):
        return "the examples went on to read the new parameter, and nothing here does"
    if _marks_read_variable_unused(place):
        return "the examples marked variables that nothing reads, and this one is read"
    if _makes_new_variable(place):
        return "the new variable is made from it"
    if variables.reads_own_variable(pattern, match):
        return "it reads a variable that the change takes away"
    return WRITTEN_HERE if pull.wrote(match.nodes) else None


def _is_fallback(place: Context) -> bool:
    """In one branch of a test or a `try` for what is available, whose other branch is new."""
    pattern = place.pattern
    old, new = (
        {leaf.node.last_name for leaf in leaves_in(side) if isinstance(leaf, Reference)}
        for side in (pattern.before, pattern.after or ())
    )
    if place.position.startswith("import") and pattern.after:
        old, new = {place.first.code.decode()}, {pattern.after[0].node.code.decode()}
    if not old - new:
        return False
    for outer in place.first.ancestors():
        if outer.role in DEFINITIONS:
            break
        if outer.kind in _CHOICES:
            condition = outer.child("condition") or outer
            is_guard = _FEATURE_TEST.search(condition.code) is not None
            if is_guard and any(next(outer.source.offsets_of(n, outer), 0) for n in new - old):
                return True
    return False


def _is_other_end_of_alias(place: Context) -> bool:
    """A plain renaming is made once, in the import. Any other change is made at each use."""
    pattern, first = place.pattern, place.first
    if first.role is not Role.NAME or not isinstance(old := pattern.before[0], Reference):
        return False
    if names.is_imported_under_alias(first):
        return not pattern.renames_within_module
    imports = (each.statement for each in names.declarations_of(first))
    originals = (n for each in imports for n in first.source.identifiers(old.symbol[-1], each))
    return (
        pattern.renames_within_module
        and any(
            names.is_imported_under_alias(each) and names.symbol_of(each) == old.symbol
            for each in originals
        )
        and first.text != old.symbol[-1]
    )


def _tests_deprecated_form(place: Context, pull: PullRequest) -> bool:
    edits = place.pattern.edits
    if not (edits and pull.words_deprecated and is_test(place.first.source.path)):
        return False
    is_swept = all(is_test(edit.site.source.path) for edit in edits)
    return not is_swept and not pull.words_deprecated.isdisjoint(edits[0].gist[0])


def _objection(place: Context) -> str | None:
    pattern = place.pattern
    after = pattern.after or () if pattern.placement is Placement.INSTEAD else ()
    pairs = zip(place.match.nodes, after, strict=False)
    found = (pattern.language.objection_to(old, new.node) for old, new in pairs)
    return next(filter(None, found), None)


def _respells_for_another_file(place: Context) -> bool:
    pattern = place.pattern
    if not pattern.edits or pattern.holds_anywhere or not pattern.is_respelling:
        return False
    old, new = pattern.before[0], (pattern.after or ())[0]
    is_own = isinstance(old, Reference) and old.symbol[0].startswith(".")
    # A longer way to the repository's own name may be the only one that is going to last.
    is_qualified = is_own and len(new.node.dotted() or ()) > len(old.node.dotted() or ())
    return not (is_qualified or pattern.examples_in.get(place.first.source))


def _adds_idle_parameter(place: Context, examples: Sequence[Context]) -> bool:
    """An override needs it all the same, to keep step with the methods of its name."""
    pattern, function = place.pattern, place.first.parent
    if pattern.placement is not Placement.INTO or place.first.role is not Role.PARAMETERS:
        return False

    def reads(parameter: Node, function: Node | None) -> list[Node]:
        body = function.child("body") if function else None
        return body.source.identifiers(title_of(parameter), body) if body else []

    if any(map(names.is_unbound, reads(pattern.edits[0].new[0], function))):
        return False
    is_namesake = any(map(place.has_owner_of, examples))
    is_test_case = names.name_of(function).startswith("test")
    is_in_test = is_test(place.first.source.path)
    were_read = [reads(edit.new[0], edit.new_parent.parent) for edit in pattern.edits]
    return (is_test_case or (not is_namesake and is_in_test)) and any(were_read)


def _adds_or_drops_assertion(edits: Sequence[Edit]) -> bool:
    edit = edits[0]
    is_routine = not edit.old and len(edits) >= _ADDITIONS_OF_A_ROUTINE
    code = () if is_routine or (edit.old and edit.new) else edit.old or edit.new
    is_in_test = is_test(edit.site.source.path)
    return is_in_test and bool(code) and all(n.is_statement and is_assertion(n) for n in code)


def _toggles_a_test(edit: Edit) -> bool:
    gone, come = edit.gist
    return (
        bool(gone or come)
        and _TEST_MARKS.issuperset((*gone, *come))
        and is_test(edit.site.source.path)
    )


def _marks_read_variable_unused(place: Context) -> bool:
    first, pattern = place.first, place.pattern
    new = [term.node.text for term in pattern.after or ()]
    if first.role is not Role.NAME or new not in (["_"], [f"_{first.text}"]):
        return False
    found = names.declarations_of(first) if first.enclosing_function else []
    were_unread = all(names.is_declaration(each.nodes[0]) for each in pattern.examples)
    return bool(found) and were_unread and len(names.occurrences_of(found[0])) > 1


def _makes_new_variable(place: Context) -> bool:
    """In `text = str(value)`, when the examples went from `value` to `text`."""
    after, first = place.pattern.after or (), place.first
    assignment = first.enclosing(Role.ASSIGNMENT)
    if len(after) != 1 or not isinstance(after[0], Tree) or assignment is None:
        return False
    target = assignment.children[0]
    is_value = assignment.statement is first.statement and not target.contains(first)
    theirs = (edit.result.enclosing(Role.ASSIGNMENT) for edit in place.pattern.edits)
    is_shown = all(each and each.children[0].key == target.key for each in theirs)
    return is_value and target.key == after[0].node.key and not is_shown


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


def _is_inside_replacement(place: Context) -> bool:
    """Whether the new code would be calling the very definition that it stands in."""
    pattern, first = place.pattern, place.first
    if _is_at_home_of_replacement(place):
        return True
    around = {names.name_of(node) for node in first.ancestors() if node.role in DEFINITIONS}
    kept = {leaf.node.last_name for leaf in leaves_in(pattern.before)}
    for leaf in leaves_in(pattern.after or ()):
        if leaf.node.last_name not in around:
            continue
        if isinstance(leaf, Reference):
            found = names.resolve(leaf.symbol, pattern.language, first.source.project).declaration
            definition = names.definition_named_by(found) if found else None
            if definition and definition.role is Role.FUNCTION and definition.contains(first):
                return True
        elif leaf.node.text not in kept and _is_called_or_member(leaf.node):
            return True
    return False


def _is_called_or_member(name: Node) -> bool:
    return name.parent is not None and name.parent.role in (Role.MEMBER, Role.CALL)
