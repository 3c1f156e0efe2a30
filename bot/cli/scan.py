"""`superpattern scan`: every place in the tree where a known pattern is missing."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from bot.cli.known import NONE_KNOWN, Known, add_choice_arguments
from bot.cli.reviewing import add_review_arguments, deliver, repository_to_review
from bot.config.lookup import options_in
from bot.engine.review import scan
from bot.languages import all_languages


def add_arguments(parser: ArgumentParser) -> None:
    add_choice_arguments(parser)
    add_review_arguments(parser)


def run(arguments: Namespace) -> int:
    repository = repository_to_review(arguments)
    known = Known(repository, arguments.head)
    records = known.chosen(arguments.patterns, catalog=arguments.catalog, in_force=True)
    if not records:
        print(NONE_KNOWN, file=sys.stderr)
    options = options_in(known.snapshot)
    ignored = options.ignored.difference(arguments.patterns)
    options = replace(options, ignored=ignored, explain=arguments.explain)
    return deliver(scan(known.snapshot, all_languages(), records, options), repository, arguments)
