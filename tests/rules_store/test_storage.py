"""The contract that both kinds of storage keep."""

import asyncio

import pytest

from rules_store.storage import SQLITE_FILE_NAME, StorageError, open_storage


async def test_put_replaces_and_get_returns_the_text_exactly(storage):
    await storage.put("c", "k", "first")
    await storage.put("c", "k", "naïve\n\0 'text' 007")
    assert await storage.get("c", "k") == "naïve\n\0 'text' 007"


async def test_what_was_never_stored_is_absent(storage):
    assert await storage.get("c", "k") is None
    assert await storage.items("c") == {}
    assert await storage.delete("c", "k") is False


async def test_of_many_adds_at_once_exactly_one_wins(storage):
    won = await asyncio.gather(*(storage.add("c", "k", str(n)) for n in range(30)))
    assert won.count(True) == 1
    assert await storage.get("c", "k") == str(won.index(True))


async def test_of_many_swaps_at_once_exactly_one_wins(storage):
    assert not await storage.swap("c", "k", "old", "new")
    await storage.put("c", "k", "old")
    won = await asyncio.gather(*(storage.swap("c", "k", "old", str(n)) for n in range(30)))
    assert won.count(True) == 1
    assert not await storage.swap("c", "k", "old", None)
    assert await storage.count("c") == 1
    assert await storage.swap("c", "k", str(won.index(True)), None)
    assert await storage.count("c") == 0


async def test_collections_are_apart_even_when_names_overlap(storage):
    await storage.put("a", "b:c", "1")
    await storage.put("a:b", "c", "2")
    await storage.put("a:b", "d", "3")
    assert await storage.delete("a:b", "d") is True
    assert await storage.items("a") == {"b:c": "1"}
    assert await storage.items("a:b") == {"c": "2"}


async def test_data_outlasts_the_connection(store_url, tmp_path):
    async with open_storage(store_url, tmp_path) as first:
        await first.put("c", "k", "v")
    async with open_storage(store_url, tmp_path) as second:
        assert await second.items("c") == {"k": "v"}


async def test_an_unreachable_redis_is_a_storage_error(tmp_path):
    with pytest.raises(StorageError, match="Redis"):
        async with open_storage(f"unix://{tmp_path}/nobody", tmp_path):
            pass


async def test_a_damaged_file_is_a_storage_error_that_names_it(tmp_path):
    (tmp_path / SQLITE_FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(StorageError, match=SQLITE_FILE_NAME):
        async with open_storage(None, tmp_path):
            pass
