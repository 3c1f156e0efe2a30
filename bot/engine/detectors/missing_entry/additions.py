"""How a new member is reported."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.model.ids import short_id
from bot.engine.model.results import PatternSummary, Place

LACKING = ("place lacks it", "places lack it")
MAY_NOT_BELONG = "it may not belong there"


def summary_of_addition(member: str, places: Sequence[Place]) -> PatternSummary:
    id, evidence = short_id("p", "entry", member), f"added {len(places)} times here"
    return PatternSummary(id, "", "", member, evidence, tuple(places), ("", member))
