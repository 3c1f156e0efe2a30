"""Imports of a module that was moved or deleted."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.definitions import Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    sources_with,
)
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Role
from bot.engine.syntax.splices import Splice


def imports_of_module(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    for source in sources_with(upheaval.name, upheaval, pull):
        language = source.language
        for leaf in source.leaves_with(upheaval.name):
            written = next(
                filter(language.module_named_by, reversed([leaf, *leaf.ancestors()])), None
            )
            symbol = language.module_named_by(written) if written else None
            if symbol is None and leaf.role is not Role.LITERAL:
                symbol = language.imported_as(leaf) if language.is_import(leaf.statement) else None
            if symbol is None or language.locate(symbol, pull.base) != (upheaval.old_path, ()):
                continue
            now = language.locate(symbol, pull.head)
            if now and (
                not now[1]
                or (not written and not names.resolve(symbol, language, pull.head).missing)
            ):
                continue
            text = (
                language.module_text(upheaval.new_path, written)
                if written and upheaval.new_path
                else None
            )
            fix = Splice(written.start, written.end, text) if written and text else None
            yield StaleUse(upheaval, written or leaf, fix)
