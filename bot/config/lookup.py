"""Where the settings file is. `check` loads this, so YAML and pydantic wait until there is one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bot.engine.model.results import Options
from bot.engine.model.snapshot import Snapshot
from bot.errors import UserError
from bot.knowledge.path_lists import includes_nothing, matching_nothing
from rules_store.record import PatternRecord

if TYPE_CHECKING:
    from bot.config.model import RepositorySettings

SETTINGS_PATHS = (".github/superpattern.yml", ".github/superpattern.yaml")


def options_in(snapshot: Snapshot) -> Options:
    settings = _settings_in(snapshot)
    return settings.options if settings else Options()


def idle_path_notes(
    rules: Snapshot, patterns: Iterable[PatternRecord], tree: Snapshot
) -> list[str]:
    """Names the paths that match no file of `tree`. Raises UserError if that leaves none."""
    settings = _settings_in(rules)
    include, exclude = (settings.include, settings.exclude) if settings else ((), ())
    entries = [*include, *exclude, *(path for each in patterns for path in each.paths)]
    idle = matching_nothing(entries, tree.paths()) if entries else []
    if includes_nothing(include, idle):
        raise UserError(f"no file matches the settings' include: {', '.join(map(repr, include))}")
    return [
        f"No file matches the path {each!r} of the settings or a pattern file." for each in idle
    ]


def _settings_in(snapshot: Snapshot) -> RepositorySettings | None:
    files = {path: snapshot.read(path) for path in SETTINGS_PATHS}
    if all(content is None for content in files.values()):
        return None
    from bot.config.parsing import parse_settings

    return parse_settings(files)
