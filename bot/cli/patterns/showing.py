"""`superpattern patterns show`: a pattern, laid out as a mined page is."""

from __future__ import annotations

from argparse import Namespace

import pygit2

from bot.cli.known import Known
from bot.cli.text import print_lines
from bot.knowledge.describing import source_of
from bot.knowledge.mined_pages import INSTANCE_LABELS
from rules_store.record import Instance, PatternRecord


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    records = Known(repository).chosen(arguments.patterns, catalog=False)
    print_lines("\n\n\n".join(map(_page, records)))
    return 0


def _page(record: PatternRecord) -> str:
    shown = next((each for each in record.instances if each.line), None)
    details = {
        "Id": record.id,
        "Language": record.language,
        "Source": ", ".join(filter(None, (source_of(record), record.origin))),
        "Message": record.reason,
        "Imports": "; ".join(line.rstrip(";") for line in record.imports.splitlines()),
        "Paths": ", ".join(record.paths),
    }
    paragraphs = [
        _heading(shown) if shown else "",
        f"Before Change\n\n\n{record.before}",
        f"After Change\n\n\n{record.after}",
        "In pattern: SUPERPATTERN",
        f"Frequency: {record.frequency}",
        f"Non-data size: {record.non_data_size}",
        "\n".join(f"{label}: {value}" for label, value in details.items() if value),
        "Instances",
        *map(_instance, record.instances),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _heading(first: Instance) -> str:
    """The empty field is for the parameters, which a record does not keep."""
    return f"{first.commit},{first.file},{first.class_name},{first.method},,{first.line}"


def _instance(instance: Instance) -> str:
    values = vars(instance) | {"time": instance.time[:10]}
    lines = (f"{label}: {values[name]}" for label, name in INSTANCE_LABELS.items())
    return "".join(f"\n{' '.join(line.split())}" for line in lines)
