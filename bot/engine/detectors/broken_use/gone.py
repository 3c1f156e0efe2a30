"""The uses and overrides of a name or module that is gone, renamed or deprecated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.rehoming import rehomed
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    defines_member,
    is_global_elsewhere,
    is_respelt,
    sources_with,
    whole_of,
)
from bot.engine.symbols import classes, names
from bot.engine.symbols.classes import Lineage
from bot.engine.symbols.deprecation import is_deprecated
from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, Source
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.splices import Splice

_MOST_USES_OVERLOOKED = 5
_SETTERS = ("setattr", "defineProperty")


def uses_of_gone(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    if upheaval.old is None:
        yield from _of_module(upheaval, pull)
    elif upheaval.owner:
        uses = list(_of_member(upheaval, pull))
        yield from () if _must_come_from_elsewhere(upheaval, uses, pull) else uses
    else:
        yield from _of_variable(upheaval, pull)
        if upheaval.is_top_level:
            yield from _of_export(upheaval, pull)


def _use(upheaval: Upheaval, name: Node) -> StaleUse:
    new, language = upheaval.new, name.source.language
    if new is None or upheaval.fate is not Fate.RENAMED:
        return StaleUse(upheaval, name)
    is_hidden = language.is_private(new.text) and not language.is_private(upheaval.name)
    is_outside = name.source is not new.source
    if (is_hidden and is_outside) or new.text.endswith("__"):
        return StaleUse(upheaval, name)
    if name.role is Role.LITERAL:
        at = name.start + name.code.rindex(upheaval.name.encode())
        return StaleUse(
            upheaval, name, Splice(at, at + len(upheaval.name.encode()), new.text.encode())
        )
    if name.role is Role.NAME and not upheaval.owner:
        taken = names.lookup(new.text, name)
        if is_outside and any(
            names.symbol_of(n) and (t := names.target_of(n)) and t.declaration is not new
            for n in taken
        ):
            return StaleUse(upheaval, name)
        if is_outside and any(not names.symbol_of(n) for n in taken):
            return StaleUse(upheaval, name)
        if not is_outside and new not in taken:
            return StaleUse(upheaval, name)
    text = language.renamed(name, new.text)
    return StaleUse(upheaval, name, Splice(name.start, name.end, text) if text else None)


def _of_variable(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    diff, name = upheaval.diff, upheaval.name
    if diff is None:
        return
    language = diff.new.language
    if name in language.builtins or language.binds_names_unseen(diff.new, name):
        return
    if any(not language.locate(module, pull.head) for module in language.opened_modules(diff.new)):
        return
    unbound = [node for node in diff.new.identifiers(name) if names.is_unbound(node)]
    if not unbound or any(map(names.is_unbound, diff.old.identifiers(name))):
        return
    if not is_global_elsewhere(name, diff.new, pull):
        for use in (_use(upheaval, node) for node in unbound):
            is_moved = upheaval.fate is Fate.REMOVED
            fix = rehomed(use.node, upheaval.old, diff) if is_moved and upheaval.old else None
            yield replace(use, fix=fix, is_guess=True) if fix else use


def _symbols_ending_in(word: str, source: Source) -> Iterator[tuple[Node, Symbol]]:
    for leaf in source.leaves_with(word):
        is_string = leaf.role is Role.LITERAL
        symbol = (
            source.language.symbol_in_string(leaf) if is_string else names.symbol_of(whole_of(leaf))
        )
        if symbol and symbol[-1] == word and (is_string or leaf.text == word):
            yield leaf, symbol


def _of_export(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    assert upheaval.old is not None
    name, language = upheaval.name, upheaval.old.source.language
    home = upheaval.old.source.path
    before = names.resolve((*language.module_of(home), name), language, pull.base)
    now = names.resolve(
        (*language.module_of(upheaval.diff.new.path if upheaval.diff else home), name),
        language,
        pull.head,
    )
    if before.missing or (upheaval.diff and not now.missing):
        return
    if _is_patched_in(upheaval, pull):
        return
    for source in sources_with(name, upheaval, pull):
        for leaf, symbol in _symbols_ending_in(name, source):
            if (
                leaf.role is Role.NAME
                and names.declarations_of(leaf)
                and not names.is_imported(leaf)
            ):
                continue  # the file's own, which it need not export
            was = names.resolve(symbol, language, pull.base)
            if (
                was.identity == before.identity
                and names.resolve(symbol, language, pull.head).missing
            ):
                yield _use(upheaval, leaf)
        if language.opened_modules(source) and source.path != home:
            earlier = pull.earlier.get(source.path) or pull.base.source(source.path)
            meant = names.symbol_named(name, earlier.root) if earlier else None
            if meant and names.resolve(meant, language, pull.base).identity == before.identity:
                yield from (
                    _use(upheaval, n) for n in source.identifiers(name) if names.is_unbound(n)
                )


def _is_patched_in(upheaval: Upheaval, pull: PullRequest) -> bool:
    """Whether new code outside tests gives some other object a member of that name as it runs."""
    sources = (s for s in sources_with(upheaval.name, upheaval, pull) if not is_test(s.path))
    leaves = (leaf for source in sources for leaf in source.leaves_with(upheaval.name))
    return any(_sets_member(leaf, upheaval.name) and pull.wrote([leaf]) for leaf in leaves)


def _sets_member(leaf: Node, name: str) -> bool:
    if leaf.role is not Role.LITERAL:
        whole = whole_of(leaf)
        is_stored = whole is not leaf and whole.is_first_in(Role.ASSIGNMENT)
        return is_stored and names.symbol_of(whole) is not None
    call = leaf.enclosing(Role.CALL)
    return leaf.text[1:-1] == name and call is not None and call.children[0].last_name in _SETTERS


def _of_module(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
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


def _head_class(upheaval: Upheaval) -> Node | None:
    owner = upheaval.owner
    return upheaval.diff.counterparts.get(owner) if upheaval.diff and owner else None


def _of_member(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    class_, name = _head_class(upheaval), upheaval.name
    if class_ is None or name.endswith("__") or name in class_.source.language.constructors:
        return
    lineage = classes.lineage_of(class_)
    is_renamed = upheaval.fate is Fate.RENAMED
    # A library's class may have a member of so plain a name as well.
    may_inherit = not (lineage.is_complete or (is_renamed and _is_own_choice(upheaval)))
    if may_inherit or lineage.member(name) or lineage.member("__getattr__"):
        return
    if any(
        leaf.role is Role.LITERAL and leaf.text[1:-1] == name
        for leaf in class_.source.leaves_with(name)
    ):
        return  # it may be set by name
    if _is_patched_in(upheaval, pull):
        return
    identity = lineage.identities[0]
    occurrences = [n for s in sources_with(name, upheaval, pull) for n in s.identifiers(name)]
    definitions = [node for node in occurrences if defines_member(node)]
    overrides = [
        n
        for n in definitions
        if (c := classes.class_defining(n)) and identity in classes.lineage_of(c).identities
    ]
    if is_renamed and upheaval.new and _is_surely_renamed(upheaval, pull):
        for node in overrides:
            heir = classes.class_defining(node)
            assert heir is not None
            others = Lineage((), classes.lineage_of(heir).classes[1:]).member(name)
            if not classes.own_members(heir, upheaval.new.text) and others in (None, *overrides):
                yield _use(upheaval, node)
    elif overrides:
        return
    is_only_one = names.is_distinctive(name) and set(definitions) <= set(overrides)
    for node in occurrences:
        if whole_of(node) is node or node in overrides or (defines_member(node) and not is_renamed):
            continue
        receiver = whole_of(node).children[0]
        if (known := classes.lineage_of_value(receiver)) is not None:
            if identity in known.identities and known.member(name) in (None, *overrides):
                yield _use(upheaval, node)
        elif is_only_one and not names.is_imported(receiver.leftmost):
            yield _use(upheaval, node)


def _must_come_from_elsewhere(
    upheaval: Upheaval, uses: Sequence[StaleUse], pull: PullRequest
) -> bool:
    """Nobody removes a much used member and hardly any of its uses: a mixin now makes it."""
    is_used_a_lot = upheaval.fate is Fate.REMOVED and len(uses) > _MOST_USES_OVERLOOKED
    updated = sum(bool(edit.new) and upheaval.name in edit.gist[0] for edit in pull.edits)
    return is_used_a_lot and updated * _MOST_USES_OVERLOOKED < len(uses)


def _is_surely_renamed(renaming: Upheaval, pull: PullRequest) -> bool:
    """A field has no body to be known by, so another may only have taken its place in a list."""
    assert renaming.old is not None and renaming.new is not None
    old, new = renaming.name, renaming.new.text
    has_body = names.definition_named_by(renaming.old) is not None
    return has_body or is_respelt(old, new) or pull.gists[(old,), (new,)] > 1


def _is_own_choice(renaming: Upheaval) -> bool:
    new_name = renaming.new.text if renaming.new else ""
    is_method = renaming.old is not None and names.definition_named_by(renaming.old) is not None
    return (
        not is_method or names.is_distinctive(renaming.name) or is_respelt(renaming.name, new_name)
    )


def uses_of_deprecated(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    assert upheaval.new is not None
    name = upheaval.name
    if name.endswith("__"):
        return
    for source in sources_with(name, upheaval, pull):
        for node in [] if is_test(source.path) else source.identifiers(name):
            whole = whole_of(node)
            if not whole.is_first_in(Role.CALL) or pull.wrote([node]):
                continue
            assert whole.parent is not None
            target, called = names.target_of(whole), classes.function_called(whole.parent)
            is_it = (target and target.declaration is upheaval.new) or (
                called is not None and called is names.definition_named_by(upheaval.new)
            )
            if is_it and not any(_offers_deprecated(each, name) for each in node.ancestors()):
                yield _use(upheaval, node)


def _offers_deprecated(definition: Node, name: str) -> bool:
    """It is deprecated too, or passes the deprecated thing on under the same name."""
    if definition.role not in DEFINITIONS:
        return False
    return names.name_of(definition).lower() == name.lower() or is_deprecated(definition)
