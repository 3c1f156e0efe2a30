"""Tells a mined migration from a change that was right only where it was made.

History shows that `zeros` became `ones` a few times, not that it should everywhere.
"""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.sweep.migration import Tally
from bot.engine.model.results import Options
from bot.engine.model.snapshot import Snapshot
from bot.engine.patterns.compiling import compile_record
from bot.engine.search.occurrences import matches_of
from bot.engine.syntax.project import Project
from bot.languages import all_languages
from rules_store.record import PatternRecord

_FEW_PLACES = 10  # so few are quick to read, whatever their share


def is_mined(record: PatternRecord) -> bool:
    """As against one that somebody wrote down, or asked to have remembered."""
    return not (record.is_remembered or record.is_shipped)


def everyday_ids(records: Sequence[PatternRecord], tree: Snapshot, options: Options) -> set[str]:
    """The mined patterns whose old form is far more common than the change ever was."""
    mined = list(filter(is_mined, records))
    if not mined:
        return set()
    project = Project(tree, all_languages())
    project.expect_searches(word for record in mined for word in record.words)
    whole = PullRequest(project, project, (), options)
    return {record.id for record in mined if _is_everyday(record, whole)}


def _is_everyday(record: PatternRecord, tree: PullRequest) -> bool:
    language = next(each for each in tree.head.languages if each.name == record.language)
    if not tree.head.paths_holding(record.words, language):
        return False
    matches = matches_of(compile_record(record, language, tree.head), tree)
    tallies = (Tally(record.frequency, left) for left, _ in enumerate(matches, 1))
    return any(each.left > _FEW_PLACES and each.is_everyday for each in tallies)
