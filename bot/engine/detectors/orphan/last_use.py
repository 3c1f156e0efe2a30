"""How an orphan is reported."""

from __future__ import annotations

from bot.engine.detectors.candidates import Passage
from bot.engine.model.ids import short_id
from bot.engine.model.results import Fact, Kind, PatternSummary, Place
from bot.engine.search.words import Mention

_LEFT = ("place still provides it", "places still provide it")


def orphaned(name: str, last_use: Place, left: Mention, doubt: str) -> Passage:
    id = short_id("p", "orphan", last_use.path, name)
    subject = PatternSummary(id, "", name, "", "lost its last use here", (), (name, ""))
    wording = "the last use of {0} was removed {here}"
    fact = Fact(wording, (name,), last_use, is_in_base=True, remainder=_LEFT)
    return Passage(Kind.ORPHAN, subject, fact, left.file, left.start, left.end, doubt=doubt)
