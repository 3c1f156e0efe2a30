"""Calls of a definition that the pull request deprecates."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.definitions import Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.renaming import use_of
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    uses_of,
)
from bot.engine.detectors.candidates import Dismissal
from bot.engine.symbols import names
from bot.engine.symbols.deprecation import is_deprecated
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role
from bot.engine.syntax.paths import is_test


def uses_of_deprecated(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    assert upheaval.new is not None
    name = upheaval.name
    if name.endswith("__"):
        return
    for whole in uses_of(upheaval.new, pull):
        node = whole.children[-1] if whole.role is Role.MEMBER else whole
        is_kept = is_test(node.source.path) or pull.wrote([node])
        is_offered = any(_offers_deprecated(each, name) for each in node.ancestors())
        if is_offered:
            yield Dismissal(upheaval, node, "it only passes the deprecated thing on")
        elif whole.is_first_in(Role.CALL) and not is_kept:
            yield use_of(upheaval, node)


def _offers_deprecated(definition: Node, name: str) -> bool:
    """It is deprecated too, or passes the deprecated thing on under the same name."""
    if definition.role not in DEFINITIONS:
        return False
    return names.name_of(definition).lower() == name.lower() or is_deprecated(definition)
