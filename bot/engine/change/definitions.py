"""What the pull request did to definitions: took them away, renamed them or changed their terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum

from bot.engine.change.pull_request import PullRequest
from bot.engine.diff.edits import Edit, FileDiff
from bot.engine.model.ids import short_id
from bot.engine.symbols import classes, names
from bot.engine.symbols.deprecation import (
    decorators_of,
    is_deprecated,
    marked_definitions,
    mentions_of_deprecation,
)
from bot.engine.syntax.language import is_async
from bot.engine.syntax.nodes import DEFINITIONS, IDENTIFIERS, Node, Role, Source, walk_all

_MOST_EDITS_OF_A_RENAMING = 2
_FUTURE = re.compile(rb"Promise|Future|Awaitable|Coroutine|Deferred|Task|\.then\(")


class Fate(Enum):
    REMOVED = "removed"
    RENAMED = "renamed"
    DEPRECATED = "deprecated"
    RENAMED_IN_USES = "renamed in its uses"
    RESHAPED = "given another signature"
    MADE_ASYNC = "made asynchronous"
    MADE_SYNC = "made synchronous"
    RESIZED = "given another number of results"
    MADE_A_VALUE = "made a property or a constant"
    MADE_ABSTRACT = "made abstract"
    OUTGROWN = "called with other arguments"


@dataclass(frozen=True, eq=False)
class Upheaval:
    """One definition and its fate. A module has paths and no nodes."""

    fate: Fate
    name: str
    old: Node | None = None  # the name, where the base declares it
    new: Node | None = None  # the same in the head, unless it was removed
    diff: FileDiff | None = None
    old_path: str = ""
    new_path: str = ""

    @property
    def id(self) -> str:
        if self.old is None:
            return short_id("p", "module", self.old_path)
        return short_id("p", self.old.source.path, names.name_of(self.owner), self.name)

    @property
    def owner(self) -> Node | None:
        """The class, if this is a member."""
        return classes.class_defining(self.old) if self.old else None

    @property
    def is_of_an_import(self) -> bool:
        return self.old is not None and self.old.source.language.imported_as(self.old) is not None

    @property
    def is_shared(self) -> bool:
        """Whether code outside its own function can use it."""
        return self.old is None or self.is_top_level or self.owner is not None

    @property
    def is_top_level(self) -> bool:
        old = self.old
        if old is None or self.owner:
            return False
        scope = old.source.language.scope_declared_in(old) if old.role is Role.NAME else None
        return scope is None or scope is old.source.root


def upheavals(pull: PullRequest) -> list[Upheaval]:
    found: list[Upheaval] = []
    for change in pull.changes:
        if change.old_path and change.old_path != change.new_path:
            found += _of_module(change.old_path, change.new_path or "", pull)
    for diff in pull.diffs.values():
        found += [
            *_lost_names(diff, pull),
            *_changed_terms(diff),
            *_renamed_in_uses(diff),
            *_new_abstract_members(diff),
        ]
    reshaped = {each.new for each in found if each.fate is Fate.RESHAPED}
    called = dict.fromkeys(name for diff in pull.diffs.values() for name in _called_anew(diff))
    return found + [Upheaval(Fate.OUTGROWN, n.text, n, n) for n in called if n not in reshaped]


def _called_anew(diff: FileDiff) -> Iterator[Node]:
    """The names of the functions whose calls gained or lost an argument, or a keyword."""
    for edit in diff.smallest:
        arguments, items = edit.new_parent, (*edit.old, *edit.new)
        is_resized = len(edit.old) != len(edit.new) or any(n.role is Role.KEYED for n in items)
        call = arguments.parent if arguments.role is Role.ARGUMENTS and is_resized else None
        function = classes.function_called(call) if call and call.role is Role.CALL else None
        name = function.source.language.name_of(function) if function else None
        if name and name.text:
            yield name


def module_word(path: str) -> str:
    """The word that an import of the file spells."""
    *folders, name = path.split("/")
    stem = name.lstrip(".").split(".")[0]
    return folders[-1] if folders and stem in ("index", "__init__") else stem


def _of_module(old_path: str, new_path: str, pull: PullRequest) -> Iterator[Upheaval]:
    yield Upheaval(
        Fate.RENAMED if new_path else Fate.REMOVED,
        module_word(old_path),
        old_path=old_path,
        new_path=new_path,
    )
    source = None if new_path else pull.base.source(old_path)
    for statement in source.root.children if source else ():
        name_node = (statement.child("declaration") or statement).child("name")
        if name_node and name_node.role is Role.NAME:
            yield Upheaval(Fate.REMOVED, name_node.text, name_node)


def _lost_names(diff: FileDiff, pull: PullRequest) -> Iterator[Upheaval]:
    """Declarations that are gone from where they were. Another may still stand in for them."""
    found: dict[tuple[str, Node | None], Upheaval] = {}
    for old, new in filter(None, map(renaming_in, diff.smallest)):
        if _is_defined_by(old) and _is_new_name(new, diff) and _is_same_thing(old, new, pull):
            renamed = Upheaval(Fate.RENAMED, old.text, old, new, diff)
            found.setdefault((old.text, renamed.owner), renamed)
    gone = [n for e in diff.smallest for n in e.nodes(e.old) if n.role in IDENTIFIERS]
    for old in filter(_is_defined_by, gone):
        removed = Upheaval(Fate.REMOVED, old.text, old, None, diff)
        found.setdefault((old.text, removed.owner), _made_a_constant(old, diff) or removed)
    for old in filter(names.is_declaration, walk_all(diff.old_imports)):
        is_at_top = old.statement.parent is diff.old.root
        if not (is_at_top and names.declarations_in(diff.new.root, old.text)):
            found.setdefault((old.text, None), Upheaval(Fate.REMOVED, old.text, old, None, diff))
    yield from found.values()


def _is_same_thing(old: Node, new: Node, pull: PullRequest) -> bool:
    """Not if it was rewritten under an unlike name that no use has taken."""
    if is_respelt(old.text, new.text) or pull.gists[(old.text,), (new.text,)] > 1:
        return True
    whole = names.definition_named_by(new) or new.parent or new
    return sum(not edit.parts for edit in pull.edits_within(whole)) <= _MOST_EDITS_OF_A_RENAMING


def is_respelt(old: str, new: str) -> bool:
    return SequenceMatcher(None, old.lower(), new.lower()).ratio() > 0.6


def _made_a_constant(old: Node, diff: FileDiff) -> Upheaval | None:
    is_own = names.definition_named_by(old) and old.statement.parent is diff.old.root
    found = names.declarations_in(diff.new.root, old.text) if is_own else []
    value = names.value_given_to(found[0]) if len(found) == 1 else None
    if value is None or value.role not in (Role.LITERAL, Role.LIST) or value.text.isalpha():
        return None  # `None` and its like hold the place of what is set later
    return Upheaval(Fate.MADE_A_VALUE, old.text, old, found[0], diff)


def _is_defined_by(name: Node) -> bool:
    if classes.class_defining(name) or names.is_declaration(name):
        return True
    statement, source = name.statement, name.source
    is_listed = (
        statement.parent is source.root
        and b"export" in source.text[statement.start : statement.start + 20]
    )
    is_own = name.enclosing_function is None
    return is_listed and is_own and source.language.exported(source, name.text) is not None


def _renamed_in_uses(diff: FileDiff) -> Iterator[Upheaval]:
    """Uses that were renamed while their declaration was not."""
    renamings = {new.text: (old, new) for old, new in filter(None, map(renaming_in, diff.smallest))}
    for name, (old, new) in renamings.items():
        if new.role is Role.LABEL and not diff.old.identifiers(name):
            yield Upheaval(Fate.RENAMED_IN_USES, old.text, old, new, diff)
        if not names.is_unbound(new) or name in diff.new.language.builtins:
            continue
        is_still_declared = names.declarations_of(old) and names.lookup(old.text, new)
        if is_still_declared and not any(map(names.is_unbound, diff.old.identifiers(name))):
            yield Upheaval(Fate.RENAMED_IN_USES, old.text, old, new, diff)


def renaming_in(edit: Edit) -> tuple[Node, Node] | None:
    """The old and the new name, if all that the edit does is put one for the other."""
    if len(edit.old) != 1 or len(edit.new) != 1:
        return None
    old, new = edit.old[0], edit.new[0]
    if old.role is new.role is Role.MEMBER and old.children[0].key == new.children[0].key:
        old, new = old.children[-1], new.children[-1]
    elif old.role is new.role is Role.KEYED:
        old, new = old.children[0], new.children[0]
    is_renaming = old.role in IDENTIFIERS and new.role is old.role and old.text != new.text
    return (old, new) if is_renaming else None


def _is_new_name(name: Node, diff: FileDiff) -> bool:
    """False for two definitions that merely took each other's place in the file."""
    return not (names.definition_named_by(name) and _namesake(name, diff.old))


