"""Which item of a changed sequence became which."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from bot.engine.syntax.nodes import Node, Role, title_of

_TOKEN = re.compile(rb"\w+|[-+*/%<>=!&|]+")
_ALIKE = 0.45  # below this share of tokens, two items are strangers
_FARTHEST_SHIFT = 30  # keeps the search linear in a long run of changed items

Pair = tuple[Node, Node]


def changed_runs(old: Sequence[Node], new: Sequence[Node]) -> Iterator[tuple[range, range]]:
    """What is left between the items that are the same to the letter."""
    before, after = [node.code for node in old], [node.code for node in new]
    shortest = min(len(before), len(after))
    head = next((i for i in range(shortest) if before[i] != after[i]), shortest)
    rest = shortest - head
    tail = next((i for i in range(rest) if before[-1 - i] != after[-1 - i]), rest)
    matcher = SequenceMatcher(None, before[head : len(old) - tail], after[head : len(new) - tail])
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag != "equal":
            yield range(head + i, head + j), range(head + k, head + m)


def pair_up(old: Sequence[Node], new: Sequence[Node]) -> list[Pair]:
    """The pairs, in order, whose likeness adds up to the most."""
    bags = {node: _bag(node) for node in (*old, *new)}
    titles = {node: title_of(node) for node in bags}
    best: dict[tuple[int, int], tuple[float, tuple[int, int], bool]] = {}
    nothing = (0.0, (-1, -1), False)
    for i, one in enumerate(old):
        middle = i * len(new) // len(old)
        reach = _FARTHEST_SHIFT + len(new) // len(old)
        for j in range(max(middle - reach, 0), min(middle + reach + 1, len(new))):
            likeness = _likeness(bags[one], bags[new[j]])
            likeness += bool(titles[one]) and titles[one] == titles[new[j]]
            likeness -= 0.1 * (one.kind != new[j].kind)
            options = [(best.get(at, nothing)[0], at, False) for at in ((i - 1, j), (i, j - 1))]
            if likeness >= _ALIKE:
                diagonal = (i - 1, j - 1)
                options.append((best.get(diagonal, nothing)[0] + likeness, diagonal, True))
            best[i, j] = max(options, key=lambda option: option[0])
    pairs, at = [], (len(old) - 1, len(new) - 1)
    while at in best:
        _, previous, paired = best[at]
        if paired:
            pairs.append((old[at[0]], new[at[1]]))
        at = previous
    return pairs[::-1]


def _bag(node: Node) -> Counter[bytes]:
    return Counter(_TOKEN.findall(node.source.language.comment.sub(b"", node.code) or node.code))


def _likeness(one: Counter[bytes], other: Counter[bytes]) -> float:
    shared = sum(min(one[token], other[token]) for token in one.keys() & other.keys())
    return 2 * shared / (one.total() + other.total() or 1)


def pair_fields(old: Node, new: Node) -> list[Pair]:
    """Pairs the children that fill the same slot. Tokens pair only with their equals."""
    before, after = _slots(old), _slots(new)
    return [(child, after[slot]) for slot, child in before.items() if slot in after]


def _slots(parent: Node) -> dict[tuple[str, int], Node]:
    seen: Counter[str] = Counter()
    found = {}
    for child in parent.children:
        is_clause = child.role in (Role.TOKEN, Role.BLOCK) or child.kind.endswith("_clause")
        name = child.kind if is_clause else child.field or ""
        if child.field == "attribute" and child.children:
            name = child.children[0].text  # of an element, in any order
        seen[name] += 1
        found[name, seen[name]] = child
    return found
