"""`orphan`: the pull request removed the last use of something private, and left the thing.

It must show the use that was removed, and that no other is left. What was unused before is not
this pull request's affair, and a public name may have users elsewhere.
"""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.orphan.definitions import unused_definitions
from bot.engine.detectors.orphan.dependencies import unused_dependencies


def detect(analysis: Analysis) -> Iterator[Outcome]:
    yield from unused_definitions(analysis.pull)
    yield from unused_dependencies(analysis.pull)
