"""Whether code has a template's form, going by what its names are bound to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bot.engine.patterns.terms import Hole, Reference, Term, Tree
from bot.engine.symbols import classes, names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, Source, walk_all
from bot.engine.syntax.project import Project

Filled = dict[str, tuple[Node, ...]]
_MOST_STATEMENTS_BETWEEN = 3
_NOT_VALUES = (Role.SPREAD, Role.KEYED, Role.TOKEN, Role.LABEL)


@dataclass(frozen=True)
class Match:
    nodes: tuple[Node, ...]
    holes: Filled
    through_variable: bool = False  # part of the old form is in an earlier assignment
    is_optional: bool = False  # it reaches a member with `?.`, and the old form does not
    renames: Mapping[str, str] = field(default_factory=dict)  # the example's locals -> these

    @property
    def is_scattered(self) -> bool:
        return self.nodes[-1].index - self.nodes[0].index >= len(self.nodes)


@dataclass
class Matcher:
    project: Project  # where symbols are compared: the base, which still has what was removed
    earlier: Mapping[str, Source] = field(default_factory=dict)  # changed files, as they were
    by_spelling: bool = False
    renames: Mapping[str, str] = field(default_factory=dict)
    _through_variable: bool = False
    _is_optional: bool = False

    def match(self, terms: Sequence[Term], first: Node) -> Match | None:
        """Matches the terms against `first` and the siblings that follow it."""
        self._through_variable = self._is_optional = False
        holes: Filled = {}
        if not self._fits(terms[0], first, holes, is_top=True):
            return None
        nodes = [first]
        for term in terms[1:]:
            following = self._next_fitting(term, nodes, holes)
            if following is None:
                return None
            nodes.append(following)
        return Match(tuple(nodes), holes, self._through_variable, self._is_optional, self.renames)

    def _next_fitting(self, term: Term, nodes: list[Node], holes: Filled) -> Node | None:
        start = nodes[-1].index + 1
        reach = _MOST_STATEMENTS_BETWEEN if nodes[0].is_statement and isinstance(term, Tree) else 0
        for node in nodes[0].siblings[start : start + 1 + reach]:
            attempt = dict(holes)
            if self._fits(term, node, attempt, is_top=True):
                holes.update(attempt)
                return node
            if not _is_unrelated(node, nodes):
                break
        return None

    def _fits(self, term: Term, node: Node, holes: Filled, *, is_top: bool = False) -> bool:
        if isinstance(term, Hole):
            return _hole_takes(term, node) and _fill(term, (node,), holes)
        if isinstance(term, Reference):
            return self._refers(term, node)
        model = term.node
        if model.kind != node.kind:
            if model.role is Role.KEYED and parameter_taking(node) == model.children[0].text:
                return self._fits(term.children[-1], node, holes)
            return not is_top and self._fits_through_variable(term, node, holes)
        if model.role is Role.NAME:
            if self.renames.get(model.text, model.text) != node.text:
                return False
            return not term.is_global or not names.declarations_of(node)
        if model.text != node.text:
            return False
        if model.role is Role.MEMBER and len(node.children) > len(term.children):
            self._is_optional = is_top and self._fit_all(term.children, node.children[::2], holes)
            return self._is_optional
        if self._fit_all(term.children, node.children, holes):
            return True
        return model.role in (Role.ARGUMENTS, Role.LIST) and self._fit_by_key(term, node, holes)

    def _fit_all(self, terms: Sequence[Term], nodes: Sequence[Node], holes: Filled) -> bool:
        for filled in self._ways(terms, nodes, dict(holes)):
            holes.update(filled)
            return True
        return False

    def _ways(
        self, terms: Sequence[Term], nodes: Sequence[Node], holes: Filled
    ) -> Iterator[Filled]:
        open_at = next((i for i, t in enumerate(terms) if isinstance(t, Hole) and t.many), None)
        count = len(terms) if open_at is None else open_at
        if len(nodes) < count or (open_at is None and len(nodes) > count):
            return
        if not all(self._fits(terms[i], nodes[i], holes) for i in range(count)):
            return
        if open_at is None:
            yield holes
            return
        hole = terms[open_at]
        assert isinstance(hole, Hole)
        for end in range(len(nodes), count - 1, -1):
            attempt = dict(holes)
            if _fill(hole, tuple(nodes[count:end]), attempt):
                yield from self._ways(terms[count + 1 :], nodes[end:], attempt)

    def _fit_by_key(self, term: Tree, node: Node, holes: Filled) -> bool:
        """Keywords in another order, or passed by position."""
        keyed = [t for t in term.children if isinstance(t, Tree) and t.node.role is Role.KEYED]
        wanted = term.children if len(term.children) == len(node.children) else keyed
        offered = {parameter_taking(item): item for item in node.children}
        attempt, used = dict(holes), []
        for each in wanted:
            key = parameter_taking(each.node)
            if not key or key not in offered:
                if each in keyed:
                    return False
                continue
            item = offered[key]
            value = item.children[-1] if item.role is Role.KEYED and each not in keyed else item
            if not self._fits(each, value, attempt):
                return False
            used.append((each, item))
        terms = [t for t in term.children if not any(t is each for each, _ in used)]
        items = [n for n in node.children if not any(n is item for _, item in used)]
        if not used or not self._fit_all(terms, items, attempt):
            return False
        holes.update(attempt)
        return True

    def _fits_through_variable(self, term: Tree, node: Node, holes: Filled) -> bool:
        if node.role is not Role.NAME or term.node.role is not Role.CALL:
            return False
        found = names.declarations_of(node)
        value = names.value_given_to(found[0]) if len(found) == 1 else None
        if value is None or value.statement.parent is not node.statement.parent:
            return False
        if len(names.occurrences_of(found[0])) != 2 or value.end > node.start:
            return False
        self._through_variable = self._fits(term, value, holes, is_top=True)
        return self._through_variable

    def _refers(self, term: Reference, node: Node) -> bool:
        if node.role not in (Role.NAME, Role.MEMBER) or node.kind.startswith("shorthand"):
            return False
        if self.by_spelling and node.dotted() != term.node.dotted():
            return False
        if node.role is Role.MEMBER and node.last_name not in (
            term.symbol[-1],
            term.node.last_name,
        ):
            return False
        language = node.source.language
        if node.role is Role.NAME and (names.is_declaration(node) or language.imported_as(node)):
            return names.is_imported_under_alias(node) and names.symbol_of(node) == term.symbol
        symbol = names.symbol_of(node) or self._earlier_symbol(node)
        return symbol is not None and names.same_symbol(term.symbol, symbol, language, self.project)

    def _earlier_symbol(self, node: Node) -> Symbol | None:
        """What a name meant before the pull request took its import away."""
        chain, earlier = node.dotted(), self.earlier.get(node.source.path)
        if chain is None or earlier is None or names.declarations_of(node.leftmost):
            return None
        start = _only_meaning(earlier, chain[0])
        return start + chain[1:] if start else None


@remembered
def _only_meaning(source: Source, name: str) -> Symbol | None:
    uses = (each for each in source.identifiers(name) if each.role is Role.NAME)
    meanings = set(map(names.symbol_of, uses))
    return meanings.pop() if len(meanings) == 1 else None


def _hole_takes(hole: Hole, node: Node) -> bool:
    if hole.kind:
        return node.kind == hole.kind
    if hole.many:
        return True
    if node.role in _NOT_VALUES or hole.node.role in _NOT_VALUES:
        return node.role is hole.node.role
    return node.is_statement == hole.node.is_statement or hole.node.role is Role.NAME


def _fill(hole: Hole, nodes: tuple[Node, ...], holes: Filled) -> bool:
    earlier = holes.setdefault(hole.name, nodes)
    return earlier is nodes or [n.key for n in earlier] == [n.key for n in nodes]


def _is_unrelated(statement: Node, matched: list[Node]) -> bool:
    if statement.role in DEFINITIONS or any(n.role is Role.DECORATOR for n in matched):
        return False
    declared = {node.text for node in walk_all(matched) if names.is_declaration(node)}
    return bool(declared) and not any(node.text in declared for node in statement.walk())


def parameter_taking(item: Node) -> str:
    """An item's key, or the name of the parameter that a positional argument goes to."""
    if item.role is Role.KEYED:
        return item.children[0].text
    arguments = item.parent
    if arguments is None or arguments.role is not Role.ARGUMENTS or arguments.parent is None:
        return ""
    if arguments.parent.role is not Role.CALL or item.role is Role.SPREAD:
        return ""
    function = classes.function_called(arguments.parent)
    parameters = item.source.language.parameters_of(function) if function else []
    taken = parameters[: item.index + 1]
    if len(taken) <= item.index or any(p.variadic or not p.positional for p in taken):
        return ""
    return taken[-1].name if taken[-1].keyword else ""
