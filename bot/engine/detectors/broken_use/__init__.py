"""`broken-use`: a place is bound to a definition that the pull request changed.

It must show the definition, what became of it, and that the place's name resolves to it.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use import gone, parameters, renamed_uses, signatures
from bot.engine.detectors.broken_use.documents import examples_in_documents
from bot.engine.detectors.broken_use.mending import Models
from bot.engine.detectors.broken_use.uses import StaleUse
from bot.engine.detectors.candidates import Dismissal, Outcome
from bot.engine.detectors.exclusions.on_purpose import MARKED
from bot.engine.syntax.nodes import Node
from bot.engine.syntax.paths import is_marked_ignored


def detect(analysis: Analysis) -> Iterator[Outcome]:
    pull, upheavals = analysis.pull, analysis.upheavals
    shared = (each for each in upheavals if each.fate is not Fate.OUTGROWN)
    pull.head.expect_searches(each.name for each in shared if each.is_top_level or each.owner)
    uses: dict[Node, StaleUse] = {}
    for use in _stale_uses(analysis):
        uses.setdefault(use.node, use)
    models = Models(analysis)
    for use in uses.values():
        if is_marked_ignored(use.node):
            yield Dismissal(use.upheaval, use.node, MARKED)
        else:
            yield from models.ways_to_mend(use)
    yield from parameters.not_handed_down(analysis)
    yield from examples_in_documents(upheavals, pull)


def _stale_uses(analysis: Analysis) -> Iterator[StaleUse]:
    yield from renamed_uses.definitions_left_behind(analysis.upheavals, analysis.pull)
    for upheaval in analysis.upheavals:
        yield from _left_by(upheaval, analysis.pull)


def _left_by(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    match upheaval.fate:
        case Fate.REMOVED | Fate.RENAMED:
            yield from gone.uses_of_gone(upheaval, pull)
        case Fate.DEPRECATED:
            yield from gone.uses_of_deprecated(upheaval, pull)
        case Fate.RESHAPED:
            yield from signatures.unfit_uses(upheaval, pull)
        case Fate.OUTGROWN:
            yield from signatures.outgrown_parameters(upheaval, pull)
