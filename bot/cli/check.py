"""`superpattern check`: the review, for a branch or the working tree."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import chain

from bot.cli.known import written_patterns
from bot.cli.reviewing import add_review_arguments, deliver, repository_to_review
from bot.cli.statuses import EXIT_ERROR
from bot.config.lookup import idle_path_notes, options_in
from bot.engine.model.results import Options, Review
from bot.engine.model.snapshot import Snapshot
from bot.errors import UserError
from bot.git import repository as git
from bot.git.authorship import Authorship
from bot.git.snapshots import TreeSnapshot
from bot.knowledge.local import CloneStore
from bot.knowledge.pattern_files import pattern_files_in
from bot.pipeline import review_comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REV", help="default: the default branch")
    add_review_arguments(parser)


def run(arguments: Namespace) -> int:
    repository = repository_to_review(arguments)
    head = git.commit_named(repository, arguments.head or "HEAD")
    base = (
        git.commit_named(repository, arguments.base)
        if arguments.base
        else git.default_branch(repository)
    )
    start = git.merge_base(repository, base, head)
    target = TreeSnapshot(repository, base.tree)
    if arguments.head or repository.is_bare:
        comparison = git.compare_commits(repository, start, head)
        rules: Snapshot = target  # as the App: not the head's own
    else:
        comparison = git.compare_working_tree(repository, start)
        rules = comparison.head
    written = written_patterns(rules)
    learnt = CloneStore(repository).applicable_to(base, comparison)
    comparison = Authorship.between(repository, start, head).added_to(comparison, repository)
    comparison = replace(comparison, target=None if base == start else target)

    try:
        notes, chosen = idle_path_notes(rules, written.records, comparison.head), options_in(rules)
    except UserError as mistake:
        # This raises again, unless the branch mends the base's settings.
        idle_path_notes(comparison.head, (), comparison.head)
        notes, chosen = [f"The base's settings are not used: {mistake}"], Options()
    for note in notes:
        print(note, file=sys.stderr)

    def review_with(options: Options) -> Review:
        return review_comparison(comparison, chain(written.records, learnt), options)

    status = deliver(review_with, chosen, comparison.head, repository, arguments)
    # The branch that mends the base's pattern file must be able to pass.
    stays_broken = written.mistakes and pattern_files_in(comparison.head).mistakes
    return EXIT_ERROR if stays_broken else status
