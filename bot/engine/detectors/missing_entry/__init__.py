"""`missing-entry`: the pull request added a member to parallel lists or classes, but not to all.

It must show the member being added at least twice, and that this place has the company which the
member was given there.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.missing_entry.lists import lists_without_a_member
from bot.engine.detectors.missing_entry.subclasses import classes_without_a_method


def detect(analysis: Analysis) -> Iterator[Outcome]:
    yield from classes_without_a_method(analysis.pull)
    yield from lists_without_a_member(analysis)
