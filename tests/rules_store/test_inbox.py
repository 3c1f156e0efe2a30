from dataclasses import replace

import pytest

from rules_store.inbox import Delivery, Inbox
from rules_store.record import NewerFormatError
from rules_store.storage import StorageError

DELIVERY = Delivery(
    "guid", "review", installation_id=1, repository_id=2, pull_number=3, received=10.5
)


async def test_a_redelivery_leaves_the_waiting_entry_as_it_is(storage):
    inbox = Inbox(storage)
    assert await inbox.accept(DELIVERY)
    assert await inbox.update(DELIVERY, replace(DELIVERY, attempts=2))
    assert not await inbox.accept(DELIVERY)
    assert await inbox.all_waiting() == [replace(DELIVERY, attempts=2)]


async def test_deliveries_wait_oldest_first_until_finished(storage):
    inbox = Inbox(storage)
    sooner = replace(DELIVERY, guid="zzz", received=1.0)
    await inbox.accept(DELIVERY)
    await inbox.accept(sooner)
    assert await inbox.all_waiting() == [sooner, DELIVERY]
    await inbox.finish(sooner)
    assert await inbox.all_waiting() == [DELIVERY]


async def test_a_delivery_from_a_later_release_is_refused(storage):
    await storage.put("inbox", "guid", '{"format": 99}')
    with pytest.raises(NewerFormatError, match="format 99"):
        await Inbox(storage).all_waiting()


async def test_a_stale_update_changes_nothing_and_revives_nothing(storage):
    inbox, tried = Inbox(storage), replace(DELIVERY, attempts=1)
    assert not await inbox.update(DELIVERY, tried)
    await inbox.accept(tried)
    assert not await inbox.update(DELIVERY, replace(DELIVERY, attempts=9))
    assert await inbox.all_waiting() == [tried]


async def test_a_full_inbox_refuses_more(storage, monkeypatch):
    monkeypatch.setattr("rules_store.inbox.MOST_WAITING", 1)
    await Inbox(storage).accept(DELIVERY)
    with pytest.raises(StorageError, match="the inbox is full"):
        await Inbox(storage).accept(replace(DELIVERY, guid="another"))
