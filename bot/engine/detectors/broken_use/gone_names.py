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
    defines_member,
    is_global_elsewhere,
    receiver_of,
    whole_of,
)
from bot.engine.detectors.candidates import Dismissal
from bot.engine.diff.edits import FileDiff
from bot.engine.symbols import names
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.splices import Splice


def uses_of_name(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    if upheaval.diff:
        yield from _of_variable(upheaval, upheaval.diff, pull)
    if upheaval.is_top_level:
        yield from _of_export(upheaval, pull)
    if upheaval.fate is Fate.RENAMED and upheaval.new and (own := _own_name_in(upheaval.new)):
        yield from [use_of(upheaval, own)] if own.text[1:-1] == upheaval.name else ()


def _own_name_in(name: Node) -> Node | None:
    """As in `T = TypeVar("T")`."""
    value = names.value_given_to(name)
    if (
        value
        and value.role is Role.CALL
        and value.children[0].last_name in name.source.language.namers
    ):
        return value.children[-1].child_in(Role.LITERAL)
    return None


def definition_imported_by(upheaval: Upheaval) -> Node | None:
    target = names.target_of(upheaval.old) if upheaval.old and upheaval.is_of_an_import else None
    declaration = target.declaration if target and not target.members else None
    return declaration if declaration and declaration.text == upheaval.name else None


def uses_of_renamed_import(
    upheaval: Upheaval, renaming: Upheaval, pull: PullRequest
) -> Iterator[StaleUse | Dismissal]:
    """Those in the importing file. The definition's own search finds all others."""
    assert renaming.new is not None
    assert upheaval.diff is not None
    if names.declarations_in(upheaval.diff.new.root, renaming.new.text):
        return _of_variable(renaming, upheaval.diff, pull)
    return _of_variable(upheaval, upheaval.diff, pull)


def _of_variable(
    upheaval: Upheaval, diff: FileDiff, pull: PullRequest
) -> Iterator[StaleUse | Dismissal]:
    name, language = upheaval.name, diff.new.language
    # To drop a definition may be to fall back on the built-in thing; to rename it is not.
    may_fall_back = upheaval.fate is Fate.REMOVED
    if (may_fall_back and name in language.builtins) or language.binds_names_unseen(diff.new, name):
        return
    if any(not language.locate(module, pull.head) for module in language.opened_modules(diff.new)):
        return
    unbound = [node for node in diff.new.identifiers(name) if names.is_unbound(node)]
    quoted = filter(
        language.is_quoted_type, diff.new.leaves_with(name) if upheaval.is_top_level else ()
    )
    unbound += [node for node in quoted if _is_bare_in(node, name) and not names.lookup(name, node)]
    if name in language.builtins:
        unbound = [node for node in unbound if not pull.wrote([node])]
    if not unbound or any(map(names.is_unbound, diff.old.identifiers(name))):
        return
    if may_fall_back and is_global_elsewhere(name, diff.new, pull):
        yield Dismissal(upheaval, None, "other files use a global of that name")
        return
    for use in (use_of(upheaval, node) for node in unbound):
        if upheaval.new and _is_export(use.node) and _is_asked_for_by_new_name(upheaval, pull):
            fix = Splice(use.node.start, use.node.end, upheaval.new.text.encode())
            yield replace(use, fix=fix, is_whole_or_nothing=True)
            continue
        is_moved = upheaval.fate is Fate.REMOVED and use.node.role is Role.NAME
        guess = rehomed(use.node, upheaval.old, diff) if is_moved and upheaval.old else None
        yield replace(use, fix=guess, is_guess=True) if guess else use


def _is_export(name: Node) -> bool:
    """As in `module.exports = { name }`, which gives the name to other files."""
    return (
        defines_member(name) and name.source.language.exported(name.source, name.text) is not None
    )


def _is_asked_for_by_new_name(upheaval: Upheaval, pull: PullRequest) -> bool:
    """Whether an edited file now takes the new name from a module that does not give it yet."""
    if upheaval.fate is not Fate.RENAMED or upheaval.new is None:
        return False
    home, new = upheaval.new.source, upheaval.new.text
    if not any(map(_is_export, home.identifiers(upheaval.name))):
        return False
    others = (diff.new for diff in pull.diffs.values() if diff.new is not home)
    symbols = (symbol for source in others for _, symbol in _symbols_ending_in(new, source))
    homes = filter(None, (home.language.locate(symbol, pull.head) for symbol in symbols))
    return home.language.exported(home, new) is None and any(e[0] == home.path for e in homes)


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
    is_going = _is_asked_for_by_new_name(upheaval, pull)
    if upheaval.diff and not (now.missing or is_going):
        yield Dismissal(upheaval, None, "its module still has it")
        return
    # A name that a file only imported for itself is reached through that file's name, if at all.
    is_passing = language.imported_as(upheaval.old) and not language.is_front_page(home)
    words = [name, module_word(home)] if is_passing else [name]
    paths = filter(pull.files.is_reviewed, pull.head.paths_holding(words, language))
    uses = [
        use
        for source in pull.head.sources(paths)
        for use in _in_file(source, before.identity, upheaval, pull, is_going=is_going)
    ]
    is_patched = bool(uses) and is_patched_in(upheaval, pull)
    yield from [Dismissal(upheaval, None, PATCHED_IN)] if is_patched else uses


def _in_file(
    source: Source, identity: Symbol, upheaval: Upheaval, pull: PullRequest, *, is_going: bool
) -> Iterator[StaleUse]:
    assert upheaval.old is not None
    name, language, home = upheaval.name, source.language, upheaval.old.source.path
    for leaf, symbol in _symbols_ending_in(name, source):
        if leaf.role is Role.NAME and names.declarations_of(leaf) and not names.is_imported(leaf):
            continue  # the file's own, which it need not export
        was = names.resolve(symbol, language, pull.base)
        if was.identity != identity:
            continue
        if (is_going and source.path != home) or names.resolve(symbol, language, pull.head).missing:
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
