"""The setting of a match: what it is there for, what takes it, and what it belongs to."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from itertools import takewhile

from bot.engine.patterns.matching import Match, parameter_taking
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Tree, walk_terms
from bot.engine.symbols import classes, names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, title_of
from bot.engine.syntax.project import Project

_MOST_EXAMPLES_COMPARED = 24


class Position(StrEnum):
    """What code is there for. Records store these values."""

    LIST = ""
    STATEMENT = "statement"
    MEMBER = "member"
    PARAMETER = "parameter"
    DECORATOR = "decorator"
    DEFINITION = "definition"
    DECLARATION = "declaration"
    KEYED = "keyed"
    IMPORT = "import"
    DROPPED = "dropped from"
    VALUE = "value"


_IN_A_CLASS = (Position.DEFINITION, Position.MEMBER, Position.PARAMETER, Position.LIST)


class Use(Enum):
    CALLED = auto()
    LOOKED_INTO = auto()
    INDEXED = auto()
    PASSED_ON = auto()


def examples_of(pattern: Pattern) -> list[Context]:
    step = math.ceil(len(pattern.examples) / _MOST_EXAMPLES_COMPARED) or 1
    return [Context(pattern, match) for match in pattern.examples[::step]]


@dataclass(frozen=True)
class Context:
    pattern: Pattern
    match: Match

    @property
    def _base(self) -> Project:
        return self.pattern.before[0].node.source.project

    @property
    def first(self) -> Node:
        return self.match.nodes[0]

    @cached_property
    def position(self) -> Position:
        """The same words in another position are another thing."""
        node, parent = self.first, self.first.parent
        assert parent is not None
        if self.pattern.placement is Placement.INTO:
            return Position.LIST
        if node.is_statement:
            owner = parent.parent
            return Position.MEMBER if owner and owner.role is Role.CLASS else Position.STATEMENT
        if parent.role in (Role.PARAMETERS, Role.DECORATOR):
            return Position.PARAMETER if parent.role is Role.PARAMETERS else Position.DECORATOR
        if node.role is Role.LABEL or (node.field == "name" and parent.role in DEFINITIONS):
            return Position.DEFINITION
        if node.role is Role.NAME and names.is_declaration(node):
            return Position.DECLARATION
        if node.role is Role.KEYED:
            return Position.KEYED
        is_import = node.source.language.is_import(node.statement)
        if is_import and not names.is_imported_under_alias(node):
            return Position.IMPORT
        return Position.DROPPED if self.pattern.after == () else Position.VALUE

    @cached_property
    def stored_position(self) -> str:
        """With what tells one position of a kind from another, as a record has it."""
        node, parent = self.first, self.first.parent
        assert parent is not None
        match self.position:
            case Position.LIST if node.role is Role.ARGUMENTS and parent.role is Role.CLASS:
                return parent.kind
            case Position.KEYED:
                return parent.role.name
            case Position.IMPORT:
                return f"{self.position} {node.field}"
            case Position.DROPPED:
                return f"{self.position} {parent.kind}"
        return self.position.value

    def is_placed_like(self, other: Context) -> bool:
        is_about_list = self.changes_arguments or self.pattern.is_wrapping
        is_taken_alike = not is_about_list or self.has_owner_of(other)
        return self.stored_position == other.stored_position and is_taken_alike

    @cached_property
    def use(self) -> Use:
        node, parent = self.first, self.first.parent
        if parent is None or node.index or node.is_statement:
            return Use.PASSED_ON
        if parent.role in (Role.CALL, Role.MEMBER):
            return Use.CALLED if parent.role is Role.CALL else Use.LOOKED_INTO
        return Use.INDEXED if is_indexing(parent) else Use.PASSED_ON

    @property
    def arguments(self) -> list[Node] | None:
        """What the match is called with, if it is called."""
        return self.first.siblings[-1].children if self.use is Use.CALLED else None

    @cached_property
    def changes_arguments(self) -> bool:
        """Whether the pattern adds, drops, renames or reorders a call's arguments."""
        pattern, holder = self.pattern, self.holder
        if holder is None or holder.role is not Role.ARGUMENTS:
            return False
        if holder is self.first or pattern.before[0].node.role is Role.KEYED:
            return True
        is_resized = pattern.after is not None and len(pattern.after) != len(pattern.before)
        return is_resized and self.first.parent is holder

    @cached_property
    def is_in_annotation(self) -> bool:
        return is_in_annotation(self.first)

    @cached_property
    def _item(self) -> Node | None:
        """The argument, parameter or entry that is the match, or whose value is."""
        node = self.first
        if node.parent and node.parent.role is Role.KEYED:
            node = node.parent
        holder = node.parent
        is_item = holder and (
            holder.role in (Role.ARGUMENTS, Role.PARAMETERS) or node.role is Role.KEYED
        )
        return node if is_item else None

    @cached_property
    def holder(self) -> Node | None:
        """The list whose items the pattern changes."""
        if (
            self.first.role in (Role.ARGUMENTS, Role.PARAMETERS)
            or self.pattern.placement is Placement.INTO
        ):
            return self.first
        return self._item.parent if self._item else None

    @cached_property
    def owner(self) -> Symbol:
        """What takes that list: the thing that is called, or the function that is defined."""
        holder = self.holder
        while holder and holder.role is Role.LIST and holder.parent:
            outer = holder.parent
            if outer.role in (Role.KEYED, Role.ASSIGNMENT) or is_indexing(outer):
                return (outer.children[0].last_name,)
            holder = outer if outer.role in (Role.ARGUMENTS, Role.LIST) else None
        owner = holder.parent if holder else None
        if owner is None:
            return ()
        if owner.role is Role.FUNCTION:
            name = names.name_of(owner)
            is_constructor = name in owner.source.language.constructors
            return (
                (names.name_of(owner.enclosing(Role.CLASS)) if is_constructor else name,)
                if name
                else ()
            )
        callee = owner.children[0]
        symbol = (
            names.symbol_of(callee)
            if names.is_imported(callee.leftmost) or callee.role is Role.NAME
            else None
        )
        is_super = callee.role is Role.SELF and callee.text == "super"
        is_inherited = is_super or callee.last_name in callee.source.language.constructors
        if is_inherited and (class_ := callee.enclosing(Role.CLASS)):
            return classes.lineage_of(class_).identities[:2][-1]
        if callee.last_name in ("cls", "__class__") and (class_ := callee.enclosing(Role.CLASS)):
            return classes.identity_of(class_)
        if symbol:
            return names.resolve(symbol, callee.source.language, self._base).identity
        return (callee.last_name,) if callee.last_name else ()

    def has_owner_of(self, other: Context) -> bool:
        ours, theirs = self.owner, other.owner
        if not (ours and theirs) or ours == theirs:
            return ours == theirs
        is_unresolved = (
            len(ours) == 1 or len(theirs) == 1 or not (self._is_defined and other._is_defined)
        )
        return ours[-1] == theirs[-1] and is_unresolved and names.is_distinctive(ours[-1])

    @cached_property
    def _is_defined(self) -> bool:
        target = names.resolve(self.owner, self.pattern.language, self._base)
        return not target.members

    @cached_property
    def slot(self) -> str:
        """Which argument it is, or for a whole list, how many are given by position."""
        if self._item:
            named = title_of(self._item) or parameter_taking(self._item)
            return named or str(self._item.index)
        if self.holder:
            return str(sum(item.role is not Role.KEYED for item in self.holder.children))
        return ""

    @cached_property
    def taker(self) -> str:
        """The name of what is called with the match somewhere among its arguments."""
        listed = self.first.enclosing(Role.ARGUMENTS)
        call = listed.parent if listed and listed.statement is self.first.statement else None
        return call.children[0].last_name if call else ""

    @cached_property
    def counterpart(self) -> str:
        """The name of what a value is compared with, looked up in, or handed to a method of."""
        node, parent = self.first, self.first.parent
        if parent and parent.role is Role.ARGUMENTS and parent.parent:
            callee = parent.parent.children[0]
            return (callee.children[0] if callee.role is Role.MEMBER else callee).last_name
        others = (n for n in node.siblings if n is not node and n.role in (Role.NAME, Role.MEMBER))
        return next((other.last_name for other in others), "")

    @cached_property
    def label(self) -> str:
        """The nearest key, parameter or assigned name that the match is part of."""
        for node in takewhile(lambda n: n.role is not Role.BLOCK, self.first.ancestors()):
            if node.role is Role.ASSIGNMENT or node.kind.endswith("property_signature"):
                return node.children[0].last_name
            if title := title_of(node):
                return title
        return ""

    @cached_property
    def receiver(self) -> Node | None:
        """What the changed member, or the method that takes the changed list, belongs to."""
        for term in walk_terms(self.pattern.before):
            if isinstance(term, Tree) and term.node.role is Role.MEMBER:
                inner = term.children[0]
                if isinstance(inner, Hole):
                    return self.match.holes[inner.name][0]
                if inner.node.role is Role.SELF:
                    return next((n for n in self.first.walk() if n.role is Role.SELF), None)
        call = self.holder.parent if self.holder and self.holder.role is Role.ARGUMENTS else None
        changes_call = self._item is None or self._item is self.first
        if call and changes_call and call.children[0].role is Role.MEMBER:
            return call.children[0].children[0]
        return None

    @cached_property
    def receiver_classes(self) -> frozenset[Symbol]:
        """Empty where the code does not show the receiver's class."""
        lineage = classes.lineage_of_value(self.receiver) if self.receiver else None
        if lineage is None and self.position in _IN_A_CLASS:
            class_ = self.first.enclosing(Role.CLASS)
            lineage = classes.lineage_of(class_) if class_ and not self.receiver else None
        return frozenset(lineage.identities if lineage else ())


def is_in_annotation(node: Node) -> bool:
    inside = takewhile(lambda each: not each.is_statement, (node, *node.ancestors()))
    return any(each.field in ("type", "return_type") for each in inside)


def is_indexing(node: Node) -> bool:
    return node.kind.startswith(("subscript", "generic_type"))
