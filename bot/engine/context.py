"""The setting of a match, as plain facts that can be compared between places."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from bot.engine import classes, names
from bot.engine.language import Symbol
from bot.engine.matching import Match, parameter_taking
from bot.engine.patterns import Pattern, Placement
from bot.engine.project import Project
from bot.engine.syntax import DEFINITIONS, Node, Role, title_of
from bot.engine.terms import Hole, Tree, walk_terms

Fact = tuple[str, str]
_WORDY = (Role.NAME, Role.LABEL, Role.LITERAL)
_MOST_WORDS = 60


@dataclass
class Context:
    pattern: Pattern
    match: Match
    base: Project

    @property
    def first(self) -> Node:
        return self.match.nodes[0]

    @cached_property
    def position(self) -> str:
        """What the code is there for. The same words in another position are another thing."""
        node, parent = self.first, self.first.parent
        assert parent is not None
        if self.pattern.placement is Placement.INTO:
            return parent.kind if node.role is Role.ARGUMENTS and parent.role is Role.CLASS else ""
        if node.is_statement:
            owner = parent.parent
            return "member" if owner and owner.role is Role.CLASS else "statement"
        if parent.role in (Role.PARAMETERS, Role.DECORATOR):
            return "parameter" if parent.role is Role.PARAMETERS else "decorator"
        if node.role is Role.LABEL or (node.field == "name" and parent.role in DEFINITIONS):
            return "definition"
        if node.role is Role.NAME and names.is_declaration(node):
            return "declaration"
        if node.role is Role.KEYED:
            return parent.role.name
        if node.source.language.is_import(node.statement) and not names.is_imported_under_alias(
            node
        ):
            return f"import {node.field}"
        return "dropped from " + parent.kind if self.pattern.after == () else "value"

    @cached_property
    def use(self) -> str:
        """What is done with the value: it is called, indexed, looked into, or passed on."""
        node, parent = self.first, self.first.parent
        if parent is None or node.index or node.is_statement:
            return ""
        if parent.role in (Role.CALL, Role.MEMBER):
            return parent.role.name
        return "indexed" if is_indexing(parent) else ""

    @cached_property
    def is_in_annotation(self) -> bool:
        around = (self.first, *self.first.ancestors())
        inside = takewhile(lambda node: not node.is_statement, around)
        return any(node.field in ("type", "return_type") for node in inside)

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
        if callee.last_name in ("super", *callee.source.language.constructors) and (
            class_ := callee.enclosing(Role.CLASS)
        ):
            return classes.lineage_of(class_).identities[:2][-1]
        if callee.last_name in ("cls", "__class__") and (class_ := callee.enclosing(Role.CLASS)):
            return classes.identity_of(class_)
        if symbol:
            return names.resolve(symbol, callee.source.language, self.base).identity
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
        target = names.resolve(self.owner, self.pattern.language, self.base)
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
        if lineage is None and self.position in ("definition", "member", "parameter", ""):
            class_ = self.first.enclosing(Role.CLASS)
            lineage = classes.lineage_of(class_) if class_ and not self.receiver else None
        return frozenset(lineage.identities if lineage else ())

    @cached_property
    def near(self) -> frozenset[Fact]:
        """The statement around the match, and what fills the holes."""
        facts: set[Fact] = set()
        node, statement = self.first, self.first.statement
        for height in range(3):
            if node is statement or node.parent is None:
                break
            facts.add((f"up{height}", f"{node.parent.kind} {node.field or ''}"))
            node = node.parent
        region = next((n for n in self.first.ancestors() if n.end - n.start > 300), statement)
        region = region if statement.contains(region) else statement
        facts.update(("word", word) for word in _words([region], skip=self.match.nodes))
        for name, nodes in self.match.holes.items():
            facts.update(fact for node in nodes[:4] for fact in _about(node, name))
        if self.receiver:
            facts.update(_about(self.receiver, "receiver"))
        if self.holder:
            facts.update([("owner", ".".join(self.owner)), ("slot", self.slot)])
        return frozenset(facts)

    @cached_property
    def far(self) -> frozenset[Fact]:
        """The neighbouring statements, and the statements and definitions around."""
        first, last = self.first.statement, self.match.nodes[-1].statement
        siblings = first.siblings
        facts = {("above", w) for w in _words(siblings[max(first.index - 1, 0) : first.index])}
        facts |= {("below", w) for w in _words(siblings[last.index + 1 : last.index + 2])}
        for outer in first.ancestors():
            if outer.role in DEFINITIONS:
                facts.add((outer.role.name, names.name_of(outer)))
            elif outer.is_statement:
                facts.add(("inside", outer.kind))
            if outer.role is Role.CLASS:
                facts.update(("base", b.last_name) for b in outer.source.language.bases_of(outer))
            elif outer.role is Role.FUNCTION and (parameters := outer.child_in(Role.PARAMETERS)):
                facts.update(("parameter", title_of(each)) for each in parameters.children)
        return frozenset(facts)


def is_indexing(node: Node) -> bool:
    return node.kind.startswith(("subscript", "generic_type"))


def _words(nodes: Iterable[Node], skip: Sequence[Node] = ()) -> list[str]:
    words: list[str] = []
    pending = list(nodes)
    while pending and len(words) < _MOST_WORDS:
        node = pending.pop()
        if node.role in _WORDY:
            words += [node.text] if node not in skip else []
        elif node.role is not Role.BLOCK and node not in skip:
            pending += reversed(node.children)
    return words


def _about(value: Node, tag: str) -> list[Fact]:
    """What a value is, what it is called, and where it comes from."""
    facts = [(f"{tag} kind", value.kind), *((f"{tag} word", w) for w in _words([value])[:12])]
    for declaration in names.declarations_of(value)[:2] if value.role is Role.NAME else ():
        given = names.value_given_to(declaration)
        if annotation := value.source.language.annotation_of(declaration):
            facts.append((f"{tag} from", annotation.last_name))
        elif given:
            is_call = given.role is Role.CALL
            facts.append((f"{tag} from", given.children[0].last_name if is_call else given.kind))
    return facts


def shared(sets: Iterable[frozenset[Fact]]) -> frozenset[Fact]:
    first, *others = sets
    return first.intersection(*others)


def overlap(one: frozenset[Fact], other: frozenset[Fact]) -> float:
    return len(one & other) / (len(one | other) or 1)
