"""`copy`: text that the pull request corrected has a copy, which it did not correct.

It must show the correction, and the same old text in the same surroundings. A misspelling or a
link is the same anywhere.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Dismissal, Outcome
from bot.engine.detectors.copy.functions import in_near_copies
from bot.engine.detectors.copy.passages import in_copied_passages
from bot.engine.detectors.copy.words import of_links, of_misspellings, of_removed_links
from bot.engine.detectors.wording import summary_of, wording_of

_MOST_LISTED = 100


def detect(analysis: Analysis) -> Iterator[Outcome]:
    for find in (in_near_copies, of_misspellings, of_links, of_removed_links, in_copied_passages):
        yield from find(analysis)
    for examples in islice(wording_of(analysis).alike.values(), _MOST_LISTED):
        yield Dismissal(summary_of(examples), None)
