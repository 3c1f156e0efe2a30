"""`superpattern preview`: what the App would have said on a repository's latest commits."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from itertools import islice

import pygit2

from bot.cli.formats import json_document
from bot.cli.known import written_patterns
from bot.cli.printout import Printout
from bot.cli.reviewing import add_repo_argument
from bot.cli.terminal import print_heading, print_review
from bot.config.lookup import options_in
from bot.git import repository as git
from bot.git.authorship import Authorship
from bot.git.history import Step, pull_number_of
from bot.git.objects import Objects
from bot.git.snapshots import TreeSnapshot
from bot.knowledge.deferral import Trimmed, ids_to_defer, without_deferred
from bot.knowledge.learning import records_in
from bot.knowledge.recall import applicable
from bot.pipeline import review_comparison
from rules_store.memory import Memory
from rules_store.record import Instance


def add_arguments(parser: ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--head", default="HEAD", metavar="REV", help="the newest commit to review")
    parser.add_argument("--last", type=_count, default=50, metavar="N", help="default: 50")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json: a line for each commit"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def run(arguments: Namespace) -> int:
    repository = git.open_repository(arguments.repo)
    head = git.commit_named(repository, arguments.head)
    commits = list(islice(_landed(head), arguments.last))
    replay, reviews, hinted = _Replay(repository, head), 0, 0
    for commit in reversed(commits):
        trimmed = replay.review_and_merge(commit)
        findings, hints = trimmed.review.findings, trimmed.review.hints
        if findings or hints:
            reviews += bool(findings)
            hinted += not findings
            _print(commit, trimmed, arguments.format)
    only_hints = f", and {hinted} more only hints" if hinted else ""
    tally = f"{reviews} of {len(commits)} commits would have had a review{only_hints}."
    print(tally, file=sys.stderr)
    return 0


class _Replay:
    """The App, as if installed before the first commit. Nothing is read from the store, or kept."""

    def __init__(self, repository: pygit2.Repository, head: pygit2.Commit) -> None:
        self._repository = repository
        self._objects = Objects(repository)
        snapshot = TreeSnapshot(repository, head.tree)
        self._options = options_in(snapshot)
        self._written = written_patterns(snapshot).records
        self._memory = Memory()
        self._deferred: set[str] = set()
        self._time = 0

    def review_and_merge(self, commit: pygit2.Commit) -> Trimmed:
        parent = commit.parents[0]
        comparison = git.compare_commits(self._repository, parent, commit, self._objects)
        authorship = Authorship.between(self._repository, parent, commit)
        comparison = authorship.added_to(comparison, self._repository)
        learnt = applicable(self._memory.patterns, lambda _: True, parent.commit_time)
        review = review_comparison(comparison, [*self._written, *learnt], self._options)
        trimmed = without_deferred(review, self._deferred)
        self._deferred |= ids_to_defer(review)
        self._time = max(commit.commit_time, self._time + 1)
        step = Step(str(commit.id), str(parent.id), self._time, pull_number_of(commit))
        made_in = Instance(commit=step.commit)
        self._memory.observe(records_in(comparison, step, made_in, self._options))
        return trimmed


def _print(commit: pygit2.Commit, trimmed: Trimmed, format: str) -> None:
    subject = commit.message.partition("\n")[0]
    if format == "json":
        about = {"commit": str(commit.id), "subject": subject, "deferred": trimmed.counts}
        print(json.dumps(about | json_document(trimmed.review)), flush=True)
        return
    print_heading(f"{commit.short_id} {subject}")
    print_review(Printout(trimmed.review))
    if trimmed.counts:
        print(f"Left at an earlier merge, and not listed again: {len(trimmed.finding_ids)}.")


def _landed(commit: pygit2.Commit) -> Iterator[pygit2.Commit]:
    """Along first parents, so that a merged pull request is reviewed once, as a whole."""
    while commit.parents:
        yield commit
        commit = commit.parents[0]
