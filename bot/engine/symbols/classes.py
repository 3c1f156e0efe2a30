"""Classes: their ancestors and members, and the class of a receiver where the code shows it."""

from __future__ import annotations

from dataclasses import dataclass

from bot.engine.symbols import names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role

_DEEPEST_HIERARCHY = 12
_MOST_ASSIGNMENTS_FOLLOWED = 3


@dataclass(frozen=True)
class Lineage:
    """A class and its ancestors, nearest first."""

    identities: tuple[Symbol, ...]
    classes: tuple[Node, ...]  # those that are defined in the repository

    @property
    def is_complete(self) -> bool:
        return len(self.identities) == len(self.classes)

    def member(self, name: str) -> Node | None:
        return next((found for each in self.classes for found in own_members(each, name)), None)


def identity_of(class_: Node) -> Symbol:
    source = class_.source
    return (*source.language.module_of(source.path), names.name_of(class_))


@remembered
def lineage_of(class_: Node, depth: int = 0) -> Lineage:
    identities, classes = [identity_of(class_)], [class_]
    bases = class_.source.language.bases_of(class_) if depth < _DEEPEST_HIERARCHY else []
    for base in bases:
        parent = _lineage_named_by(base, depth + 1) or Lineage((base.dotted() or ("?",),), ())
        identities += parent.identities
        classes += parent.classes
    return Lineage(tuple(dict.fromkeys(identities)), tuple(dict.fromkeys(classes)))


def _lineage_named_by(reference: Node, depth: int = 0) -> Lineage | None:
    target = names.target_of(reference)
    if target is None:
        local = names.declarations_of(reference) if reference.role is Role.NAME else []
        declaration = local[0] if local else None
    elif target.declaration is None:
        return Lineage((target.identity,), ())
    else:
        declaration = None if target.members else target.declaration
    definition = names.definition_named_by(declaration) if declaration else None
    return lineage_of(definition, depth) if definition and definition.role is Role.CLASS else None


@remembered
def own_members(class_: Node, name: str) -> list[Node]:
    """Where the class defines `name`: in its body, or by assigning to its instance."""
    found = class_.source.identifiers(name, class_)
    return [each for each in found if class_defining(each) is class_]


def class_defining(name: Node) -> Node | None:
    """The class of which this occurrence defines a member, if it does."""
    parent = name.parent
    if parent is None:
        return None
    if parent.role is Role.MEMBER:
        stored = name.index > 0 and parent.children[0].role is Role.SELF and is_stored(parent)
        return name.enclosing(Role.CLASS) if stored else None
    if name.role is Role.NAME:
        scope = name.source.language.scope_declared_in(name)
        return scope if scope and scope.role is Role.CLASS else None
    item = name if parent.role is Role.LIST else parent
    owner = item.parent.parent if item.parent else None
    return (
        owner
        if (name.field == "name" or item is name) and owner and owner.role is Role.CLASS
        else None
    )


def is_stored(target: Node) -> bool:
    while target.parent and target.parent.role is Role.LIST:
        target = target.parent
    return target.is_first_in(Role.ASSIGNMENT)


@remembered
def lineage_of_value(value: Node, depth: int = 0) -> Lineage | None:
    """The class of an instance, or the class that is named; None where the code does not say."""
    if depth > _MOST_ASSIGNMENTS_FOLLOWED:
        return None
    if value.role is Role.SELF or (value.role is Role.CALL and value.children[0].text == "super"):
        class_ = value.enclosing(Role.CLASS)
        return lineage_of(class_) if class_ else _lineage_of_declared_self(value)
    if value.role is Role.CALL:
        callee = value.children[0]
        return _lineage_named_by(callee) if callee.last_name.lstrip("_")[:1].isupper() else None
    if (named := _lineage_named_by(value)) is not None:
        return named
    found = {_declared_lineage(each, depth) for each in _declarations(value, depth)} - {None}
    return found.pop() if len(found) == 1 else None


def _lineage_of_declared_self(value: Node) -> Lineage | None:
    """Outside a class, as in a decorator for methods, only an annotation says what it is."""
    function = value.enclosing_function
    listed = function.child_in(Role.PARAMETERS) if function else None
    first = next(iter(listed.children[0].children), None) if listed and listed.children else None
    annotation = (
        value.source.language.annotation_of(first) if first and first.text == value.text else None
    )
    return _lineage_named_by(annotation) if annotation else None


def _declarations(value: Node, depth: int) -> list[Node]:
    if value.role is Role.NAME:
        target = names.target_of(value)
        return (
            [target.declaration] if target and target.declaration else names.declarations_of(value)
        )
    if value.role is Role.MEMBER and (owner := lineage_of_value(value.children[0], depth + 1)):
        members = [found for each in owner.classes for found in own_members(each, value.last_name)]
        return [m.parent if m.parent and m.parent.role is Role.MEMBER else m for m in members]
    return []


def _declared_lineage(declaration: Node, depth: int) -> Lineage | None:
    if annotation := declaration.source.language.annotation_of(declaration):
        return _lineage_named_by(annotation)
    value = names.value_given_to(declaration)
    return lineage_of_value(value, depth + 1) if value else None


def lineage_of_receiver(member: Node) -> Lineage | None:
    """Where the member is looked up. With `super`, that starts above the class."""
    receiver = member.children[0]
    owner = lineage_of_value(receiver)
    is_super = receiver.text == "super" or (
        receiver.children and receiver.children[0].text == "super"
    )
    return Lineage(owner.identities[1:], owner.classes[1:]) if owner and is_super else owner


def function_called(call: Node) -> Node | None:
    """The definition that a call runs, if it is in the repository and the code shows which."""
    callee = call.children[0]
    target = names.target_of(callee)
    declaration = None
    if target and target.declaration and not target.members:
        declaration = target.declaration
    elif callee.role is Role.NAME and not target:
        declaration = next(iter(names.declarations_of(callee)), None)
    elif callee.role is Role.MEMBER and (owner := lineage_of_receiver(callee)):
        declaration = owner.member(callee.last_name)
    definition = names.definition_named_by(declaration) if declaration else None
    if definition and definition.role is Role.CLASS:
        lineage = lineage_of(definition)
        made_by = (lineage.member(name) for name in call.source.language.constructors)
        constructor = next(filter(None, made_by), None)
        return names.definition_named_by(constructor) if constructor else None
    return definition
