"""`sweep`: the pull request set out to replace a form, and got most of the way.

It must show that the same edit was made at least twice, and that these edits are a large share of
all the places that had the old form. `migration` says how large.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.sweep.leftovers import leftovers_of
from bot.engine.detectors.sweep.unparsed import in_unparsed_text
from bot.engine.model.results import Kind


def detect(analysis: Analysis) -> Iterator[Outcome]:
    for pattern in analysis.patterns:
        if not pattern.known:
            with analysis.pull.guarded():
                yield from list(leftovers_of(pattern, analysis, Kind.SWEEP))
    yield from in_unparsed_text(analysis)
