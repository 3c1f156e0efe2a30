"""`superpattern demo`: a pull request goes through the real service and a local stand-in GitHub."""

from __future__ import annotations

import argparse
import asyncio
import logging
import re
import shutil
import tempfile
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from bot.errors import UserError
from bot.git.repository import commit_named, merge_base, open_repository
from bot.github.markdown import visible
from bot.github.review_text import IDS_TITLE
from bot.sandbox import sample
from bot.sandbox.hosting import DEFAULT_BRANCH, HostedPull, HostedRepository
from bot.sandbox.installation import Installation, installed, settings_for
from bot.sandbox.stand_in import StandIn
from bot.service.logs import configure_logs
from bot.words import counted

_MAINTAINER = "maintainer"
_FIX = "/superpattern fix"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", type=Path, metavar="DIR", help="use commits of this repository")
    parser.add_argument("--base", metavar="REV", help="the base (default: the head's parent)")
    parser.add_argument("--head", metavar="REV", help="the pull request's head (default: HEAD)")


def run(arguments: argparse.Namespace) -> int:
    if not shutil.which("git"):
        raise UserError("the demo needs `git` on PATH, to serve the stand-in's repository")
    configure_logs(logging.WARNING)
    # Windows does not remove a file that a child still has open.
    with tempfile.TemporaryDirectory("-superpattern", ignore_cleanup_errors=True) as directory:
        asyncio.run(_demo(Path(directory), arguments, Console(highlight=False)))
    return 0


async def _demo(directory: Path, arguments: argparse.Namespace, console: Console) -> None:
    github = StandIn(directory / "github")
    repository = github.create_repository("demo", "project")
    if arguments.repo or arguments.base or arguments.head:
        head = arguments.head or "HEAD"
        source = arguments.repo or Path()
        pull = _local_pull(repository, source, arguments.base or f"{head}^", head)
    else:
        pull = _sample_pull(repository)
    async with (
        github.serving(),
        installed(github, settings_for(github, directory / "data")) as installation,
    ):
        changed = counted(len(repository.patches(pull)), "file")
        console.print(f"Superpattern is installed on a stand-in for GitHub at {github.site.url}.")
        console.print(f"Opening a pull request that changes {changed}, with a signed webhook.\n")
        await installation.announce(repository, pull, "opened")
        _show_review(repository, pull, console)
        if pull.reviews and repository.check_runs[-1]["actions"]:
            await _ask_for_the_fix(installation, repository, pull, console)


async def _ask_for_the_fix(
    installation: Installation, repository: HostedRepository, pull: HostedPull, console: Console
) -> None:
    console.print(f"\nA maintainer comments: {_FIX}\n")
    repository.permissions[_MAINTAINER] = "write"
    await installation.comment(repository, pull, _MAINTAINER, _FIX)
    console.print(_panel("Answer", pull.conversation[-1]["body"]))
    console.print(_panel("The review, edited", pull.reviews[0]["body"]))
    console.print(f"{counted(len(pull.resolved_threads), 'thread')} resolved.")
    _show_check_run(repository, console)


def _sample_pull(repository: HostedRepository) -> HostedPull:
    base = repository.commit(sample.BASE_FILES)
    repository.set_branch(DEFAULT_BRANCH, base)
    return repository.open_pull(repository.commit(sample.CHANGED_FILES, parent=base))


def _local_pull(repository: HostedRepository, path: Path, base: str, head: str) -> HostedPull:
    source = open_repository(path)
    head_commit, base_commit = commit_named(source, head), commit_named(source, base)
    if merge_base(source, base_commit, head_commit).id == head_commit.id:
        raise UserError(f"{head!r} has no commit that {base!r} lacks")
    repository.borrow_objects(source)
    repository.set_branch(DEFAULT_BRANCH, str(base_commit.id))
    return repository.open_pull(str(head_commit.id))


def _show_review(repository: HostedRepository, pull: HostedPull, console: Console) -> None:
    if not pull.reviews:
        console.print("No review was posted.")
        for run in repository.check_runs[-1:]:
            console.print(_panel("Check run", run["output"]["summary"]))
    for review in pull.reviews:
        console.print(_panel(f"Review by {review['user']['login']}", review["body"]))
    for comment in pull.comments:
        title = f"Suggestion on {comment['path']}:{comment['line']}"
        console.print(_panel(title, comment["body"]))
    _show_check_run(repository, console)


def _show_check_run(repository: HostedRepository, console: Console) -> None:
    if not repository.check_runs:
        return
    run = repository.check_runs[-1]
    annotations = counted(len(run["output"]["annotations"]), "annotation")
    console.print(f"Check run ({run['conclusion']}): {run['output']['title']}; {annotations}.")


def _panel(title: str, body: str) -> Panel:
    body = re.sub(rf"(?ms)^<details><summary>({IDS_TITLE})<.*^</details>$", r"▸ \1", body)
    # A terminal cannot fold, and rich hides HTML: the fold's title becomes a line of its own.
    unfolded = re.sub(r"(?m)^<details><summary>(.*)</summary>$", r"**\1**", body)
    markdown = Markdown(visible(unfolded, keep="\n\t"), code_theme="ansi_dark")
    return Panel(markdown, title=Text(visible(title)), title_align="left")
