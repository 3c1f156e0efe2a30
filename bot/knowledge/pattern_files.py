"""The patterns that a repository writes down. YAML is not loaded unless it has some."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from bot.engine.model.snapshot import Snapshot
from rules_store.record import PatternRecord

FOLDER = ".github/superpatterns"
SUFFIXES = (".yml", ".yaml")
MOST_PATTERNS = 500
WRITTEN_IN = "written in"
_MOST_FILES = 500
_MOST_BYTES = 1_000_000  # of all the files together


@dataclass(frozen=True)
class Mistake:
    path: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Entry:
    """A record, and where it is written."""

    record: PatternRecord
    path: str
    line: int
    example_lines: tuple[int, ...]


@dataclass
class PatternFiles:
    entries: list[Entry] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def records(self) -> list[PatternRecord]:
        return [entry.record for entry in self.entries]

    def add(self, other: PatternFiles) -> None:
        taken = {entry.record.id: entry for entry in self.entries}
        for entry in other.entries:
            first = taken.setdefault(entry.record.id, entry)
            if first is entry:
                self.entries.append(entry)
            else:
                cause = f"{entry.record.id} is already defined at {first.path}:{first.line}"
                self.mistakes.append(Mistake(entry.path, entry.line, cause))
        self.mistakes += other.mistakes


def pattern_files_in(snapshot: Snapshot) -> PatternFiles:
    """Never raises for what a file holds: a bad pattern is a mistake, and the others still work."""
    found = PatternFiles()
    if not snapshot.is_folder(FOLDER):
        return found
    from bot.engine.syntax.project import Project
    from bot.knowledge.file_format import read_file
    from bot.knowledge.usual_imports import UsualImports
    from bot.languages import all_languages

    usual, room = UsualImports(Project(snapshot, all_languages())), _MOST_BYTES
    paths = sorted(path for path in snapshot.paths(FOLDER) if path.lower().endswith(SUFFIXES))
    for path in paths[:_MOST_FILES]:
        content = snapshot.read(path) or b""
        if len(content) > room:
            cause = f"too large: the pattern files may have {_MOST_BYTES:,} bytes in all"
            found.mistakes.append(Mistake(path, 1, cause))
            continue
        room -= len(content)
        allowed = MOST_PATTERNS - len(found.entries) - len(found.mistakes)
        found.add(read_file(path, content, usual, max(allowed, 0)))
    for path in paths[_MOST_FILES:][:1]:
        found.mistakes.append(Mistake(path, 1, f"only the first {_MOST_FILES} files are read"))
    found.entries = [replace(each, record=_adopted(each)) for each in found.entries]
    return found


def _adopted(entry: Entry) -> PatternRecord:
    """To commit an export is to ask for its patterns, whatever history it tells of."""
    origin = f"{WRITTEN_IN} {entry.path}"
    return replace(entry.record, origin=origin, is_remembered=True, landings=(), reversals=())
