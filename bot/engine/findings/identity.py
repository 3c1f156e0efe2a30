"""A place's id: from its code and its function, not its line, so that it may move."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from bot.engine.change.definitions import Upheaval
from bot.engine.detectors.candidates import Passage
from bot.engine.findings.drafts import Draft
from bot.engine.model.ids import short_id
from bot.engine.model.secrets import masked
from bot.engine.patterns.pattern import Pattern
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Source
from bot.engine.syntax.text import Text


def ids_of_drafts(drafts: Sequence[Draft]) -> list[list[str]]:
    """For one file. A place has its own id, then those that its twins would have given it."""
    seen: Counter[tuple[str, ...]] = Counter()
    fixed_lines = cache(_fixed_lines)
    found = []
    for draft in drafts:
        ids: dict[str, str] = {}
        # A changed definition stays from push to push, while the pattern that mends it may not.
        claims = (draft.candidate, *draft.twins)
        for each in sorted(claims, key=lambda claim: not isinstance(claim.subject, Upheaval)):
            node, subject = each.nodes[0], each.subject.id
            if subject in ids:
                continue
            unit, line = place_of(node).unit, _squeezed_line(node)
            key = (subject, node.source.path, unit, line)
            seen[key] += 1
            # Equal lines are told apart by their order, which must hold when one of them is fixed.
            done = fixed_lines(each.pattern, node.source)[unit, line] if each.pattern else []
            ids[subject] = short_id("f", *key, str(seen[key] + sum(at < node.start for at in done)))
        found.append(list(ids.values()))
    return found


def ids_of_passages(passages: Sequence[Passage]) -> dict[Passage, str]:
    seen: Counter[tuple[str, ...]] = Counter()
    ids = {}
    for each in passages:
        key = (each.subject.id, each.file.path, _squeezed(each.file, each.start))
        ids[each] = short_id("f", *key, str(seen[key]))
        seen[key] += 1
    return ids


def _squeezed(file: Text, offset: int) -> str:
    """An id is public, and would confirm a guess at a secret on its line."""
    return "".join(masked(file.path, file.line_at(offset).decode()).split())


def _squeezed_line(node: Node) -> str:
    return "".join(node.source.line_at(node.start).decode().split())


def _fixed_lines(pattern: Pattern, source: Source) -> dict[tuple[str, str], list[int]]:
    """Where the examples are, by their function and their line as it was."""
    found = defaultdict(list)
    for edit, example in pattern.examples_in.get(source, ()):
        key = place_of(edit.result).unit, _squeezed_line(example.nodes[0])
        found[key].append(edit.result.start)
    return found
