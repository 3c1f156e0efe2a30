"""The catalog as it is written, with its examples.

A review reads only the index made from it. `python -m bot.knowledge.catalog` writes that again.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace

from bot.knowledge.file_format import read_file
from bot.knowledge.pattern_files import PatternFiles
from bot.knowledge.usual_imports import UsualImports
from rules_store.catalog import INDEX, INDEXED_FIELDS
from rules_store.merging import merged
from rules_store.record import CATALOG_ORIGIN, PatternRecord


def catalog_files() -> PatternFiles:
    found = PatternFiles()
    for file in sorted(INDEX.parent.glob("*.yml")):
        found.add(read_file(f"catalog/{file.name}", file.read_bytes(), UsualImports()))
    found.entries = [
        replace(entry, record=replace(entry.record, origin=CATALOG_ORIGIN, is_remembered=False))
        for entry in found.entries
    ]
    return found


def with_examples(records: Sequence[PatternRecord]) -> list[PatternRecord]:
    """Gives those that come from the index their examples back."""
    has_shipped = any(record.is_shipped for record in records)
    shipped = {each.id: each for each in catalog_files().records} if has_shipped else {}
    return [
        merged(record, shipped[record.id]) if record.is_shipped and record.id in shipped else record
        for record in records
    ]


def index_text(catalog: PatternFiles) -> str:
    rows = ({name: getattr(each, name) for name in INDEXED_FIELDS} for each in catalog.records)
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"


if __name__ == "__main__":
    written = catalog_files()
    if written.mistakes:
        sys.exit("\n".join(map(str, written.mistakes)))
    INDEX.write_text(index_text(written))
