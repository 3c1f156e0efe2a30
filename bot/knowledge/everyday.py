"""Tells a mined migration from a change that was right only where it was made.

History shows that `zeros` became `ones` a few times, not that it should everywhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from bot.engine.compiling import compile_record
from bot.engine.matching import Matcher
from bot.engine.paths import PathFilter
from bot.engine.project import Project
from bot.engine.results import Options
from bot.engine.search import clues_for, matches_in
from bot.engine.snapshot import Snapshot
from bot.languages import all_languages
from rules_store.catalog import ORIGIN
from rules_store.record import PatternRecord

_PLACES_PER_INSTANCE = 3
_FEW_PLACES = 10


def is_mined(record: PatternRecord) -> bool:
    """As against one that somebody wrote down, or asked to have remembered."""
    return not record.is_remembered and record.origin != ORIGIN


def everyday_ids(records: Sequence[PatternRecord], tree: Snapshot, options: Options) -> set[str]:
    """The mined patterns whose old form is far more common than the change ever was."""
    mined = list(filter(is_mined, records))
    if not mined:
        return set()
    project = Project(tree, all_languages())
    project.expect_searches(word for record in mined for word in record.words)
    files = PathFilter(project, options)
    return {record.id for record in mined if _is_everyday(record, project, files)}


def _is_everyday(record: PatternRecord, project: Project, files: PathFilter) -> bool:
    language = next(each for each in project.languages if each.name == record.language)
    paths = project.paths_holding(record.words, language)
    if not paths:
        return False
    pattern = compile_record(record, language, project)
    clues, matcher = clues_for(pattern), Matcher(project)
    matches = (
        match
        for source in project.sources(filter(files.is_reviewed, paths))
        for match in matches_in(
            source, pattern, clues.choices[0][0], matcher, in_match=clues.in_match
        )
    )
    most = max(_FEW_PLACES, _PLACES_PER_INSTANCE * record.frequency)
    return next(islice(matches, most, None), None) is not None
