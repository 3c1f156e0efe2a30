"""`copy`: text that the pull request corrected has a copy, which it did not correct.

It must show the correction, and the same old text in the same surroundings. A misspelling or a
link is the same anywhere.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.copy.functions import in_near_copies
from bot.engine.detectors.copy.passages import in_copied_passages
from bot.engine.detectors.copy.words import of_links, of_misspellings, of_removed_links


def detect(analysis: Analysis) -> Iterator[Outcome]:
    for find in (in_near_copies, of_misspellings, of_links, of_removed_links, in_copied_passages):
        yield from find(analysis)
