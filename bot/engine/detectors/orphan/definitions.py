"""Private functions, constants, members and imports that nothing reads any more."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Passage
from bot.engine.detectors.orphan.last_use import orphaned
from bot.engine.diff.edits import FileDiff
from bot.engine.search.words import Mention, holders
from bot.engine.symbols import classes, names
from bot.engine.symbols.deprecation import decorators_of
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import IDENTIFIERS, Node, Role, Source
from bot.engine.syntax.paths import is_marked_ignored

_MOST_MENTIONS = 6  # with more, it is read somewhere
_UNSEEN = "something may use it in a way that its name does not show"


def unused_definitions(pull: PullRequest) -> Iterator[Passage]:
    found = [each for diff in pull.diffs.values() for each in _unread_in(diff, pull)]
    shared = [use.text for use, left in found if not _is_seen_only_in_its_file(left)]
    elsewhere = holders(pull.head, shared)
    for use, left in found:
        if set(elsewhere.get(use.text, ())) <= {left.source.path}:
            mention = Mention(left.source, left.start, left.end)
            yield orphaned(use.text, place_of(use), mention, _UNSEEN)


def _unread_in(diff: FileDiff, pull: PullRequest) -> Iterator[tuple[Node, Node]]:
    """A use that was removed, and the definition that it has left behind."""
    edits = (edit for edit in diff.smallest if edit not in pull.own_fixes)
    gone = (node for edit in edits for node in edit.nodes(edit.old) if node.role in IDENTIFIERS)
    seen = set()
    for use in gone:
        if use.text not in seen and not _provides(use):
            seen.add(use.text)
            left = _only_provided(use.text, diff.new)
            if left and _is_private(left) and _is_use_of(use, left) and not _is_kept(left):
                yield use, left


def _is_kept(name: Node) -> bool:
    """A comment on its line, such as one that quiets a linter, may say why it is there."""
    line = name.source.line_at(name.start)
    is_explained = names.is_imported(name) and name.source.language.comment.search(line)
    return bool(is_explained) or is_marked_ignored(name)


def _only_provided(name: str, source: Source) -> Node | None:
    """A mention in a string or a comment counts as a use."""
    offsets = list(islice(source.offsets_of(name), _MOST_MENTIONS + 1))
    if len(offsets) > _MOST_MENTIONS:
        return None
    leaves = [source.root.leaf_at(offset) for offset in offsets]
    is_unread = all(leaf and leaf.text == name and _provides(leaf) for leaf in leaves)
    return leaves[0] if leaves and is_unread else None


def _provides(name: Node) -> bool:
    return names.is_declaration(name) or classes.class_defining(name) is not None


def _is_use_of(use: Node, left: Node) -> bool:
    if class_ := classes.class_defining(left):
        owner = use.enclosing(Role.CLASS)
        return use.role is Role.LABEL and names.name_of(owner) == names.name_of(class_)
    return use.role is Role.NAME and names.scope_of(use) is use.source.root


def _is_private(name: Node) -> bool:
    source, language = name.source, name.source.language
    definition = names.definition_named_by(name)
    if definition and decorators_of(definition):
        return False  # a decorator may register it
    if class_ := classes.class_defining(name):
        may_override = definition is not None and not classes.lineage_of(class_).is_complete
        return language.is_private(name.text) and not may_override
    if language.scope_declared_in(name) is not source.root or language.is_front_page(source.path):
        return False
    return language.is_private(name.text) or _is_seen_only_in_its_file(name)


def _is_seen_only_in_its_file(name: Node) -> bool:
    source = name.source
    if classes.class_defining(name):
        return False
    return names.is_imported(name) or source.language.exported(source, name.text) is None
