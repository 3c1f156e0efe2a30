"""Where the settings file is. `check` loads this, so YAML and pydantic wait until there is one."""

from __future__ import annotations

from bot.engine.model.results import Options
from bot.engine.model.snapshot import Snapshot

SETTINGS_PATHS = (".github/superpattern.yml", ".github/superpattern.yaml")


def options_in(snapshot: Snapshot) -> Options:
    files = {path: snapshot.read(path) for path in SETTINGS_PATHS}
    if all(content is None for content in files.values()):
        return Options()
    from bot.config.parsing import parse_settings

    return parse_settings(files).options
