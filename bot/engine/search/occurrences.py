"""Finds a pattern's old form: picks files by words, then looks only around each occurrence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.engine.change.pull_request import PullRequest
from bot.engine.model import limits
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.matching import Match, Matcher
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Reference, Tree, leaves_in, words_of
from bot.engine.symbols import names
from bot.engine.symbols.names import is_distinctive
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, Source
from bot.engine.syntax.paths import spec_of


@dataclass(frozen=True)
class _Clues:
    """Where to look. A file must have all the words of one of the choices."""

    choices: tuple[tuple[str, ...], ...]  # the first word of each is where matching starts
    is_telling: bool  # if not, the old form is everyday code, and only the edited files count
    in_match: bool  # whether that word is part of the match, or only in its statement


def matches_of(
    pattern: Pattern,
    pull: PullRequest,
    examples: Sequence[Context] = (),
    paths: Iterable[str] | None = None,
) -> Iterator[Match]:
    """In the head, or in those of its files. The ones near the examples are searched first."""
    clues, matcher = _clues_for(pattern, examples), pull.matcher(by_spelling=pattern.is_respelling)
    if paths is None and not (clues.is_telling or pattern.holds_anywhere):
        earlier = (each.file for each in pattern.known.instances) if pattern.known else ()
        paths = pattern.paths.union(earlier)
    words_in_file = defaultdict(list)
    for words in clues.choices:
        for path in pull.head.paths_holding(words, pattern.language) if paths is None else paths:
            words_in_file[path].append(words[0])
    ordered = sorted(words_in_file, key=lambda path: (not pattern.is_near_an_example(path), path))
    found: set[tuple[Node, ...]] = set()
    for source in pull.head.sources(_paths_for(pattern, ordered, pull)):
        if len(found) >= limits.PLACES_PER_PATTERN:
            pull.hit_limit(f"only {limits.PLACES_PER_PATTERN:,} places of a change were judged")
            return
        own: dict[tuple[Node, ...], Match] = {}
        with pull.guarded(source.path):
            for word in words_in_file[source.path]:
                matches = _matches_in(source, pattern, word, matcher, in_match=clues.in_match)
                own |= {each.nodes: each for each in matches}
        found.update(own)
        yield from own.values()


def expect_searches_for(patterns: Iterable[Pattern], pull: PullRequest) -> None:
    clues = (_clues_for(each, examples_of(each)) for each in patterns)
    pull.head.expect_searches(words[0] for c in clues if c.is_telling for words in c.choices)


def _clues_for(pattern: Pattern, examples: Sequence[Context]) -> _Clues:
    leaves = leaves_in(pattern.before)
    named = [leaf for leaf in leaves if leaf.node.role not in (Role.TOKEN, Role.SELF)]
    own = _longest_first(word for leaf in named for word in _longest_first(words_of(leaf))[:3])
    owners = {each.owner[-1] if each.owner else "" for each in examples}
    is_unnamed = all(leaf.node.role is Role.LITERAL for leaf in named)
    is_argument = is_unnamed and any(each.changes_arguments for each in examples)
    is_tied = pattern.placement is Placement.INTO or not own or is_argument
    if is_tied and owners and all(map(str.isidentifier, owners)):
        words = sorted(owners)
        choices = tuple((word, *own) for word in words)
        return _Clues(choices, is_telling=True, in_match=False)
    labels = {each.label for each in examples}
    if (
        own
        and pattern.before[0].node.role is Role.LITERAL
        and len(labels) == 1
        and all(map(str.isidentifier, labels))
    ):
        return _Clues(((*own, *labels),), is_telling=True, in_match=True)
    if own:
        is_telling = any(map(_is_telling, named)) or _is_long_and_unbound(pattern)
        return _Clues((own,), is_telling=is_telling, in_match=True)
    keywords = _longest_first(word for leaf in leaves for word in words_of(leaf))
    if keywords and _is_idiom(pattern):
        return _Clues((keywords,), is_telling=True, in_match=True)
    held = [{n.text for n in e.first.statement.walk(into_blocks=False)} for e in examples]
    around = _longest_first(filter(str.isidentifier, set.intersection(*held))) if held else ()
    word = next(filter(is_distinctive, around), "")
    return _Clues(((word,),), is_telling=is_distinctive(word), in_match=False)


def _is_long_and_unbound(pattern: Pattern) -> bool:
    """Plain words, but several of them, or a whole string; and none is some function's own."""
    nodes = [leaf.node for leaf in leaves_in(pattern.before)]
    is_long = len(nodes) > 2 or any(node.kind == "text" and len(node.text) > 4 for node in nodes)
    return is_long and all(node.role is not Role.NAME for node in nodes)


