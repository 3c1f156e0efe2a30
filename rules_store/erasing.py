"""Deletes what is stored about a repository, for when the App is uninstalled."""

from __future__ import annotations

from rules_store.storage import Storage

# Each store names its collections `KIND:REPOSITORY_KEY`.
_KINDS = (
    "patterns",
    "sightings",
    "mined-commits",
    "deferred",
    "ignores",
    "outcomes",
    "pardons",
    "reported",
    "pulls",
    "settings",
    "learning-start",
    "lineages",
    "allowance:refusals",
)


async def erase_repository(storage: Storage, repository_key: str) -> None:
    for kind in _KINDS:
        collection = f"{kind}:{repository_key}"
        for key in await storage.items(collection):
            await storage.delete(collection, key)
