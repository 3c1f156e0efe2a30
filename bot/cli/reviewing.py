"""What `check` and `scan` share: their options, and what they do with a review."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pygit2

from bot.cli import formats
from bot.engine.model.results import Review
from bot.errors import UserError
from bot.git.repository import open_repository
from bot.git.snapshots import WorkingSnapshot

EXIT_CLEAN, EXIT_FINDINGS = 0, 1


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
        "--explain", action="store_true", help="say why each candidate was reported or dropped"
    )


def repository_to_review(arguments: Namespace) -> pygit2.Repository:
    repository = open_repository(arguments.repo)
    if repository.is_bare and arguments.fix:
        raise UserError("--fix needs a working tree, and this repository is bare")
    return repository


def deliver(review: Review, repository: pygit2.Repository, arguments: Namespace) -> int:
    """Writes the fixes if asked to, prints the review, and returns the exit status."""
    if arguments.fix:
        _write_fixes(repository, review)
    formats.WRITERS[arguments.format](review, repository)
    if arguments.fix and review.findings:
        fixed = sum(finding.fixed_code is not None for finding in review.findings)
        print(f"Fixed {fixed} of {len(review.findings)}.", file=sys.stderr)
    return EXIT_FINDINGS if review.findings else EXIT_CLEAN


def _write_fixes(repository: pygit2.Repository, review: Review) -> None:
    """All or nothing: a file that is not as it was reviewed would lose work."""
    on_disk = WorkingSnapshot(repository)
    for file in review.fixed_files:
        if on_disk.read(file.path) != file.before:
            raise UserError(f"nothing was fixed: {file.path!r} on disk is not the reviewed version")
    for file in review.fixed_files:
        Path(repository.workdir, file.path).write_bytes(file.after)
