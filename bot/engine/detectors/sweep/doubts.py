"""What makes one place of a sweep a hint."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.change.analysis import Analysis
from bot.engine.patterns.context import Context


def doubt_about(place: Context, examples: Sequence[Context], analysis: Analysis) -> str:
    return ""
