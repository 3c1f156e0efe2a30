"""The uses and overrides of a name or module that is gone, renamed or deprecated."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from bot.engine import classes, names
from bot.engine.classes import Lineage
from bot.engine.definitions import Fate, Upheaval
from bot.engine.deprecation import is_deprecated
from bot.engine.language import Symbol
from bot.engine.paths import is_test
from bot.engine.pull_request import PullRequest
from bot.engine.signatures import unfit_uses
from bot.engine.splices import Splice
from bot.engine.syntax import Node, Role, Source
from bot.engine.uses import StaleUse, sources_with, whole_of


def stale_uses(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    if upheaval.old is None:
        yield from _of_module(upheaval, pull)
    elif upheaval.fate is Fate.RESHAPED:
        yield from unfit_uses(upheaval, pull)
    elif upheaval.fate is Fate.DEPRECATED:
        yield from _of_deprecated(upheaval, pull)
    elif upheaval.fate is Fate.AWAITED:
        yield from _of_awaited(upheaval)
    elif upheaval.owner:
        yield from _of_member(upheaval, pull)
    else:
        yield from _of_variable(upheaval, pull)
        if upheaval.is_top_level:
            yield from _of_export(upheaval, pull)


def _use(upheaval: Upheaval, name: Node, verb: str = "uses") -> StaleUse:
    reason = f"it {verb} a name that this pull request {upheaval.fate.value}"
    new, language = upheaval.new, name.source.language
    if new is None or upheaval.fate is not Fate.RENAMED:
        return StaleUse(upheaval, name, reason)
    is_hidden = language.is_private(new.text) and not language.is_private(upheaval.name)
    is_outside = name.source is not new.source
    if (is_hidden and is_outside) or new.text.endswith("__"):
        return StaleUse(upheaval, name, reason)
    if name.role is Role.LITERAL:
        at = name.start + name.code.rindex(upheaval.name.encode())
        return StaleUse(
            upheaval, name, reason, Splice(at, at + len(upheaval.name.encode()), new.text.encode())
        )
    if name.role is Role.NAME and not upheaval.owner:
        taken = names.lookup(new.text, name)
        if is_outside and any(
            names.symbol_of(n) and (t := names.target_of(n)) and t.declaration is not new
            for n in taken
        ):
            return StaleUse(upheaval, name, reason)
        if is_outside and any(not names.symbol_of(n) for n in taken):
            return StaleUse(upheaval, name, reason)
        if not is_outside and new not in taken:
            return StaleUse(upheaval, name, reason)
    text = language.renamed(name, new.text)
    return StaleUse(upheaval, name, reason, Splice(name.start, name.end, text) if text else None)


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
    if unbound and not any(map(names.is_unbound, diff.old.identifiers(name))):
        yield from (_use(upheaval, node) for node in unbound)


def _of_awaited(upheaval: Upheaval) -> Iterator[StaleUse]:
    new = upheaval.new
    assert new is not None
    language = new.source.language
    if language.opened_modules(new.source) or language.binds_names_unseen(new.source, new.text):
        return
    declaration = names.lookup(upheaval.name, new)[0]
    if not _is_respelt(upheaval.name, new.text):
        return  # it may be a global of the platform
    is_shared = language.imported_as(declaration) or language.exported(new.source, upheaval.name)
    for node in names.occurrences_of(declaration):
        text = (
            None
            if is_shared and not language.is_private(upheaval.name)
            else language.renamed(node, new.text)
        )
        fix = Splice(node.start, node.end, text) if text else None
        yield StaleUse(upheaval, node, "its other uses now have a name that nothing declares", fix)


def _is_respelt(old: str, new: str) -> bool:
    return SequenceMatcher(None, old.lower(), new.lower()).ratio() > 0.6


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


def _of_module(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    reason = f"it imports a module that this pull request {upheaval.fate.value}"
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
            yield StaleUse(upheaval, written or leaf, reason, fix)


def _head_class(upheaval: Upheaval) -> Node | None:
    owner = upheaval.owner
    return upheaval.diff.counterparts.get(owner) if upheaval.diff and owner else None


def defines_member(name: Node) -> bool:
    """Whether this occurrence could be what gives some object a member of its name."""
    parent = name.parent
    if name.role is Role.NAME or parent is None:
        return (
            classes.class_defining(name) is not None
            or names.definition_named_by(name) is not None
            or name.kind == "shorthand_property_identifier"
        )
    if parent.role is Role.MEMBER:
        return parent.is_first_in(Role.ASSIGNMENT)
    return not (parent.role is Role.KEYED and parent.kind != "pair")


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
    identity = lineage.identities[0]
    occurrences = [n for s in sources_with(name, upheaval, pull) for n in s.identifiers(name)]
    definitions = [node for node in occurrences if defines_member(node)]
    overrides = [
        n
        for n in definitions
        if (c := classes.class_defining(n)) and identity in classes.lineage_of(c).identities
    ]
    if is_renamed and upheaval.new:
        for node in overrides:
            heir = classes.class_defining(node)
            assert heir is not None
            others = Lineage((), classes.lineage_of(heir).classes[1:]).member(name)
            if not classes.own_members(heir, upheaval.new.text) and others in (None, *overrides):
                yield _use(upheaval, node, "overrides")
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


def _is_own_choice(renaming: Upheaval) -> bool:
    new_name = renaming.new.text if renaming.new else ""
    is_method = renaming.old is not None and names.definition_named_by(renaming.old) is not None
    return (
        not is_method or names.is_distinctive(renaming.name) or _is_respelt(renaming.name, new_name)
    )


def _of_deprecated(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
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
            target = names.target_of(whole)
            is_it = (target and target.declaration is upheaval.new) or classes.function_called(
                whole.parent
            ) is names.definition_named_by(upheaval.new)
            around = (n for n in node.ancestors() if n.role in (Role.FUNCTION, Role.CLASS))
            if is_it and not any(map(is_deprecated, around)):
                yield _use(upheaval, node)
