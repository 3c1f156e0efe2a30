"""`superpattern preview`: what the App would have said on a repository's latest commits."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pygit2

from bot.cli.formats import json_document
from bot.cli.terminal import print_heading, print_review
from bot.config.lookup import options_in
from bot.git import repository as git
from bot.git.snapshots import TreeSnapshot
from bot.pipeline import review_comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--repo", type=Path, default=Path(), metavar="DIR", help="any folder of the repository"
    )
    parser.add_argument("--head", default="HEAD", metavar="REV", help="the newest commit to review")
    parser.add_argument("--last", type=_count, default=50, metavar="N", help="default: 50")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json: a line for each review"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def run(arguments: Namespace) -> int:
    repository = git.open_repository(arguments.repo)
    head = git.commit_named(repository, arguments.head)
    options = options_in(TreeSnapshot(repository, head.tree))
    commits = list(islice(_landed(head), arguments.last))
    reviews = 0
    for commit in reversed(commits):
        comparison = git.compare_commits(repository, commit.parents[0], commit)
        review = review_comparison(comparison, options=options)
        if not review.findings:
            continue
        reviews += 1
        subject = commit.message.partition("\n")[0]
        if arguments.format == "json":
            print(
                json.dumps({"commit": str(commit.id), "subject": subject, **json_document(review)}),
                flush=True,
            )
        else:
            print_heading(f"{commit.short_id} {subject}")
            print_review(review, None)
    print(f"{reviews} of {len(commits)} commits would have had a review.", file=sys.stderr)
    return 0


def _landed(commit: pygit2.Commit) -> Iterator[pygit2.Commit]:
    """Along first parents, so that a merged pull request is reviewed once, as a whole."""
    while commit.parents:
        yield commit
        commit = commit.parents[0]
