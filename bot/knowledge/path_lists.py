"""Lists of paths as people type them, in the settings and in pattern files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from bot.engine.syntax.paths import spec_of

_BACKSLASH_BETWEEN_NAMES = re.compile(r"\\(?![\[\]!#? ])")


def as_in_gitignore(entries: Iterable[str], *, chooses: bool) -> tuple[str, ...]:
    """A list that `chooses` paths, and opens with an exception, starts from every path.

    Raises ValueError for an entry that is no pattern. Its own result passes through unchanged.
    """
    lines = list(filter(None, map(_line_for, entries)))
    if chooses and lines and lines[0].startswith("!"):
        lines.insert(0, "*")
    if any("*" in line for line in lines if not line.startswith("!")):
        lines = [each for line in lines for each in (line, *_for_its_contents(line))]
    return tuple(reversed(dict.fromkeys(reversed(lines))))


def matching_nothing(entries: Sequence[str], paths: Iterable[str]) -> list[str]:
    """As typed. `paths` are read only as far as is needed."""
    lines = {entry: _line_for(entry).removeprefix("!") for entry in entries}
    left = {
        entry: spec_of((line,)) for entry, line in lines.items() if line and not _is_added(entry)
    }
    for path in paths if left else ():
        if not (left := {entry: spec for entry, spec in left.items() if not spec.match_file(path)}):
            break
    return list(left)


def includes_nothing(include: Sequence[str], idle: Sequence[str]) -> bool:
    """`idle` are the entries that match no file."""
    typed = [entry for entry in include if entry.strip()]
    chosen = [entry for entry in typed if not entry.strip().startswith("!")]
    return bool(typed) and typed[0] in chosen and set(chosen) <= set(idle)


def _line_for(entry: str) -> str:
    typed = entry.strip()
    sign = "!" if typed.startswith("!") else ""
    path = _BACKSLASH_BETWEEN_NAMES.sub("/", typed.removeprefix(sign).lstrip())
    path = re.sub(r"(?:^|/)\.(?=/|$)", "/", path)  # ./lib is the one at the top
    path = re.sub("^#", r"\\#", re.sub("/+", "/", path))
    line = sign + ("*" if path == "/" else path)
    try:
        spec_of((line,))
    except (ValueError, re.error):
        raise ValueError(f"{entry!r} is not a pattern as in .gitignore") from None
    return line


def _for_its_contents(line: str) -> list[str]:
    """In .gitignore, an exception for a folder does not reach a file that a wildcard matches."""
    if not line.startswith("!") or line.endswith("*"):
        return []
    folder = line[1:].rstrip("/")
    return [f"!{'' if '/' in folder else '**/'}{folder}/**"]


def _is_added(entry: str) -> bool:
    """Perhaps by `_for_its_contents`, for what turns out to be a file."""
    return entry.startswith("!") and entry.endswith("/**")
