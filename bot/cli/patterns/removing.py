"""`superpattern patterns remove`."""

from __future__ import annotations

from argparse import Namespace
from fnmatch import fnmatchcase

import pygit2

from bot.cli.known import Known
from bot.errors import UserError
from bot.words import counted
from rules_store.patterns import PatternStore
from rules_store.storage import Storage


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    """Removes nothing unless every name is that of a stored pattern."""
    known = Known(repository)
    stored = [record.id for record in known.store.all()]
    ids: dict[str, None] = {}
    for name in arguments.patterns:
        matching = [id for id in stored if fnmatchcase(id, name)]
        if not matching:
            other = known.chosen([name], catalog=False)[0]
            if other.is_shipped:
                raise UserError(
                    f"{other.id} is in the catalog: list it under `disable` in "
                    ".github/superpattern.yml"
                )
            raise UserError(f"{other.id} is {other.origin}: delete it there")
        ids |= dict.fromkeys(matching)

    async def remove_all(storage: Storage) -> None:
        patterns = PatternStore(storage, known.store.key)
        for id in ids:
            await patterns.remove(id)

    known.store.run(remove_all)
    print(f"Removed {counted(len(ids), 'pattern')}.")
    return 0
