"""What a child reads from a clone of the history before it mines."""

from __future__ import annotations

from pathlib import Path

from bot.config.lookup import options_in
from bot.engine.model.results import Options
from bot.errors import UserError
from bot.git.history import latest_commits
from bot.git.repository import commit_named, open_repository
from bot.git.snapshots import TreeSnapshot


def commits_and_options(repo: Path, tip: str, latest: int) -> tuple[list[str], Options]:
    repository = open_repository(repo)
    try:
        options = options_in(TreeSnapshot(repository, commit_named(repository, tip).tree))
    except UserError:  # the check runs report it
        options = Options()
    return [str(each.id) for each in latest_commits(repository, tip, latest)], options
