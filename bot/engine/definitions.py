"""What the pull request did to definitions: took them away, renamed them or changed their terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from bot.engine import classes, names
from bot.engine.edits import Edit, FileDiff
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import IDENTIFIERS, Node, Role, Source, walk_all

_DEPRECATION = re.compile(rb"[Dd]eprecat")
_WARNING = re.compile(rb"(?s)[\w.]*(deprecated?\(|[wW]arn\w*\(.*(DeprecationWarning|deprecated))")


class Fate(Enum):
    REMOVED = "removed"
    RENAMED = "renamed"
    DEPRECATED = "deprecated"
    AWAITED = "renamed in its uses"
    RESHAPED = "given another signature"


@dataclass(eq=False)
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
    def owner(self) -> Node | None:
        """The class, if this is a member."""
        return classes.class_defining(self.old) if self.old else None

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
        found += [*_lost_names(diff), *_changed_terms(diff), *_awaited_names(diff)]
    return found


def _of_module(old_path: str, new_path: str, pull: PullRequest) -> Iterator[Upheaval]:
    *folders, name = old_path.split("/")
    stem = name.split(".")[0]
    word = folders[-1] if folders and stem in ("index", "__init__") else stem
    yield Upheaval(
        Fate.RENAMED if new_path else Fate.REMOVED, word, old_path=old_path, new_path=new_path
    )
    source = None if new_path else pull.base.source(old_path)
    for statement in source.root.children if source else ():
        name_node = (statement.child("declaration") or statement).child("name")
        if name_node and name_node.role is Role.NAME:
            yield Upheaval(Fate.REMOVED, name_node.text, name_node)


def _lost_names(diff: FileDiff) -> Iterator[Upheaval]:
    """Declarations that are gone from where they were. Another may still stand in for them."""
    seen: set[tuple[str, Node | None]] = set()
    for edit in sorted(diff.smallest, key=lambda each: not _successor_in(each)):
        for node in edit.nodes(edit.old):
            if node.role not in IDENTIFIERS or (
                node.key in edit.carried and not _successor_in(edit)
            ):
                continue
            owner = classes.class_defining(node)
            if (node.text, owner) in seen or not (
                owner or names.is_declaration(node) or _is_export(node)
            ):
                continue
            successor = _successor_in(edit)
            if successor and successor[0] is not node:
                continue
            seen.add((node.text, owner))
            new = successor[1] if successor and _is_new_name(successor[1], diff) else None
            yield Upheaval(Fate.RENAMED if new else Fate.REMOVED, node.text, node, new, diff)
    for name in filter(names.is_declaration, walk_all(diff.old_imports)):
        is_kept = name.statement.parent is diff.old.root and names.declarations_in(
            diff.new.root, name.text
        )
        if not is_kept and (name.text, None) not in seen:
            yield Upheaval(Fate.REMOVED, name.text, name, None, diff)


def _awaited_names(diff: FileDiff) -> Iterator[Upheaval]:
    """Uses that were renamed while their declaration was not."""
    seen = set()
    for old, new in filter(None, map(_successor_in, diff.smallest)):
        if old.role is not Role.NAME or new.text in seen or not names.is_unbound(new):
            continue
        seen.add(new.text)
        declared = names.lookup(old.text, new)
        if declared and names.declarations_of(old) and not diff.old.identifiers(new.text):
            if new.text not in diff.new.language.builtins and not names.symbol_of(new):
                yield Upheaval(Fate.AWAITED, old.text, old, new, diff)


def _is_export(name: Node) -> bool:
    statement = name.statement
    is_listed = statement.parent is name.source.root and b"export" in statement.code[:20]
    return is_listed and name.source.language.exported(name.source, name.text) is not None


def _successor_in(edit: Edit) -> tuple[Node, Node] | None:
    """The old and the new name, if all that the edit does is put one for the other."""
    if len(edit.old) != 1 or len(edit.new) != 1:
        return None
    old, new = edit.old[0], edit.new[0]
    if old.role is new.role is Role.MEMBER and old.children[0].key == new.children[0].key:
        old, new = old.children[-1], new.children[-1]
    elif old.role is new.role is Role.KEYED:
        old, new = old.children[0], new.children[0]
    return (
        (old, new)
        if old.role in IDENTIFIERS and new.role is old.role and old.text != new.text
        else None
    )


def _is_new_name(name: Node, diff: FileDiff) -> bool:
    """False for two definitions that merely took each other's place in the file."""
    if not names.definition_named_by(name):
        return True
    owner = classes.class_defining(name)
    earlier = (n for n in diff.old.identifiers(name.text) if names.definition_named_by(n))
    return not any(
        names.name_of(classes.class_defining(n)) == names.name_of(owner) for n in earlier
    )


