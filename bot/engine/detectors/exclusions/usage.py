"""Whether a match is there for what the examples were there for. The same words often are not."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.patterns import variables
from bot.engine.patterns.context import Context, Position, Use, is_indexing
from bot.engine.patterns.pattern import Placement
from bot.engine.patterns.terms import Reference, Tree
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Role


def other_position(place: Context, examples: Sequence[Context]) -> str | None:
    known = place.pattern.known
    slots = {each.stored_position for each in examples}.union(known.positions if known else ())
    if place.stored_position not in slots:
        return "the same words have another role here"
    if place.position is Position.IMPORT and not _imports_the_same(place, examples):
        return "it imports other names than the examples did"
    if place.pattern.is_wrapping and not any(_stands_like(place, each) for each in examples):
        return "it is not the same kind of value in the same position"
    return None


def _imports_the_same(place: Context, examples: Sequence[Context]) -> bool:
    """The new module is known to have only what the examples took from it."""

    def members(at: Context) -> set[str]:
        language = at.first.source.language
        declared = filter(names.is_declaration, at.first.statement.walk())
        module = language.module_named_by(at.first) or ()
        symbols = filter(None, map(language.imported_as, declared))
        return {".".join(symbol[len(module) :]) for symbol in symbols}

    return members(place) <= set().union(*map(members, examples))


def _stands_like(place: Context, example: Context) -> bool:
    ours, theirs = place.first, example.first
    assert ours.parent and theirs.parent
    if ours.kind != theirs.kind and (Role.LITERAL in (ours.role, theirs.role) or not place.owner):
        return False
    if (ours.parent.kind, ours.field) != (theirs.parent.kind, theirs.field):
        return False
    if (ours.index > 0) != (theirs.index > 0):
        return False
    if ours.parent.kind.startswith("subscript"):
        return ours.siblings[0].last_name == theirs.siblings[0].last_name
    has_key = ours.parent.role is Role.KEYED
    return place.slot == example.slot and (has_key or place.has_owner_of(example))


def other_end_of_alias(place: Context) -> str | None:
    """A plain renaming is made once, in the import. Any other change is made at each use."""
    pattern, first = place.pattern, place.first
    if first.role is not Role.NAME or not isinstance(old := pattern.before[0], Reference):
        return None
    if names.is_imported_under_alias(first):
        is_other_end = not pattern.renames_within_module
    else:
        imports = (each.statement for each in names.declarations_of(first))
        found = (n for each in imports for n in first.source.identifiers(old.symbol[-1], each))
        is_other_end = (
            pattern.renames_within_module
            and first.text != old.symbol[-1]
            and any(
                names.is_imported_under_alias(n) and names.symbol_of(n) == old.symbol for n in found
            )
        )
    return "the name has an alias, and is changed at its other end" if is_other_end else None


def code_that_runs(place: Context, examples: Sequence[Context]) -> str | None:
    if examples and all(each.is_in_annotation for each in examples) and not place.is_in_annotation:
        return "the examples changed only annotations, and this code runs"
    language, gone = place.first.source.language, place.pattern.gone
    is_of_a_library = any(isinstance(t, Reference) and t.symbol[0][0] != "." for t in gone)
    edited = (edit.new_parent.source for edit in place.pattern.edits)
    are_unread = all(e.is_in_annotation for e in examples) and all(
        map(language.defers_annotations, edited)
    )
    if (
        examples
        and is_of_a_library
        and are_unread
        and not language.defers_annotations(place.first.source)
    ):
        return "the examples' annotations are never evaluated, and these are"
    return None


def other_use(place: Context, examples: Sequence[Context]) -> str | None:
    pattern = place.pattern
    sides = (*pattern.before, *(pattern.after or ()))
    is_swap = len(sides) == 2 and bool(pattern.after)
    is_renaming = is_swap and all(isinstance(term, Reference) for term in sides)
    is_first_annotation = place.is_in_annotation and not any(e.is_in_annotation for e in examples)
    is_type = place.first.kind.endswith("_type")  # such code runs nowhere
    uses = {each.use for each in examples}
    if is_swap and uses == {Use.CALLED} and place.use is not Use.CALLED:
        old, new = (term.node.last_name for term in sides)
        if names.is_class_name(old) and new[:1].islower() and new != old.lower():
            return "the examples put a function for a class's call, and here it is not called"
    if is_first_annotation and not (is_renaming or is_type):
        return "the examples changed code that runs, and this is an annotation"
    is_extended = is_swap and sides[1].node.code.startswith(sides[0].node.code + b".")
    if (is_renaming and not is_extended) or place.position is not Position.VALUE:
        return None
    is_callee = (
        uses == {Use.CALLED}
        and place.first.role is Role.NAME
        and not (is_swap and all(term.node.role is Role.NAME for term in sides))
    )
    is_indexed_twice = place.use is Use.INDEXED and is_indexing(sides[-1].node)
    is_other_member = is_extended and place.use is Use.LOOKED_INTO
    is_other = place.use not in uses and (is_callee or is_indexed_twice or is_other_member)
    return "the value is used in another way here" if is_other else None


def other_meaning(place: Context) -> str | None:
    """Why the new form would not do here what it does in the examples."""
    pattern = place.pattern
    if variables.reads_own_variable(pattern, place.match):
        return "it reads a variable that the change takes away"
    if _makes_new_variable(place):
        return "the new variable is made from it"
    after = pattern.after or () if pattern.placement is Placement.INSTEAD else ()
    pairs = zip(place.match.nodes, after, strict=False)
    return next(filter(None, (pattern.language.objection_to(a, b.node) for a, b in pairs)), None)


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
