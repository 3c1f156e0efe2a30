"""Which word a mistyped one was meant to be."""

from __future__ import annotations

from collections.abc import Iterable

from rapidfuzz import fuzz, process


def nearest(word: str, choices: Iterable[str], least_likeness: int = 0) -> str | None:
    """Likeness runs from 0 to 100."""
    found = process.extractOne(
        word.lower(), list(choices), scorer=fuzz.ratio, score_cutoff=least_likeness
    )
    return found[0] if found else None
