"""Reads the records in files that someone has: pattern files, backups and mined pages."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bot.engine.syntax.project import Project
from bot.errors import UserError
from bot.git.repository import find_commit, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.knowledge.file_format import read_file
from bot.knowledge.mined_pages import Skipped, read_page
from bot.knowledge.mined_patterns import record_of_page
from bot.knowledge.pattern_files import SUFFIXES, Mistake, PatternFiles
from bot.knowledge.usual_imports import UsualImports
from bot.languages import all_languages
from rules_store.record import PatternRecord

_PAGE_SUFFIXES = (".html", ".htm", ".txt")
_NOT_PAGES = ("sampleChange.html", "directory.html", "index.html")  # the miner's other output
_LARGEST_BACKUP = 64_000_000  # bytes
_LARGEST_PAGE = 2_000_000
_FILES_PER_PROCESS = 200


@dataclass
class Imported:
    records: list[PatternRecord] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)  # in pattern files
    pages: int = 0
    skipped: dict[str, str] = field(default_factory=dict)  # the reason, by the page's path


def read_paths(paths: Sequence[Path], clone: Path) -> Imported:
    """`clone` is asked what the names on a page stand for."""
    files = list(dict.fromkeys(file for path in paths for file in _files_at(path)))
    processes = min(os.cpu_count() or 1, len(files) // _FILES_PER_PROCESS)
    if processes < 2:
        return _read(clone, files)
    whole = Imported()
    size = -(-len(files) // processes)
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    with ProcessPoolExecutor(processes) as pool:
        for part in pool.map(partial(_read, clone), shares):
            whole.records += part.records
            whole.mistakes += part.mistakes
            whole.pages += part.pages
            whole.skipped |= part.skipped
    return whole


def read_pattern_files(paths: Sequence[Path], clone: Path) -> PatternFiles:
    found, usual = PatternFiles(), _Habits(clone).latest
    for file in dict.fromkeys(file for path in paths for file in _files_at(path)):
        if file.suffix.lower() in SUFFIXES or file in paths:
            found.add(_pattern_file(file, usual))
    return found


def _files_at(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if not path.is_dir():
        yield path
        return
    named = (
        each for each in path.rglob("*") if each.suffix.lower() in (*SUFFIXES, *_PAGE_SUFFIXES)
    )
    files = sorted(each for each in named if each.name not in _NOT_PAGES and each.is_file())
    if not files:
        raise UserError(f"{path} holds no pattern file and no mined page")
    yield from files


class _Habits:
    """A page's own commit knows its imports best, if the clone has it."""

    def __init__(self, clone: Path) -> None:
        self._repository = open_repository(clone)
        self.latest = self._at("HEAD") or UsualImports()

    def _at(self, revision: str) -> UsualImports | None:
        commit = find_commit(self._repository, revision)
        if commit is None:
            return None
        return UsualImports(Project(TreeSnapshot(self._repository, commit.tree), all_languages()))

    def of(self, commit: str) -> UsualImports:
        return (self._at(commit) if re.fullmatch("[0-9a-f]{40}", commit) else None) or self.latest


def _read(clone: Path, files: Sequence[Path]) -> Imported:
    found, habits = Imported(), _Habits(clone)
    for file in files:
        if file.suffix.lower() in SUFFIXES:
            written = _pattern_file(file, habits.latest)
            found.records += written.records
            found.mistakes += written.mistakes
            continue
        found.pages += 1
        try:
            page = read_page(_content(file, _LARGEST_PAGE))
            found.records.append(record_of_page(page, habits.of(page.commit)))
        except Skipped as reason:
            found.skipped[str(file)] = str(reason)
    return found


def _pattern_file(file: Path, usual: UsualImports) -> PatternFiles:
    try:
        return read_file(str(file), _content(file, _LARGEST_BACKUP), usual)
    except Skipped as reason:
        return PatternFiles(mistakes=[Mistake(str(file), 1, str(reason))])


def _content(file: Path, most: int) -> bytes:
    try:
        with file.open("rb") as opened:
            content = opened.read(most + 1)
    except OSError as error:
        raise Skipped(f"it cannot be read: {error.strerror}") from error
    if len(content) > most:
        raise Skipped(f"it is larger than {most:,} bytes")
    return content
