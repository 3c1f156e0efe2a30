"""One name in its several spellings: `max_rows`, `max-rows`, `maxRows`."""

from __future__ import annotations

import re

from rapidfuzz import fuzz

_ALIKE = 60  # of 100
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")


def parts_of(name: str) -> list[str]:
    return [part.lower() for part in _PART.findall(name)]


def is_compound(name: str) -> bool:
    """Made of several words, and so no everyday one."""
    return len(name) > 5 and len(parts_of(name)) > 1 and not name.endswith("__")


def is_alike(old: str, new: str) -> bool:
    if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new):
        return False  # two of a series
    shared = set(parts_of(old)) & set(parts_of(new))
    is_mostly_shared = len(shared) * 2 >= max(len(parts_of(old)), len(parts_of(new)))
    return is_mostly_shared or fuzz.ratio(old.lower(), new.lower()) >= _ALIKE


def spellings_of(name: str) -> list[str]:
    """In the same order for every name."""
    parts = parts_of(name)
    snake, pascal = "_".join(parts), "".join(map(str.capitalize, parts))
    return [snake, "-".join(parts), pascal[:1].lower() + pascal[1:], pascal, snake.upper()]
