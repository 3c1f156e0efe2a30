"""`superpattern check`: the review, for a branch or the working tree."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import pygit2

from bot.cli import formats
from bot.config.lookup import options_in
from bot.engine.results import Review
from bot.errors import UserError
from bot.git import repository as git
from bot.git.snapshots import TreeSnapshot, WorkingSnapshot
from bot.pipeline import review_comparison

EXIT_CLEAN, EXIT_FINDINGS = 0, 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--repo", type=Path, default=Path(), metavar="DIR", help="any folder of the repository"
    )
    parser.add_argument("--base", metavar="REV", help="default: the default branch")
    parser.add_argument("--head", metavar="REV", help="default: the working tree")
    parser.add_argument("--format", choices=formats.WRITERS, default="text")
    parser.add_argument("--fix", action="store_true", help="write the fixes to the working tree")
    parser.add_argument(
        "--explain", action="store_true", help="say why each candidate was reported or dropped"
    )


def run(arguments: Namespace) -> int:
    repository = git.open_repository(arguments.repo)
    if repository.is_bare and arguments.fix:
        raise UserError("--fix needs a working tree, and this repository is bare")
    head = git.commit_named(repository, arguments.head or "HEAD")
    base = (
        git.commit_named(repository, arguments.base)
        if arguments.base
        else git.default_branch(repository)
    )
    start = git.merge_base(repository, base, head)
    if arguments.head or repository.is_bare:
        comparison = git.compare_commits(repository, start, head)
        options = options_in(TreeSnapshot(repository, base.tree))  # as the App: not the head's own
    else:
        comparison = git.compare_working_tree(repository, start)
        options = options_in(comparison.head)
    review = review_comparison(comparison, options=replace(options, explain=arguments.explain))
    if arguments.fix:
        write_fixes(repository, review)
    formats.WRITERS[arguments.format](review, repository)
    if arguments.fix and review.findings:
        fixed = sum(finding.fixed_code is not None for finding in review.findings)
        print(f"Fixed {fixed} of {len(review.findings)}.", file=sys.stderr)
    return EXIT_FINDINGS if review.findings else EXIT_CLEAN


def write_fixes(repository: pygit2.Repository, review: Review) -> None:
    """All or nothing: a file that is not as it was reviewed would lose work."""
    on_disk = WorkingSnapshot(repository)
    for file in review.fixed_files:
        if on_disk.read(file.path) != file.before:
            raise UserError(f"nothing was fixed: {file.path!r} on disk is not the reviewed version")
    for file in review.fixed_files:
        Path(repository.workdir, file.path).write_bytes(file.after)
