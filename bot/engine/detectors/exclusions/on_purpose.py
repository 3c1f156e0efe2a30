"""Places that keep the old form on purpose."""

from __future__ import annotations

import re
from collections.abc import Set

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.exclusions.replacement import is_inside_replacement
from bot.engine.patterns.context import Context, Position
from bot.engine.patterns.terms import Reference, leaves_in
from bot.engine.symbols.deprecation import is_deprecated
from bot.engine.syntax.nodes import DEFINITIONS, Node
from bot.engine.syntax.paths import is_marked_ignored, is_test

MARKED = "a comment says to ignore it"
FALLBACK = "it is a fallback for where the new form is missing"
_CHOICES = ("if_statement", "try_statement", "conditional_expression", "ternary_expression")
_SILENCED = re.compile(rb"# noqa: ?UP\d|eslint-disable-line|biome-ignore")
_FEATURE_TEST = re.compile(rb"(?i)version|hasattr|typeof|(Import|Attribute|ModuleNotFound)Error")


def must_stay(place: Context) -> str | None:
    if is_marked_ignored(place.first):
        return MARKED
    if _is_fallback(place):
        return FALLBACK
    if is_inside_replacement(place):
        return "it is the body of the replacement itself"
    around = (node for node in place.first.ancestors() if node.role in DEFINITIONS)
    if not place.is_in_annotation and any(map(is_deprecated, around)):
        return "it is in a deprecated function or class"
    return None


def kept_on_purpose(place: Context, pull: PullRequest) -> str | None:
    pattern, in_test = place.pattern, is_test(place.first.source.path)
    if not pattern.edits:
        return None
    is_deprecated_here = not pull.words_deprecated.isdisjoint(pattern.edits[0].gist[0])
    if in_test and is_deprecated_here and not pattern.is_made_only_in_tests:
        return "it tests the old form, which this pull request deprecates and keeps"
    if _SILENCED.search(place.first.source.line_at(place.first.start)):
        return "a comment silences a linter on its line, so it was left on purpose"
    if _respells_for_another_file(place):
        return "the examples only respelt a name, which is each file's own affair"
    return None


def _is_fallback(place: Context) -> bool:
    pattern = place.pattern
    old, new = (
        {leaf.node.last_name for leaf in leaves_in(side) if isinstance(leaf, Reference)}
        for side in (pattern.before, pattern.after or ())
    )
    if place.position is Position.IMPORT and pattern.after:
        old, new = {place.first.code.decode()}, {pattern.after[0].node.code.decode()}
    return bool(old - new) and is_fallback(place.first, new - old)


def is_fallback(node: Node, new_names: Set[str]) -> bool:
    """In one branch of a test or a `try` for what is available, whose other branch is new."""
    for outer in node.ancestors():
        if outer.role in DEFINITIONS:
            break
        if outer.kind in _CHOICES:
            condition = outer.child("condition") or outer
            is_guard = _FEATURE_TEST.search(condition.code) is not None
            if is_guard and any(next(outer.source.offsets_of(n, outer), 0) for n in new_names):
                return True
    return False


def _respells_for_another_file(place: Context) -> bool:
    pattern = place.pattern
    if pattern.holds_anywhere or not pattern.is_respelling:
        return False
    old, new = pattern.before[0], (pattern.after or ())[0]
    is_own = isinstance(old, Reference) and old.symbol[0].startswith(".")
    # A longer way to the repository's own name may be the only one that is going to last.
    is_qualified = is_own and len(new.node.dotted() or ()) > len(old.node.dotted() or ())
    return not (is_qualified or place.first.source.path in pattern.paths)
