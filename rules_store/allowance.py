"""A cap on how often something may happen in one clock hour, shared by every process."""

from __future__ import annotations

from rules_store.storage import Storage
from rules_store.versioned import stamped, unstamped

FORMAT_VERSION = 1


async def take_from_allowance(
    storage: Storage, name: str, per_hour: int, taker: str, now: float
) -> bool:
    """A taker that comes again in the same hour gets its own slot back."""
    collection, hour = f"allowance:{name}", str(int(now // 3600))
    for key, text in (await storage.items(collection)).items():
        if key.partition(":")[0] != hour:
            await storage.delete(collection, key)
        elif unstamped(text, FORMAT_VERSION, "an allowance")["taker"] == taker:
            return True
    entry = stamped({"taker": taker}, FORMAT_VERSION)
    for slot in range(per_hour):
        if await storage.add(collection, f"{hour}:{slot}", entry):
            return True
    return False
