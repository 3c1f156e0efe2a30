"""What a child reads from a clone besides reviews: its commits, and whether its settings hold."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from bot.config.lookup import options_in
from bot.errors import UserError
from bot.git.history import latest_commits
from bot.git.repository import open_repository
from bot.knowledge.path_lists import matching_nothing
from bot.service.recalling import tree_at, written_patterns


def latest_commit_ids(repo: Path, tip: str, latest: int) -> list[str]:
    return [str(each.id) for each in latest_commits(open_repository(repo), tip, latest)]


def has_sound_settings(repo: Path, commit: str) -> bool:
    try:
        options_in(tree_at(repo, commit))
    except UserError:
        return False
    return True


def idle_paths(
    repo: Path, commits: Sequence[str], of_settings: Sequence[str], written_at: str | None
) -> list[str]:
    """Those of the settings and the pattern files that match no file in any of the commits."""
    of_patterns = (
        path for each in written_patterns(repo, written_at).records for path in each.paths
    )
    files = chain.from_iterable(tree_at(repo, commit).paths() for commit in commits)
    return matching_nothing([*of_settings, *of_patterns], files)
