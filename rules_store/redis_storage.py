"""Storage on Redis: one hash for each collection."""

from __future__ import annotations

from typing import Any

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from rules_store.storage import StorageError

_KEY_PREFIX = "superpattern:store:"
_MOST_CONNECTIONS = 2  # small hosted plans allow 20 for all processes, the queue's included
_TIMEOUT_SECONDS = 4  # GitHub waits 10 for a webhook's answer


class RedisStorage:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    @classmethod
    async def connect(cls, url: str) -> RedisStorage:
        pool = BlockingConnectionPool.from_url(
            url,
            decode_responses=True,
            max_connections=_MOST_CONNECTIONS,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
        )
        storage = cls(Redis.from_pool(pool))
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

    async def items(self, collection: str) -> dict[str, str]:
        return dict(await self._execute("HGETALL", _KEY_PREFIX + collection))

    async def close(self) -> None:
        await self._redis.aclose()

    async def _execute(self, *command: str) -> Any:
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except RedisError as error:
            raise StorageError(f"Redis: {error}") from error