def _changed_terms(diff: FileDiff) -> Iterator[Upheaval]:
    language = diff.new.language
    for old, new in _with_decorated(diff):
        old_name, new_name = language.name_of(old), language.name_of(new)
        if (
            old_name is None
            or new_name is None
            or old_name.text != new_name.text
            or not old_name.text
        ):
            continue
        if is_deprecated(new) and not is_deprecated(old):
            yield Upheaval(Fate.DEPRECATED, old_name.text, old_name, new_name, diff)
        elif old.role is Role.FUNCTION and language.parameters_of(old) != language.parameters_of(
            new
        ):
            if len(_decorators(new)) <= len(_decorators(old)):  # a new one may adapt old calls
                yield Upheaval(Fate.RESHAPED, old_name.text, old_name, new_name, diff)


def _with_decorated(diff: FileDiff) -> Iterator[tuple[Node, Node]]:
    """The changed definitions, and those that may have changed only in what stands above them."""
    yield from diff.counterparts.items()
    if len(_DEPRECATION.findall(diff.new.text)) <= len(_DEPRECATION.findall(diff.old.text)):
        return
    for new in _definitions_marked(diff.new):
        owner = names.name_of(new.enclosing(Role.CLASS))
        for name in diff.old.identifiers(names.name_of(new) or "?"):
            old = names.definition_named_by(name)
            if (
                old
                and old not in diff.counterparts
                and names.name_of(old.enclosing(Role.CLASS)) == owner
            ):
                yield old, new


def _definitions_marked(source: Source) -> Iterator[Node]:
    for mark in re.finditer(rb"@[\w.]*deprecated", source.text):
        following = re.compile(rb"(?m)^\s*(?![@*/\s)])").search(
            source.text, source.line_end(mark.end())
        )
        leaf = source.root.leaf_at(following.end()) if following else None
        statement = leaf.statement if leaf else None
        if statement and (definition := statement.child("declaration") or statement).role in (
            Role.FUNCTION,
            Role.CLASS,
        ):
            yield definition


def _decorators(definition: Node) -> list[Node]:
    found = []
    for sibling in reversed(definition.siblings[: definition.index]):
        if sibling.role is not Role.DECORATOR:
            break
        found.append(sibling)
    return found


def is_deprecated(definition: Node) -> bool:
    """As a whole: a warning under a condition is about one way of calling it."""
    facts = definition.source.facts
    if "mentions deprecation" not in facts:
        facts["mentions deprecation"] = _DEPRECATION.search(definition.source.text) is not None
    if not facts["mentions deprecation"]:
        return False
    statement = definition.statement
    above = statement.siblings[: statement.index - len(_decorators(statement))]
    heading = definition.source.text[
        above[-1].end
        if above
        else statement.source.line_start(
            statement.parent.start if statement.parent else 0
        ) : definition.start
    ]
    if re.search(rb"@[\w.]*deprecated\b(?!_)", heading):
        return True
    body = definition.child("body")
    plain = (
        each for each in (body.children if body else ()) if each.kind == "expression_statement"
    )
    return definition.role is Role.FUNCTION and any(
        each.children[0].role is Role.CALL and _WARNING.match(each.code) for each in list(plain)[:2]
    )
