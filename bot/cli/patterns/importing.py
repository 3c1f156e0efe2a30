"""`superpattern patterns import`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from pathlib import Path

import pygit2

from bot.cli.known import warn_of
from bot.cli.text import printable
from bot.knowledge.importing import read_paths
from bot.knowledge.local import CloneStore
from bot.words import counted

EXIT_INCOMPLETE = 1
_FEW_PAGES = 10  # so few are named without being asked


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    found = read_paths(arguments.paths, Path(repository.path))
    warn_of(found.mistakes)
    if arguments.explain or len(found.skipped) <= _FEW_PAGES:
        for path, reason in found.skipped.items():
            print(printable(f"Skipped {path}: {reason}."))
    else:
        for reason, count in Counter(found.skipped.values()).most_common():
            print(f"{count:7,} skipped: {reason}")
    if found.pages:
        skipped = len(found.skipped)
        pages = counted(found.pages, "page")
        print(f"{pages}: {found.pages - skipped:,} imported, {skipped:,} skipped.")
    learnt = CloneStore(repository).learn(found.records)
    print(
        f"{counted(len(learnt.new), 'new pattern')}, {len(learnt.extended):,} extended, "
        f"{len(learnt.unchanged):,} already known."
    )
    return EXIT_INCOMPLETE if found.mistakes or not found.records else 0
