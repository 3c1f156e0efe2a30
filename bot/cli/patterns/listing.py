"""`superpattern patterns list`."""

from __future__ import annotations

import json
import shutil
import sys
from argparse import Namespace

import pygit2

from bot.cli.known import NONE_KNOWN, Known
from bot.cli.text import print_lines
from bot.knowledge.describing import on_one_line, source_of
from rules_store.record import PatternRecord


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    records = Known(repository).chosen(arguments.patterns, catalog=arguments.catalog)
    records.sort(key=lambda record: (-record.frequency, record.id))
    if arguments.format == "json":
        print(json.dumps(list(map(_data, records)), indent=2))
    elif records:
        _print_table(records)
    else:
        print(NONE_KNOWN, file=sys.stderr)
    return 0


def _data(record: PatternRecord) -> dict[str, object]:
    return {
        "id": record.id,
        "language": record.language,
        "source": source_of(record),
        "frequency": record.frequency,
        "non_data_size": record.non_data_size,
        "before": record.before,
        "after": record.after,
        "imports": record.imports,
        "message": record.reason,
    }


def _print_table(records: list[PatternRecord]) -> None:
    rows = [("Id", "Frequency", "Source", "Change")]
    rows += [
        (
            r.id,
            str(r.frequency),
            source_of(r),
            f"{on_one_line(r.before)}  ->  {on_one_line(r.after)}",
        )
        for r in records
    ]
    width = max(len(row[0]) for row in rows)
    lines = [
        f"{id:{width}}  {count:>9}  {source:8}  {change}" for id, count, source, change in rows
    ]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns
        lines = [line if len(line) <= room else f"{line[: room - 1]}…" for line in lines]
    print_lines("\n".join(lines))