def _longest_first(words: Iterable[str]) -> tuple[str, ...]:
    """A long word is likely to be a rare one."""
    return tuple(sorted(set(words), key=lambda word: (-len(word), word)))


def _is_telling(leaf: Reference | Tree) -> bool:
    if isinstance(leaf, Reference) or leaf.is_global or leaf.node.role is Role.LABEL:
        return True
    text = leaf.node.text
    return (
        is_distinctive(text)
        or (leaf.node.kind == "text" and len(text) > 6)
        or leaf.node.is_first_in(Role.CALL)
    )


def _is_idiom(pattern: Pattern) -> bool:
    """Made of keywords alone, but in a shape that is rare."""
    is_definition = any(term.node.role in DEFINITIONS for term in pattern.before)
    return not is_definition and len(leaves_in(pattern.before)) > 1


def _paths_for(pattern: Pattern, paths: Iterable[str], pull: PullRequest) -> Iterator[str]:
    """Those of the paths where the pattern applies, and could match."""
    globs = pattern.known.paths if pattern.known else ()
    references = (leaf for leaf in leaves_in(pattern.before) if isinstance(leaf, Reference))
    of_libraries = [each.symbol for each in references if not each.symbol[0].startswith(".")]

    def may_name_them(path: str) -> bool:
        content = pull.head.content_of(path)
        return all(pattern.language.may_name(content, symbol) for symbol in of_libraries)

    return (
        path
        for path in paths
        if pull.head.language_of(path) is pattern.language
        and (not globs or spec_of(globs).match_file(path))
        and (path in pull.diffs or may_name_them(path))
        and pull.files.is_reviewed(path)
    )


def _matches_in(
    source: Source, pattern: Pattern, word: str, matcher: Matcher, *, in_match: bool
) -> Iterator[Match]:
    if not word:
        yield from filter(
            None, (matcher.match(pattern.before, n) for n in source.root.walk() if n.parent)
        )
        return
    leaves = source.leaves_with(word)
    if any(isinstance(leaf, Reference) for leaf in leaves_in(pattern.before)) or not in_match:
        leaves += _aliases(leaves)
    yield from matches_around(leaves, pattern, matcher, in_match=in_match)


def _aliases(leaves: list[Node]) -> list[Node]:
    """The uses of the other names that imports give to the word."""
    found = []
    for leaf in leaves:
        item = (
            leaf.parent.parent if leaf.parent and leaf.parent.kind == "dotted_name" else leaf.parent
        )
        alias = item.children[-1] if item else leaf
        if (
            alias.text != leaf.text
            and alias.role is Role.NAME
            and leaf.source.language.imported_as(alias)
        ):
            found += leaf.source.identifiers(alias.text) if names.is_declaration(alias) else []
    return found


def matches_around(
    leaves: Iterable[Node], pattern: Pattern, matcher: Matcher, *, in_match: bool
) -> Iterator[Match]:
    tried: set[Node] = set()
    for leaf in leaves:
        for start in _starts(leaf, pattern, in_match=in_match):
            if start not in tried:
                tried.add(start)
                if match := matcher.match(pattern.before, start):
                    yield match


def _starts(leaf: Node, pattern: Pattern, *, in_match: bool) -> Iterator[Node]:
    if not in_match:
        yield from leaf.statement.walk(into_blocks=False)
        return
    reach = len(pattern.before) - 1
    reach += 3 if reach and pattern.before[0].node.is_statement else 0
    for node in (leaf, *leaf.ancestors()):
        if node.parent is not None:
            yield from node.siblings[max(node.index - reach, 0) : node.index + 1]
    statement = leaf.statement
    if any(n.role is Role.ASSIGNMENT for n in statement.children[:2]):  # the value may be passed on
        for later in statement.siblings[statement.index + 1 : statement.index + 2]:
            yield from later.walk(into_blocks=False)
