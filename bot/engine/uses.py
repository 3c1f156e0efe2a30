"""A use that a changed definition has left behind, and where to look for one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine.definitions import Upheaval
from bot.engine.pull_request import PullRequest
from bot.engine.splices import Splice
from bot.engine.syntax import Node, Role, Source


@dataclass(frozen=True)
class StaleUse:
    upheaval: Upheaval
    node: Node  # the name, or the arguments or parameters that no longer fit
    reason: str
    fix: Splice | None = None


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
