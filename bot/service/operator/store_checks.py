"""Examines the store: whether it takes events, keeps them, and is being worked off."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack
from typing import Any

from bot.errors import UserError
from bot.service.assembly import open_usable_storage
from bot.service.catch_up import INTERVAL_SECONDS
from bot.service.operator.verdicts import Verdict
from bot.service.settings import Settings
from rules_store.catch_up import CatchUpStore
from rules_store.inbox import Inbox
from rules_store.redis_storage import RedisStorage
from rules_store.storage import Storage, StorageError

_NEARLY_FULL = 0.8


async def examine_store(settings: Settings) -> AsyncIterator[Verdict]:
    if settings.accepts_any_redis_certificate:
        yield Verdict(
            "warning",
            "certificate",
            "Redis's is not verified, so whoever is on the way to it can pose as it",
            "Unless it is self-signed, unset REDIS_VERIFY_TLS, and `ssl_cert_reqs` in REDIS_URL.",
        )
    async with AsyncExitStack() as stack:
        try:
            storage = await open_usable_storage(stack, settings)
            await Inbox(storage).prove_writable()
            if isinstance(storage, RedisStorage):
                facts = await storage.server_facts()
                for check in (_room, _persistence, _eviction):
                    yield check(facts)
            else:
                yield Verdict("ok", "store", f"a SQLite file in {settings.superpattern_data_dir}")
            yield await _workers(storage)
        except UserError as error:
            yield Verdict("error", "store", str(error), "Mend that setting, or start the server.")
        except StorageError as error:
            yield Verdict("error", "store", f"it takes no events: {error}", "Give it more room.")


def _room(facts: Mapping[str, Any]) -> Verdict:
    used, most = facts.get("used_memory", 0), facts.get("maxmemory", 0)
    finding = f"Redis holds {used / 2**20:.1f} MB" + (f" of {most / 2**20:.0f}" if most else "")
    if most and used > most * _NEARLY_FULL:
        return Verdict("warning", "store", finding, "Raise maxmemory, or take a larger plan.")
    return Verdict("ok", "store", finding)


def _persistence(facts: Mapping[str, Any]) -> Verdict:
    if facts.get("aof_enabled"):
        return Verdict("ok", "persistence", "Redis keeps an append-only file")
    if "aof_enabled" not in facts:
        return Verdict("warning", "persistence", "Redis does not say", "Ask its provider.")
    return Verdict(
        "error",
        "persistence",
        "Redis keeps no append-only file, so a restart loses patterns, ignores and events",
        "Set `appendonly yes`, or take a plan with persistence.",
    )


def _eviction(facts: Mapping[str, Any]) -> Verdict:
    remedy = "Set `maxmemory-policy noeviction`."
    if not (policy := facts.get("maxmemory_policy")):
        return Verdict("warning", "eviction", "Redis does not say", remedy)
    if policy.startswith("allkeys"):  # the volatile policies take only keys that expire
        return Verdict("error", "eviction", f"{policy} drops waiting events unnoticed", remedy)
    return Verdict("ok", "eviction", f"{policy} drops nothing of ours")


async def _workers(storage: Storage) -> Verdict:
    mark = await CatchUpStore(storage).mark()
    if time.time() - mark.checked_at > 3 * INTERVAL_SECONDS:
        return Verdict(
            "error",
            "workers",
            "none has caught up with GitHub lately",
            "Start `superpattern serve` or `superpattern worker` on this store, and see its log.",
        )
    waiting = len(await Inbox(storage).all_waiting())
    return Verdict(
        "ok", "workers", f"one has caught up with GitHub lately; jobs waiting: {waiting}"
    )
