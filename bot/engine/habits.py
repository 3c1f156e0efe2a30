"""What the examples have in common by habit, and how surprising a place is that breaks with it.

Three examples in one setting say little about the next; thirty say a lot. A missed place is as
likely to show something new as each example was to be the only one of its kind.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence

from bot.engine import names
from bot.engine.context import Context
from bot.engine.syntax import Node, Role

_BITS_OF_FULL_SURPRISE = 3
_BITS_BY_CHANCE = 0.5


class Habits:
    def __init__(self, examples: Sequence[Context]) -> None:
        self._functions = Counter(map(_function_name, examples))
        settings = [_setting(example) for example in examples]
        self._settings = {key: Counter(each[key] for each in settings) for key in settings[0]}

    def surprise_at_function(self, place: Context) -> float:
        return _surprise(_function_name(place), self._functions)

    def surprise_at_setting(self, place: Context) -> float:
        setting = _setting(place)
        return max(_surprise(setting[key], seen) for key, seen in self._settings.items())


def _surprise(value: Hashable, seen: Counter[Hashable]) -> float:
    if value in seen:
        return 0
    chance = (1 + sum(count == 1 for count in seen.values())) / (1 + seen.total())
    return max(-math.log2(chance) - _BITS_BY_CHANCE, 0) / _BITS_OF_FULL_SURPRISE


def _function_name(place: Context) -> Hashable:
    return names.name_of(names.named_function_around(place.first))


def _setting(place: Context) -> dict[str, Hashable]:
    node, parent = place.first, place.first.parent
    assert parent is not None
    arguments = node.siblings[-1].children if node.is_first_in(Role.CALL) else []
    return {
        "slot": (parent.kind, node.field),
        "outer": parent.parent.kind if parent.parent and not node.is_statement else "",
        "statement": node.statement.kind,
        "passed to": place.taker,
        "member": parent.last_name if node.is_first_in(Role.MEMBER) else "",
        "operand": place.counterpart if node.role is Role.LITERAL else "",
        "arguments": len(arguments),
        "first argument": arguments[0].kind if arguments else "",
        **{name: _sort_of(run[0]) if run else "" for name, run in place.match.holes.items()},
    }


def _sort_of(filling: Node) -> str:
    """What is called says what the code does, so there the name itself counts."""
    is_called = filling.is_first_in(Role.CALL) or filling.role is Role.LABEL
    if filling.role is Role.CALL:
        return filling.children[0].last_name
    return filling.last_name if is_called else filling.kind
