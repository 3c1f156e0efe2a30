"""A use that a changed definition has left behind, and where to look for one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from bot.engine import classes, names
from bot.engine.definitions import Upheaval
from bot.engine.pull_request import PullRequest
from bot.engine.splices import Splice
from bot.engine.syntax import Node, Role, Source

_MOST_FILES_ASKED = 10


@dataclass(frozen=True)
class StaleUse:
    upheaval: Upheaval
    node: Node  # the name, or the arguments or parameters that no longer fit
    reason: str
    fix: Splice | None = None
    is_guess: bool = False  # what the pull request did at other uses comes first


def sources_with(word: str, upheaval: Upheaval, pull: PullRequest) -> Iterator[Source]:
    language = (
        upheaval.old.source.language if upheaval.old else pull.base.language_of(upheaval.old_path)
    )
    assert language is not None
    paths = pull.head.paths_holding([word], language)
    return pull.head.sources(filter(pull.files.is_reviewed, paths))


def whole_of(name: Node) -> Node:
    parent = name.parent
    return parent if name.role is Role.LABEL and parent and parent.role is Role.MEMBER else name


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
        return classes.is_stored(parent)
    return not (parent.role is Role.KEYED and parent.kind != "pair")


def is_respelt(old: str, new: str) -> bool:
    return SequenceMatcher(None, old.lower(), new.lower()).ratio() > 0.6


def is_global_elsewhere(name: str, source: Source, pull: PullRequest) -> bool:
    """The platform or a test runner has it, if a file that was not edited relies on that."""
    if not source.language.has_platform_globals:
        return False
    paths = (p for p in pull.head.paths_holding([name], source.language) if p not in pull.diffs)
    others = pull.head.sources(islice(paths, _MOST_FILES_ASKED))
    return any(names.is_unbound(node) for other in others for node in other.identifiers(name))
