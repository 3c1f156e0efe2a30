"""Copied code: the same place in a near copy of an edited function, with its own names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from bot.engine.change.pull_request import PullRequest
from bot.engine.diff.edits import Edit
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.search.occurrences import matches_around
from bot.engine.symbols import names
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, words_in

NEAR_COPY = 0.8  # the share of leaves that two functions have in common, in order
_FEWEST_LEAVES = 24  # shorter functions are alike by chance
_MOST_BYTES = 8_000
_MOST_FILES = 30
_SHARE_OF_WORDS = 0.7


@remembered
def _leaves(function: Node) -> list[Node]:
    return [node for node in function.walk() if node.text]


@remembered
def _spelling(function: Node) -> list[str]:
    """The leaves, with every variable of the function's own spelt alike."""
    own = {leaf.text for leaf in _leaves(function) if names.is_declaration(leaf)}
    return ["" if n.role is Role.NAME and n.text in own else n.text for n in _leaves(function)]


def likeness(one: Node, other: Node) -> float:
    """Of their code, whatever their comments and docstrings."""
    if any(each.end - each.start > _MOST_BYTES for each in (one, other)):
        return 0.0
    ours, theirs = _bag(one), _bag(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


@remembered
def _bag(function: Node) -> frozenset[tuple[str, int]]:
    counts = Counter(_spelling(function))
    return frozenset((text, n) for text, count in counts.items() for n in range(count))


def twin_matches(pattern: Pattern, pull: PullRequest) -> Iterator[Match]:
    edit, example = pattern.edits[0], pattern.examples[0]
    function = edit.site.enclosing_function or edit.site
    if function.role is not Role.FUNCTION or function.end - function.start > _MOST_BYTES:
        return
    if len(_leaves(function)) < _FEWEST_LEAVES:
        return
    inside = [leaf for leaf in _leaves(function) if any(n.contains(leaf) for n in example.nodes)]
    copies = list(_functions_like(function, edit, pull))
    # A copy with the same name does the same job, which makes the others mere relatives.
    namesakes = [each for each in copies if names.name_of(each) == names.name_of(function)]
    for twin in namesakes or copies:
        matcher = SequenceMatcher(None, _spelling(function), _spelling(twin), autojunk=False)
        if matcher.ratio() < NEAR_COPY:
            continue
        ours, theirs = _leaves(function), _leaves(twin)
        partners = {
            ours[i + k]: theirs[j + k]
            for i, j, size in matcher.get_matching_blocks()
            for k in range(size)
        }
        if not inside or any(leaf not in partners for leaf in inside):
            continue
        votes = Counter((a.text, b.text) for a, b in partners.items() if a.role is Role.NAME)
        renames = {old: new for (old, new), _ in reversed(votes.most_common())}
        start, end = partners[inside[0]], partners[inside[-1]]
        finder = replace(pull.matcher(), renames=renames)
        for match in matches_around([start], pattern, finder, in_match=True):
            if match.nodes[0].contains(start) and match.nodes[-1].contains(end):
                yield match
                break


def _has_most_of(words: list[bytes], content: bytes) -> bool:
    return sum(word in content for word in words) >= _SHARE_OF_WORDS * len(words)


def _functions_like(function: Node, edit: Edit, pull: PullRequest) -> Iterator[Node]:
    """Found by the words nearest to the edit that are not the function's own variables."""
    distance: dict[str, int] = {}
    for leaf, spelt in zip(_leaves(function), _spelling(function), strict=True):
        if (
            leaf.role in (Role.NAME, Role.LABEL)
            and spelt
            and words_in(spelt.encode()) == [spelt.encode()]
        ):
            distance[spelt] = min(
                distance.get(spelt, _MOST_BYTES), abs(leaf.start - edit.site.start)
            )
    nearest = sorted(sorted(distance, key=lambda word: distance[word])[:4], key=len, reverse=True)
    if not nearest:
        return
    home = edit.result.source.path
    paths = pull.head.paths_near(home, nearest)
    if len(paths) > _MOST_FILES:
        paths = pull.head.paths_near(home, list(distance)[:40])[:_MOST_FILES]
    edited = {
        new
        for diff in pull.diffs.values()
        for old, new in diff.counterparts.items()
        if old is function
    }
    # Parsing is the dear part, and a file with a near copy has most of the function's words.
    words = [word.encode() for word in distance]
    paths = [path for path in paths if _has_most_of(words, pull.head.content_of(path))]
    for source in pull.head.sources(filter(pull.files.is_reviewed, paths)):
        around = (leaf.enclosing_function for leaf in source.identifiers(nearest[0]))
        for other in dict.fromkeys(around):
            if other and other not in edited and likeness(function, other) >= NEAR_COPY:
                yield other
