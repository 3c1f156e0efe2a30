"""Storage on Redis: one hash for each collection."""

from __future__ import annotations

import asyncio
from typing import Any

from redis import RedisError
from redis.asyncio import Redis

from rules_store.batching import Batcher
from rules_store.storage import StorageError

_KEY_PREFIX = "superpattern:store:"
TIMEOUT_SECONDS = 4.0  # a call waits for two batches at most, and GitHub 10 s for a webhook
_SWAP = """
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
if ARGV[3] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
else redis.call('HDEL', KEYS[1], ARGV[1]) end
return 1"""


class RedisStorage:
    """One batch at a time, so a process holds one connection. Small plans allow 20 in all."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._batcher = Batcher(self._pipeline)

    @classmethod
    async def connect(cls, url: str) -> RedisStorage:
        # Every hosted Redis speaks version 2 of the protocol.
        storage = cls(Redis.from_url(url, decode_responses=True, protocol=2))
        await storage._execute("PING")
        return storage

    async def get(self, collection: str, key: str) -> str | None:
        value: str | None = await self._execute("HGET", _KEY_PREFIX + collection, key)
        return value

    async def put(self, collection: str, key: str, value: str) -> None:
        await self._execute("HSET", _KEY_PREFIX + collection, key, value)

    async def add(self, collection: str, key: str, value: str) -> bool:
        return bool(await self._execute("HSETNX", _KEY_PREFIX + collection, key, value))

    async def delete(self, collection: str, key: str) -> bool:
        return bool(await self._execute("HDEL", _KEY_PREFIX + collection, key))

    async def swap(self, collection: str, key: str, expected: str, value: str | None) -> bool:
        arguments = (key, expected) if value is None else (key, expected, value)
        return bool(await self._execute("EVAL", _SWAP, "1", _KEY_PREFIX + collection, *arguments))

    async def count(self, collection: str) -> int:
        return int(await self._execute("HLEN", _KEY_PREFIX + collection))

    async def server_facts(self) -> dict[str, Any]:
        """From INFO, since hosted plans turn CONFIG off."""
        return dict(await self._execute("INFO"))

    async def share_used(self) -> float:
        facts = await self.server_facts()
        return float(facts["used_memory"] / facts["maxmemory"]) if facts.get("maxmemory") else 0.0

    async def incarnation(self) -> str:
        """A restart loads a snapshot, and a replica that takes over may be behind."""
        return str((await self._execute("INFO", "server")).get("run_id", ""))

    async def items(self, collection: str) -> dict[str, str]:
        return dict(await self._execute("HGETALL", _KEY_PREFIX + collection))

    async def close(self) -> None:
        await self._batcher.finish()
        await self._redis.aclose()

    async def _execute(self, *command: str) -> Any:
        try:
            return await self._batcher.send(command)
        except RedisError as error:
            raise StorageError(f"Redis: {error}") from error
        except TimeoutError:
            raise StorageError(f"Redis: no answer in {TIMEOUT_SECONDS:g} seconds") from None

    async def _pipeline(self, commands: list[tuple[str, ...]]) -> list[Any]:
        async with asyncio.timeout(TIMEOUT_SECONDS), self._redis.pipeline(False) as pipeline:
            for command in commands:
                pipeline.execute_command(*command)
            return await pipeline.execute(raise_on_error=False)
