"""A few words about a record, for a list."""

from __future__ import annotations

from bot.knowledge.pattern_files import FOLDER, WRITTEN_IN
from rules_store.record import PatternRecord


def source_of(record: PatternRecord) -> str:
    if record.origin.startswith(f"{WRITTEN_IN} {FOLDER}/"):
        return "file"
    if record.landings:
        return "retired" if record.is_retired else "history"
    return "catalog" if record.is_shipped else "imported"


def on_one_line(template: str) -> str:
    lines = (" ".join(line.split()) for line in template.split("\n"))
    return " ⏎ ".join(filter(None, lines)) or "(nothing)"
