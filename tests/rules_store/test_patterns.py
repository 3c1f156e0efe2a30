import json

import pytest

from rules_store.patterns import PatternStore
from rules_store.record import Example, Instance, NewerFormatError, PatternRecord

RECORD = PatternRecord(
    id="p2",
    language="python",
    before="old($A)",
    after="new($A)",
    words=("old",),
    instances=(Instance(project="acme/library", line=3),),
    examples=(Example("old(1)", "new(1)"),),
)


async def test_records_come_back_equal_and_in_order(storage):
    store = PatternStore(storage, "one")
    earlier = PatternRecord("p1", "python", "a", "b")
    await store.save(RECORD)
    await store.save(earlier)
    assert await store.all() == [earlier, RECORD]
    assert await store.get("p2") == RECORD


async def test_a_repository_neither_sees_nor_removes_the_patterns_of_another(storage):
    one, other = PatternStore(storage, "one"), PatternStore(storage, "other")
    await one.save(RECORD)
    assert await other.all() == []
    assert not await other.remove(RECORD.id)
    assert await one.remove(RECORD.id)
    assert await one.get(RECORD.id) is None


async def test_a_record_from_a_later_release_is_refused(storage):
    await storage.put("patterns:one", "p2", json.dumps({**RECORD.to_data(), "format": 99}))
    with pytest.raises(NewerFormatError, match="upgrade"):
        await PatternStore(storage, "one").all()
