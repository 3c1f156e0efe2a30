"""A use whose import is gone, where the imports that the file has now lead to the same thing."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.diff.edits import FileDiff
from bot.engine.symbols import names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice


def rehomed(use: Node, old_declaration: Node, diff: FileDiff) -> Splice | None:
    """As from `clock.now` to `now`, or back. None unless there is just one way."""
    symbol = names.symbol_of(old_declaration)
    if symbol is None or use.kind.startswith("shorthand"):
        return None
    member = use.parent if use.is_first_in(Role.MEMBER) else None
    ways = {(use.end, text) for text in _spellings(symbol, use, diff)}
    if member and not ways:
        ways = {(member.end, t) for t in _spellings((*symbol, member.last_name), use, diff)}
    if len(ways) != 1:
        return None
    end, text = ways.pop()
    return Splice(use.start, end, text.encode())


def _spellings(symbol: Symbol, use: Node, diff: FileDiff) -> Iterator[str]:
    source, language = diff.new, diff.new.language
    for name in language.import_names(source):
        imported = language.imported_as(name)
        if imported is None or name not in names.lookup(name.text, use):
            continue
        if imported == symbol:
            yield name.text
        elif imported == symbol[:-1] and not language.locate(symbol, source.project):
            yield f"{name.text}.{symbol[-1]}"
        elif len(symbol) > 1 and not names.declarations_in(diff.old.root, name.text):
            # The thing has moved, and this pull request imports it, or its new module.
            if len(imported) > 1 and imported[-1] == symbol[-1]:
                yield name.text
            elif _has(imported, symbol[-1], use):
                yield f"{name.text}.{symbol[-1]}"


def _has(module: Symbol, name: str, use: Node) -> bool:
    target = names.resolve((*module, name), use.source.language, use.source.project)
    return target.declaration is not None and not target.members
