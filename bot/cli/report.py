"""`superpattern report`: the known patterns as a static HTML site."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from bot.cli.known import NONE_KNOWN, Known, add_choice_arguments
from bot.cli.reviewing import add_repo_argument
from bot.cli.text import printable
from bot.config.lookup import options_in
from bot.errors import UserError
from bot.git.history import project_name
from bot.git.repository import open_repository
from bot.knowledge.everyday import everyday_ids
from bot.knowledge.report import site
from bot.knowledge.report.progress import progress
from bot.words import counted

_MOST_SAMPLES = 100


def add_arguments(parser: ArgumentParser) -> None:
    add_choice_arguments(parser)
    add_repo_argument(parser)
    parser.add_argument("--head", default="HEAD", metavar="REV", help="the commit to report on")
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        default=Path("superpattern-report"),
        metavar="DIR",
        help="default: superpattern-report",
    )
    parser.add_argument(
        "--samples", type=int, default=13, metavar="N", help="commits to chart; default: 13"
    )


def run(arguments: Namespace) -> int:
    if not 1 <= arguments.samples <= _MOST_SAMPLES:
        raise UserError(f"--samples must be from 1 to {_MOST_SAMPLES}")
    repository, folder = open_repository(arguments.repo), arguments.output
    known = Known(repository, arguments.head)
    records = known.chosen(arguments.patterns, catalog=arguments.catalog, in_force=True)
    if not records:
        raise UserError(NONE_KNOWN)
    try:
        _check_is_ours(folder)
        options = options_in(known.snapshot)
        everyday = set() if arguments.patterns else everyday_ids(records, known.snapshot, options)
        followed = [record for record in records if record.id not in everyday]
        review, samples = progress(repository, known.commit, followed, options, arguments.samples)
        _write(folder, site.pages(project_name(repository), records, everyday, review, samples))
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}") from error
    left = counted(len(review.findings), "place")
    print(printable(f"{counted(len(records), 'pattern')}, {left} left: {folder / site.INDEX}"))
    return 0


def _is_ours(page: Path) -> bool:
    return page.is_file() and site.GENERATOR.encode() in page.read_bytes()


def _check_is_ours(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not _is_ours(folder / site.INDEX):
        raise UserError(f"{folder} holds something other than a report: choose another --output")


def _write(folder: Path, pages: Iterable[tuple[str, str]]) -> None:
    (folder / site.PAGES).mkdir(parents=True, exist_ok=True)
    stale = set((folder / site.PAGES).glob("*.html"))
    for path, text in pages:
        (folder / path).write_bytes(text.encode(errors="replace"))
        stale.discard(folder / path)
    for page in filter(_is_ours, stale):
        page.unlink()