def _namesake(name: Node, source: Source) -> Node | None:
    """The definition in the other version of the file that has the same name and class."""
    owner = names.name_of(name.enclosing(Role.CLASS)) if classes.class_defining(name) else ""
    for other in source.identifiers(name.text):
        definition = names.definition_named_by(other)
        if definition and names.name_of(classes.class_defining(other)) == owner:
            return definition
    return None


def _changed_terms(diff: FileDiff) -> Iterator[Upheaval]:
    language = diff.new.language
    for old, new in _changed_definitions(diff).items():
        before, after = language.name_of(old), language.name_of(new)
        if not (before and after and before.text) or before.text != after.text:
            continue
        # A new decorator may be there to adapt the old calls.
        is_adapted = len(decorators_of(new)) > len(decorators_of(old))
        fates = _changes_of_contract(old, new) if old.role is Role.FUNCTION else []
        if is_deprecated(new) and not is_deprecated(old):
            fates = [Fate.DEPRECATED]
        elif is_adapted:
            fates = [each for each in fates if each is Fate.MADE_A_VALUE]
        elif language.parameters_of(old) != language.parameters_of(new):
            fates.append(Fate.RESHAPED)
        yield from (Upheaval(fate, before.text, before, after, diff) for fate in fates)


def _changes_of_contract(old: Node, new: Node) -> list[Fate]:
    language, sizes = new.source.language, (values_returned_by(old), values_returned_by(new))
    # A decorator, or a future that is passed on, may keep the calls as they are.
    is_plain = not decorators_of(new) and all(n.text != "yield" for n in _own_nodes(new))
    changes = {
        Fate.MADE_ASYNC: is_async(new) > is_async(old) and is_plain and not _may_give_a_future(old),
        Fate.MADE_SYNC: is_async(new) < is_async(old) and is_plain and not _may_give_a_future(new),
        Fate.RESIZED: all(sizes) and sizes[0] != sizes[1],
        Fate.MADE_A_VALUE: language.is_property(new) and not language.is_property(old),
    }
    return [fate for fate, has_changed in changes.items() if has_changed]


