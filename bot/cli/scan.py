"""`superpattern scan`: every place in the tree where a known pattern is missing."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from bot.cli.known import NONE_KNOWN, Known, add_choice_arguments
from bot.cli.reviewing import add_review_arguments, deliver, repository_to_review
from bot.cli.statuses import EXIT_ERROR
from bot.config.lookup import idle_path_notes, options_in
from bot.engine.model.results import Options
from bot.engine.model.snapshot import Snapshot
from bot.engine.review import scan
from bot.knowledge.everyday import everyday_ids, is_mined
from bot.languages import all_languages
from bot.outline import Line
from bot.words import counted
from rules_store.record import PatternRecord


def add_arguments(parser: ArgumentParser) -> None:
    add_choice_arguments(parser)
    add_review_arguments(parser)
    parser.add_argument(
        "--all", action="store_true", help="trust every mined pattern as if it had been named"
    )


def run(arguments: Namespace) -> int:
    if arguments.explain and not Line.read(arguments.explain):  # as in `scan --explain PATTERN`
        arguments.patterns, arguments.explain = [arguments.explain, *arguments.patterns], ""
    repository = repository_to_review(arguments)
    known = Known(repository, arguments.head)
    records = known.chosen(arguments.patterns, catalog=arguments.catalog, in_force=True)
    if not records:
        print(NONE_KNOWN, file=sys.stderr)
    options = options_in(known.snapshot)
    for note in idle_path_notes(known.snapshot, records, known.snapshot):
        print(note, file=sys.stderr)
    if not (arguments.patterns or arguments.all):
        records = _trusted(records, known.snapshot, options, is_fixing=arguments.fix)
    ignored = options.ignored.difference(arguments.patterns)
    scanned = sum(record.id not in ignored for record in records)
    review_with = partial(scan, known.snapshot, all_languages(), records)
    options = replace(options, ignored=ignored)
    status = deliver(review_with, options, known.snapshot, repository, arguments, scanned)
    return EXIT_ERROR if known.written.mistakes else status


def _trusted(
    records: list[PatternRecord], tree: Snapshot, options: Options, *, is_fixing: bool
) -> list[PatternRecord]:
    if is_fixing:
        doubted = {record.id for record in records if is_mined(record)}
        why = "a mined change may not be right everywhere"
    else:
        doubted = everyday_ids(records, tree, options)
        why = "the old form is everyday code here"
    if doubted:
        count = counted(len(doubted), "mined pattern")
        print(f"Left out {count}: {why}. Name the ones you want, or add --all.", file=sys.stderr)
    return [record for record in records if record.id not in doubted]
