"""What `check` and `scan` share: their options, and what they do with a review."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pygit2

from bot.cli import formats
from bot.cli.paths import path_in_tree
from bot.cli.printout import Printout
from bot.cli.statuses import EXIT_CLEAN, EXIT_FINDINGS, EXIT_PARTIAL
from bot.cli.text import print_lines
from bot.engine.model.results import Options, Review
from bot.engine.model.snapshot import Snapshot
from bot.errors import UserError
from bot.git.repository import open_repository
from bot.outline import Line, ids_in


def add_repo_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--repo", type=Path, default=Path(), metavar="DIR", help="any folder of the repository"
    )


def add_review_arguments(parser: ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--head", metavar="REV", help="default: the working tree")
    parser.add_argument("--format", choices=formats.WRITERS, default="text")
    parser.add_argument("--fix", action="store_true", help="write the fixes to the working tree")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="ID|PATH:LINE",
        help="keep only this place or pattern, even if it is a hint; may be repeated",
    )
    parser.add_argument(
        "--explain",
        nargs="?",
        const="",
        metavar="PATH:LINE",
        help="sum up why candidates were dropped, or say what became of one line",
    )


def repository_to_review(arguments: Namespace) -> pygit2.Repository:
    repository = open_repository(arguments.repo)
    if repository.is_bare and arguments.fix:
        raise UserError("--fix needs a working tree, and this repository is bare")
    return repository


def deliver(
    review_with: Callable[[Options], Review],
    options: Options,
    tree: Snapshot,
    repository: pygit2.Repository,
    arguments: Namespace,
    scanned: int | None = None,
) -> int:
    """Reviews, writes the fixes if asked to, prints, and returns the exit status."""
    asked = _line_named(arguments.explain, tree, repository) if arguments.explain else None
    if arguments.explain and not asked:
        raise UserError(f"--explain takes PATH:LINE or nothing, not {arguments.explain!r}")
    options = replace(options, explain=arguments.explain is not None)
    review = whole = review_with(options)
    if arguments.only:
        only = _ids_named(arguments.only, whole, tree, repository)
        review = review_with(replace(options, only=only))
    answer = ""
    if asked:
        from bot.cli.explaining import what_became_of

        answer = what_became_of(asked, whole, review_with, options, tree)
    if arguments.fix:
        from bot.cli.fixing import write_fixes

        write_fixes(repository, review.fixed_files)
    if answer:
        print_lines(answer, None if arguments.format == "text" else sys.stderr)
    if not (answer and arguments.format == "text"):
        printout = Printout(review, repository.workdir, scanned, options.explain)
        formats.WRITERS[arguments.format](printout)
    if arguments.fix and review.findings:
        fixed = sum(finding.fixed_code is not None for finding in review.findings)
        print(f"Fixed {fixed} of {len(review.findings)}.", file=sys.stderr)
    if review.findings:
        return EXIT_FINDINGS
    return EXIT_PARTIAL if review.limits_hit else EXIT_CLEAN


def _line_named(word: str, tree: Snapshot, repository: pygit2.Repository) -> Line | None:
    line = Line.read(word)
    return line and replace(line, path=path_in_tree(line.path, tree, repository.workdir))


def _ids_named(
    words: Sequence[str], review: Review, tree: Snapshot, repository: pygit2.Repository
) -> frozenset[str]:
    ids: set[str] = set()
    for word in words:
        line = _line_named(word, tree, repository)
        found = {each.id for each in line.entries_in(review)} if line else {word}
        if found.isdisjoint(ids_in(review)):
            raise UserError(f"--only: {word!r} names no finding, hint or pattern of this review")
        ids |= found
    return frozenset(ids)
