"""`superpattern units`: each function's range, lines of code and McCabe index."""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from bot.cli.text import printable
from bot.engine.model.results import Unit
from bot.engine.symbols.units import units_of
from bot.engine.syntax.project import Project
from bot.errors import UserError
from bot.knowledge.snippets import MemorySnapshot
from bot.languages import all_languages
from bot.words import counted

_NOT_ENTERED = frozenset({"node_modules", "site-packages", "__pycache__"})
_BYTES_FOR_ALL_CORES = 1_000_000  # below this, starting processes costs more than it saves
_ORDERS = {"mccabe": "mccabe", "lines": "lines_of_code"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--sort", choices=_ORDERS, help="largest first; default: as in the files")


def run(arguments: Namespace) -> int:
    paths = list(dict.fromkeys(file for path in arguments.paths for file in _files_at(path)))
    rows: list[tuple[str, Unit]] = []
    skipped = {}
    for path, result in zip(paths, _measure_all(paths), strict=True):
        if isinstance(result, str):
            skipped[path] = result
            print(printable(f"Skipped {path}: {result}."), file=sys.stderr)
        else:
            rows += [(path, unit) for unit in result]
    if skipped and len(skipped) == len(paths):
        raise UserError("no file could be measured")
    if arguments.sort:
        rows.sort(key=lambda row: -getattr(row[1], _ORDERS[arguments.sort]))
    if arguments.format == "json":
        units = [{"path": path, **asdict(unit)} for path, unit in rows]
        causes = [{"path": path, "cause": cause} for path, cause in skipped.items()]
        print(json.dumps({"units": units, "skipped": causes}, indent=2))
    else:
        _print_table(rows, len(paths) - len(skipped))
    return 0


def _files_at(path: Path) -> Iterator[str]:
    suffixes = tuple(suffix for language in all_languages() for suffix in language.suffixes)
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if not path.is_dir():
        if path.suffix not in suffixes:
            raise UserError(f"{path} is not a source file: expected one of {' '.join(suffixes)}")
        yield str(path)
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NOT_ENTERED)
        found = (Path(folder, name) for name in sorted(files) if name.endswith(suffixes))
        yield from (str(file) for file in found if file.is_file())


def _measure_all(paths: Sequence[str]) -> list[list[Unit] | str]:
    if sum(map(os.path.getsize, paths)) < _BYTES_FOR_ALL_CORES:
        return list(map(_measure, paths))
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor() as pool:
        return list(pool.map(_measure, paths, chunksize=8))


def _measure(path: str) -> list[Unit] | str:
    """The file's units, or why it has none."""
    try:
        project = Project(MemorySnapshot({path: Path(path).read_bytes()}), all_languages())
    except OSError as error:
        return error.strerror or str(error)
    source = project.source(path)
    return units_of(source) if source else project.skipped.get(path, "not a source file")


def _print_table(rows: Sequence[tuple[str, Unit]], files: int) -> None:
    lines = ["Lines  McCabe  Unit"] if rows else []
    lines += [
        printable(
            f"{unit.lines_of_code:5}  {unit.mccabe:6}  {unit.name}  "
            f"{path}:{unit.start_line}-{unit.end_line}"
        )
        for path, unit in rows
    ]
    print("\n".join([*lines, f"{counted(len(rows), 'unit')} in {counted(files, 'file')}."]))
