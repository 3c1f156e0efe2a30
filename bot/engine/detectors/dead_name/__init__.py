"""`dead-name`: the pull request took a name away, and some text file still spells it.

It must show the line at which the name, key, flag, path, anchor or address lost its last definition
or reader. Uses in code that are bound to a definition belong to `broken-use`.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Dismissal, Outcome
from bot.engine.detectors.dead_name import (
    addresses,
    anchors,
    conventions,
    dependencies,
    deprecations,
    files,
    members,
    pages,
    tasks,
    words,
)
from bot.engine.detectors.dead_name.losses import outcomes_of
from bot.engine.detectors.dead_name.removals import Removals

_MOST_LISTED = 400


def detect(analysis: Analysis) -> Iterator[Outcome]:
    pull, removals = analysis.pull, Removals(analysis.pull)
    # Of two at one place the first is reported, so those that know most about it come first.
    leftovers = (
        *conventions.leftovers(removals),
        *files.leftovers(pull),
        *pages.leftovers(pull),
        *anchors.leftovers(pull),
        *addresses.leftovers(pull),
        *tasks.leftovers(removals),
        *dependencies.leftovers(pull),
        *words.leftovers(removals),
        *members.leftovers(analysis.upheavals, pull),
        *deprecations.leftovers(analysis.upheavals, removals),
    )
    yield from outcomes_of(leftovers, pull)
    longest = removals.not_written_again()[:_MOST_LISTED]
    gone = (each.loss(each.sites[0]) for each in longest if each.sites)
    for loss in (*gone, *files.losses_in(pull).values(), *anchors.losses_in(pull)):
        yield Dismissal(loss.summary, None)
