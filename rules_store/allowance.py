"""A cap on how often something may happen in one clock hour, shared by every process."""

from __future__ import annotations

from rules_store.storage import Storage


async def take_from_allowance(
    storage: Storage, name: str, per_hour: int, taker: str, now: float
) -> bool:
    """A taker that comes again in the same hour gets its own slot back."""
    collection, hour = f"allowance:{name}", str(int(now // 3600))
    for key, holder in (await storage.items(collection)).items():
        if key.partition(":")[0] != hour:
            await storage.delete(collection, key)
        elif holder == taker:
            return True
    for slot in range(per_hour):
        if await storage.add(collection, f"{hour}:{slot}", taker):
            return True
    return False
