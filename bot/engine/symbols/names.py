"""What a name is bound to: its declaration in the file, and the symbol behind that."""

from __future__ import annotations

import re
from dataclasses import dataclass

from bot.engine.syntax.language import Language, Symbol
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.project import Project

_MOST_IMPORTS_FOLLOWED = 100
_COMPOUND_NAME = re.compile(r"[a-z0-9][A-Z_]|^[_#]")


def is_distinctive(name: str) -> bool:
    """Made of several words, and so unlikely to be a member of some library's class too."""
    return len(name) > 5 and not name.endswith("__") and _COMPOUND_NAME.search(name) is not None


def is_class_name(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


@remembered
def declarations_in(scope: Node, name: str) -> list[Node]:
    source = scope.source
    leaves = (_own_leaf_at(scope, offset) for offset in source.offsets_of(name, scope))
    return [
        leaf
        for leaf in leaves
        if leaf is not None
        and leaf.role is Role.NAME
        and leaf.text == name
        and source.language.scope_declared_in(leaf) is scope
    ]


def _own_leaf_at(scope: Node, offset: int) -> Node | None:
    """Stops at the body of an inner function, which can declare nothing for `scope`."""
    node: Node | None = scope
    while node is not None and node.children:
        inner = node.child_at(offset)
        if inner and inner.role is Role.BLOCK and node.role is Role.FUNCTION and node is not scope:
            return None
        node = inner
    return node


def lookup(name: str, at: Node) -> list[Node]:
    """The declarations that `name` would refer to if it were written at `at`."""
    for scope in at.source.language.scopes_around(at):
        if found := declarations_in(scope, name):
            return found
    return []


def is_declaration(name: Node) -> bool:
    return name.role is Role.NAME and name.source.language.scope_declared_in(name) is not None


def declarations_of(name: Node) -> list[Node]:
    scope = name.source.language.scope_declared_in(name)
    if scope:
        return declarations_in(scope, name.text)
    # The other words of an import name things elsewhere, whatever this file calls its own.
    return [] if name.statement.role is Role.IMPORT else lookup(name.text, name)


def scope_of(name: Node) -> Node | None:
    found = declarations_of(name)
    return name.source.language.scope_declared_in(found[0]) if found else None


def occurrences_of(declaration: Node) -> list[Node]:
    """Every use and declaration of the same variable."""
    scope = scope_of(declaration)
    names = declaration.source.identifiers(declaration.text, scope)
    return [name for name in names if name.role is Role.NAME and scope_of(name) is scope]


def is_unbound(name: Node) -> bool:
    language = name.source.language
    if (
        name.role is not Role.NAME
        or language.is_import(name.statement)
        or language.imported_as(name)
    ):
        return False
    return not declarations_of(name) and symbol_of(name) is None


def is_imported(name: Node) -> bool:
    if name.role is not Role.NAME:
        return False
    language = name.source.language
    found = declarations_of(name)
    if not found:
        return symbol_of(name) is not None
    return any(language.imported_as(declaration) for declaration in found)


def is_imported_under_alias(name: Node) -> bool:
    """True for the `a` of `from m import a as b`."""
    language = name.source.language
    symbol = language.imported_as(name) if name.role is Role.NAME else None
    if symbol is None or len(symbol) < 2 or is_declaration(name):
        return False
    declared = filter(is_declaration, name.statement.walk())
    return any(language.imported_as(alias) == symbol for alias in declared)


def symbol_of(node: Node) -> Symbol | None:
    """The import or top-level definition that a name or a chain of members stands for."""
    chain = node.dotted()
    root = node.leftmost
    if chain is None or root.role is not Role.NAME:
        return None
    start = _symbol_of_name(root)
    return start + chain[1:] if start else None


@remembered
def _symbol_of_name(name: Node) -> Symbol | None:
    return name.source.language.imported_as(name) or symbol_named(name.text, name)


def symbol_named(name: str, at: Node) -> Symbol | None:
    source, language = at.source, at.source.language
    found = declarations_of(at) if at.role is Role.NAME and at.text == name else lookup(name, at)
    if not found:
        return _opened(source, name)
    if imported := next(filter(None, map(language.imported_as, found)), None):
        return imported
    if language.scope_declared_in(found[0]) is source.root:
        return (*language.module_of(source.path), name)
    return None


def _opened(source: Source, name: str) -> Symbol | None:
    language = source.language
    if name in language.builtins:
        return None
    for module in language.opened_modules(source):
        if resolve((*module, name), language, source.project).declaration:
            return (*module, name)
    return None


@dataclass(frozen=True)
class Target:
    """Where a symbol ends once re-exports are followed."""

    identity: Symbol  # the same for every way to reach the same thing
    declaration: Node | None = None
    members: Symbol = ()  # what is left of the symbol after the declaration
    missing: bool = False  # its module is in the repository, and does not have it


def resolve(symbol: Symbol, language: Language, project: Project) -> Target:
    return _target_in(project, symbol, language)


@remembered
def _target_in(project: Project, symbol: Symbol, language: Language) -> Target:
    return _resolve(symbol, language, project, set())


def _resolve(symbol: Symbol, language: Language, project: Project, seen: set[Symbol]) -> Target:
    if symbol in seen:  # an import cycle
        return Target(symbol, missing=True)
    seen.add(symbol)
    located = language.locate(symbol, project)
    if located is None or len(seen) > _MOST_IMPORTS_FOLLOWED:
        return Target(symbol)
    path, members = located
    here = (*language.module_of(path), *members)
    source = project.source(path)
    if source is None:
        return Target(here)
    found = language.exported(source, members[0]) if members else language.main_export(source)
    if isinstance(found, Node):
        if imported := language.imported_as(found):
            return _resolve(imported + members[1:], language, project, seen)
        return Target((*language.module_of(path), found.text, *members[1:]), found, members[1:])
    if found is not None:
        return _resolve(found + members[1:], language, project, seen)
    if not members:
        return Target(here)
    certain = not language.exports_unseen(source, members[0])
    for module in language.passes_on(source):
        if _cannot_export(module, members[0], language, project):
            continue
        target = _resolve(module + members, language, project, seen)
        if target.declaration is not None:
            return target
        certain = certain and target.missing
    return Target(here, missing=certain)


def _cannot_export(module: Symbol, name: str, language: Language, project: Project) -> bool:
    """Spares parsing each of the modules that a package's front page passes on."""
    located = language.locate(module, project)
    content = project.snapshot.read(located[0]) if located and not located[1] else None
    return (
        content is not None and name.encode() not in content and not language.may_pass_on(content)
    )


def target_of(node: Node) -> Target | None:
    symbol = symbol_of(node)
    if symbol is None:
        return None
    target, root = resolve(symbol, node.source.language, node.source.project), node.leftmost
    own = [] if target.declaration or is_imported(root) else declarations_of(root)
    # A file reaches what it defines without exporting it.
    return Target(symbol, own[0], (node.dotted() or ())[1:]) if own else target


def same_symbol(one: Symbol, other: Symbol, language: Language, project: Project) -> bool:
    if one == other:
        return True
    if one[-1] != other[-1] and len(one) > 1 and len(other) > 1:
        return False
    return resolve(one, language, project).identity == resolve(other, language, project).identity


def value_given_to(declaration: Node) -> Node | None:
    """The right side, if the declaration is the whole target of an assignment."""
    if declaration.is_first_in(Role.ASSIGNMENT):
        assert declaration.parent is not None
        children = declaration.parent.children
        if len(children) > 2 and children[-2].text == "=":
            return children[-1]
    return None


def definition_named_by(name: Node) -> Node | None:
    """The function or class that this declaration gives a name to."""
    parent = name.parent
    if parent and parent.role in (Role.FUNCTION, Role.CLASS) and name.field == "name":
        return parent
    value = value_given_to(name)
    return value if value and value.role in (Role.FUNCTION, Role.CLASS) else None


def name_of(definition: Node | None) -> str:
    name = definition.source.language.name_of(definition) if definition else None
    return name.last_name if name else ""


def named_function_around(node: Node) -> Node | None:
    functions = (each for each in node.ancestors() if each.role is Role.FUNCTION)
    return next((function for function in functions if name_of(function)), None)
