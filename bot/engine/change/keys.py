"""Keys of plain objects that the pull request renamed both where they are given and where read."""

from __future__ import annotations

from collections import defaultdict

from bot.engine.change.definitions import Fate, Upheaval, renaming_in
from bot.engine.change.pull_request import PullRequest
from bot.engine.syntax.nodes import Node, Role


def renamed_keys(pull: PullRequest) -> dict[Upheaval, list[Node]]:
    """Each with the places that now have its new name."""
    pairs: dict[tuple[str, str], list[tuple[Node, Node]]] = defaultdict(list)
    edits = (edit for diff in pull.diffs.values() for edit in diff.smallest)
    for old, new in filter(None, map(renaming_in, edits)):
        if old.role is Role.LABEL:
            pairs[old.text, new.text].append((old, new))
    found = {}
    for (name, _), own in pairs.items():
        given = [(old, new) for old, new in own if is_given_key(new)]
        if given and any(new.parent and new.parent.role is Role.MEMBER for _, new in own):
            found[Upheaval(Fate.RENAMED, name, *given[0])] = [new for _, new in own]
    return found


def is_given_key(label: Node) -> bool:
    return (
        label.is_first_in(Role.KEYED) and label.parent is not None and label.parent.kind == "pair"
    )