def _own_nodes(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.role not in DEFINITIONS:
            yield child
            yield from _own_nodes(child)


def _results_of(function: Node) -> list[Node]:
    body = function.child("body")
    if body and body.role is not Role.BLOCK:
        return [body]
    keywords = (n for n in _own_nodes(function) if n.role is Role.TOKEN and n.text == "return")
    return [keyword.siblings[-1] for keyword in keywords]


def values_returned_by(function: Node | None) -> int:
    """0 unless it always returns that many, written out."""
    results = _results_of(function) if function else []
    is_listed = all(
        each.kind in ("tuple", "array") and not each.child_in(Role.SPREAD) for each in results
    )
    sizes = {len(each.children) for each in results}
    return sizes.pop() if is_listed and len(sizes) == 1 else 0


def _may_give_a_future(function: Node) -> bool:
    if declared := function.child("return_type"):
        return _FUTURE.search(declared.code) is not None
    calls = (each for each in _results_of(function) if each.role is Role.CALL)
    return bool(_FUTURE.search(function.code)) or any(
        not names.is_class_name(call.children[0].last_name) for call in calls
    )


def _new_abstract_members(diff: FileDiff) -> Iterator[Upheaval]:
    language = diff.new.language
    for function in dict.fromkeys(_decorated(n) for edit in diff.smallest for n in edit.new):
        name = language.name_of(function) if function.role is Role.FUNCTION else None
        if name and language.is_abstract(function) and classes.class_defining(name):
            old = _namesake(name, diff.old)
            if not (old and language.is_abstract(old)):
                yield Upheaval(Fate.MADE_ABSTRACT, name.text, name, name, diff)


def _decorated(node: Node) -> Node:
    """What a decorator stands before; any other node is itself."""
    return next((n for n in node.siblings[node.index :] if n.role is not Role.DECORATOR), node)


def _changed_definitions(diff: FileDiff) -> dict[Node, Node]:
    """With those that may have changed only in what stands above them."""
    found = dict(diff.counterparts)
    decorators = (n for edit in diff.smallest for n in edit.new if n.role is Role.DECORATOR)
    marked = list(map(_decorated, decorators))
    if mentions_of_deprecation(diff.new) > mentions_of_deprecation(diff.old):
        marked += marked_definitions(diff.new)
    for new in marked:
        name = new.child("name")
        if name and (old := _namesake(name, diff.old)):
            found.setdefault(old, new)
    return found
