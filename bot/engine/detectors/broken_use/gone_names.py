"""Uses of a variable, a function or a class that was removed or renamed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from bot.engine.change.definitions import Fate, Upheaval, module_word
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.rehoming import rehomed
from bot.engine.detectors.broken_use.renaming import PATCHED_IN, is_patched_in, use_of
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    is_global_elsewhere,
    receiver_of,
    whole_of,
)
from bot.engine.detectors.candidates import Dismissal
from bot.engine.symbols import names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import Node, Role, Source


def uses_of_name(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    yield from _of_variable(upheaval, pull)
    if upheaval.is_top_level:
        yield from _of_export(upheaval, pull)


def _of_variable(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    diff, name = upheaval.diff, upheaval.name
    if diff is None:
        return
    language = diff.new.language
    if name in language.builtins or language.binds_names_unseen(diff.new, name):
        return
    if any(not language.locate(module, pull.head) for module in language.opened_modules(diff.new)):
        return
    unbound = [node for node in diff.new.identifiers(name) if names.is_unbound(node)]
    quoted = filter(language.is_quoted_type, diff.new.leaves_with(name))
    unbound += [node for node in quoted if _is_bare_in(node, name) and not names.lookup(name, node)]
    if not unbound or any(map(names.is_unbound, diff.old.identifiers(name))):
        return
    if is_global_elsewhere(name, diff.new, pull):
        yield Dismissal(upheaval, None, "other files use a global of that name")
        return
    for use in (use_of(upheaval, node) for node in unbound):
        is_moved = upheaval.fate is Fate.REMOVED and use.node.role is Role.NAME
        fix = rehomed(use.node, upheaval.old, diff) if is_moved and upheaval.old else None
        yield replace(use, fix=fix, is_guess=True) if fix else use


def _of_export(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    assert upheaval.old is not None
    name, language = upheaval.name, upheaval.old.source.language
    home = upheaval.old.source.path
    before = names.resolve((*language.module_of(home), name), language, pull.base)
    now = names.resolve(
        (*language.module_of(upheaval.diff.new.path if upheaval.diff else home), name),
        language,
        pull.head,
    )
    if before.missing:
        return
    if upheaval.diff and not now.missing:
        yield Dismissal(upheaval, None, "its module still has it")
        return
    # A name that a file only imported for itself is reached through that file's name, if at all.
    is_passing = language.imported_as(upheaval.old) and not language.is_front_page(home)
    words = [name, module_word(home)] if is_passing else [name]
    paths = filter(pull.files.is_reviewed, pull.head.paths_holding(words, language))
    uses = [
        use
        for source in pull.head.sources(paths)
        for use in _in_file(source, before.identity, upheaval, pull)
    ]
    is_patched = bool(uses) and is_patched_in(upheaval, pull)
    yield from [Dismissal(upheaval, None, PATCHED_IN)] if is_patched else uses


def _in_file(
    source: Source, identity: Symbol, upheaval: Upheaval, pull: PullRequest
) -> Iterator[StaleUse]:
    assert upheaval.old is not None
    name, language, home = upheaval.name, source.language, upheaval.old.source.path
    for leaf, symbol in _symbols_ending_in(name, source):
        if leaf.role is Role.NAME and names.declarations_of(leaf) and not names.is_imported(leaf):
            continue  # the file's own, which it need not export
        was = names.resolve(symbol, language, pull.base)
        if was.identity == identity and names.resolve(symbol, language, pull.head).missing:
            yield use_of(upheaval, leaf)
    if language.opened_modules(source) and source.path != home:
        earlier = pull.earlier.get(source.path) or pull.base.source(source.path)
        meant = names.symbol_named(name, earlier.root) if earlier else None
        if meant and names.resolve(meant, language, pull.base).identity == identity:
            yield from (
                use_of(upheaval, n) for n in source.identifiers(name) if names.is_unbound(n)
            )


def _symbols_ending_in(word: str, source: Source) -> Iterator[tuple[Node, Symbol]]:
    for leaf in source.leaves_with(word):
        is_string = leaf.role is Role.LITERAL
        symbol = _symbol_in(leaf, word) if is_string else names.symbol_of(whole_of(leaf))
        if symbol and symbol[-1] == word and (is_string or leaf.text == word):
            yield leaf, symbol


def _symbol_in(literal: Node, word: str) -> Symbol | None:
    language, receiver = literal.source.language, receiver_of(literal)
    if language.is_quoted_type(literal):
        return names.symbol_named(word, literal) if _is_bare_in(literal, word) else None
    module = names.symbol_of(receiver) if receiver and literal.text[1:-1] == word else None
    return (*module, word) if module else language.symbol_in_string(literal)


def _is_bare_in(literal: Node, word: str) -> bool:
    return f".{word}" not in literal.text
