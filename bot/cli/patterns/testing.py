"""`superpattern patterns test`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from textwrap import indent

import pygit2

from bot.cli.known import Known
from bot.cli.text import print_lines, printable
from bot.errors import UserError
from bot.knowledge.catalog import catalog_files
from bot.knowledge.describing import on_one_line
from bot.knowledge.examples import failures_of
from bot.knowledge.importing import read_pattern_files
from bot.knowledge.pattern_files import FOLDER, Entry, PatternFiles, pattern_files_in
from bot.knowledge.templates import global_names
from bot.words import counted

EXIT_FAILED = 1


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    files = _files(arguments, repository)
    if not (files.entries or files.mistakes):
        raise UserError(f"found no patterns to test; they belong in {FOLDER}/*.yml")
    passed = sum(map(_passes, files.entries))
    for mistake in files.mistakes:
        print(printable(f"FAILED {mistake}"))
    failed = len(files.entries) - passed + len(files.mistakes)
    print(f"{counted(passed, 'pattern')} passed, {failed:,} failed.")
    return EXIT_FAILED if failed else 0


def _files(arguments: Namespace, repository: pygit2.Repository) -> PatternFiles:
    if arguments.catalog:
        return catalog_files()
    if arguments.paths:
        return read_pattern_files(arguments.paths, Path(repository.path))
    return pattern_files_in(Known(repository).snapshot)


def _passes(entry: Entry) -> bool:
    record = entry.record
    failures = failures_of(record)
    for failure in failures:
        line = entry.line if failure.is_counter_example else entry.example_lines[failure.index]
        print(printable(f"FAILED {entry.path}:{line}: {record.id}: {failure}"))
        if failure.result:
            print_lines(indent(failure.result.rstrip(), "    | "))
    if not failures:
        change = f"{on_one_line(record.before)}  ->  {on_one_line(record.after)}"
        untested = "" if record.examples else "  (no examples)"
        print(printable(f"ok     {record.id}: {change}{untested}"))
    if unbound := sorted(global_names(record).intersection(record.words)):
        print(f"       It matches only where nothing imports or defines {', '.join(unbound)}.")
    return not failures
