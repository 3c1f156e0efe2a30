"""Writes records as a pattern file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import yaml

from bot.engine.patterns.compiling import HOLE
from bot.knowledge.file_format import FIELDS
from rules_store.record import PatternRecord


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_code(self, text: str) -> yaml.ScalarNode:
        # A file name that is not UTF-8 has no form in YAML.
        text = text.encode(errors="replace").decode()
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_code)


def yaml_text(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)


def pattern_file_text(records: Iterable[PatternRecord], *, with_history: bool) -> str:
    return "\n".join(yaml_text([_entry(record, with_history)]) for record in records)


def _entry(record: PatternRecord, with_history: bool) -> dict[str, Any]:
    data = record.to_data()
    entry = {key: data.pop(field) for key, field in FIELDS.items() if field in data}
    if with_history:
        return entry | {"history": data}
    return entry if HOLE.search(record.before) else entry | {"exact": True}
