"""How a file can name a symbol: with what it already imports, or with one more import."""

from __future__ import annotations

from bot.engine.patterns.context import is_in_annotation
from bot.engine.patterns.terms import Reference
from bot.engine.symbols import names
from bot.engine.syntax.language import Import, Symbol
from bot.engine.syntax.nodes import Node, Role, Source

_MODULES_SEARCHED_FOR_CYCLE = 25


class NoSafeFixError(Exception):
    """The place is reported without a fix. The message says why."""


class UnfitPlaceError(NoSafeFixError):
    """The change cannot be made here at all, so the place was not missed."""


def spell(reference: Reference, place: Node, *, as_example: bool) -> tuple[str, Import | None]:
    if names.is_imported_under_alias(place):
        return reference.symbol[-1], None
    chain = reference.node.dotted()
    assert chain is not None
    root, symbol, source = chain[0], reference.symbol, place.source
    start = symbol[: len(symbol) - len(chain) + 1]
    if _stands_for(root, start, place):
        return ".".join(chain), None
    if not as_example and (spelt := _with_own_names(symbol, place)):
        return spelt, None
    declared = names.declarations_of(reference.node.leftmost)
    declared = sorted(declared, key=lambda each: not source.language.imported_as(each))
    if not as_example and (own := _import_from_same_module(symbol, place)):
        chain, root, start, declared = symbol[-1:], symbol[-1], symbol, [own]
    if names.lookup(root, place) or not declared or _is_used_freely(root, source):
        raise NoSafeFixError("the name that it needs to import is taken")
    if source.language.is_private(root) and not source.language.imported_as(declared[0]):
        raise UnfitPlaceError("the name that it needs is private to another file")
    if (
        declared[0].statement.parent is not declared[0].source.root
        and not declared[0].enclosing_function
    ):
        raise NoSafeFixError("the name that it needs is imported only under a condition")
    if source.language.is_only_for_types(declared[0]) and not is_in_annotation(place):
        raise NoSafeFixError("the name that it needs is imported only for types")
    wanted = Import(root, start, declared[0])
    if not source.language.can_import(wanted, source):
        raise NoSafeFixError("the new name cannot be imported here")
    if _would_be_circular(start, source):
        raise NoSafeFixError("the import that it needs would be circular")
    return ".".join(chain), wanted


def _import_from_same_module(symbol: Symbol, place: Node) -> Node | None:
    """The old name's import, if the new name can be imported in the same way."""
    old = next((node for node in place.walk() if node.role is Role.NAME), None)
    found = names.declarations_of(old) if old else []
    imported = place.source.language.imported_as(found[0]) if found else None
    return found[0] if imported and len(symbol) > 1 and imported[:-1] == symbol[:-1] else None


def _stands_for(name: str, symbol: Symbol, place: Node) -> bool:
    meaning = names.symbol_named(name, place)
    source = place.source
    if meaning is None or not names.same_symbol(meaning, symbol, source.language, source.project):
        return False
    found = names.lookup(name, place)
    if found and all(map(source.language.is_only_for_types, found)):
        return is_in_annotation(place)
    if not found or place.enclosing_function or found[0].start < place.start:
        return True
    # Code that runs as the file loads cannot use what is defined further down.
    return source.language.hoists and not found[0].is_first_in(Role.ASSIGNMENT)


def _with_own_names(symbol: Symbol, place: Node) -> str:
    source = place.source
    if _stands_for(symbol[-1], symbol, place):
        return symbol[-1]
    options = []
    for name in source.language.import_names(source):
        imported = source.language.imported_as(name)
        if not imported or symbol[: len(imported)] != imported:
            continue
        rest = symbol[len(imported) :]
        # A package does not have its modules as members until something imports them.
        is_reached = len(rest) <= 1 or (imported[0] != "." and len(imported) > 1)
        if (
            is_reached
            and not _is_module(symbol, source, len(rest))
            and _stands_for(name.text, imported, place)
        ):
            options.append(".".join((name.text, *rest)))
    return min(options, key=len, default="")


def _is_module(symbol: Symbol, source: Source, members: int) -> bool:
    located = source.language.locate(symbol, source.project)
    return members > 0 and located is not None and not located[1]


def _is_used_freely(name: str, source: Source) -> bool:
    """Importing over a builtin would change the code that uses the builtin."""
    return name in source.language.builtins and bool(source.identifiers(name))


def _would_be_circular(symbol: Symbol, source: Source) -> bool:
    language, project = source.language, source.project
    located = language.locate(symbol, project)
    if located is None or not located[1] or language.hoists:
        return False  # a whole module may be imported half made
    seen, pending = {located[0]}, [located[0]]
    while pending and len(seen) < _MODULES_SEARCHED_FOR_CYCLE:
        other = project.source(pending.pop(0))
        for name in language.import_names(other) if other else ():
            found = language.locate(language.imported_as(name) or ("",), project)
            if found and found[1] and found[0] not in seen:
                seen.add(found[0])
                pending.append(found[0])
    return source.path in seen
