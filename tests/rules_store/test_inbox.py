from dataclasses import replace

import pytest

from rules_store.inbox import Delivery, Inbox
from rules_store.record import NewerFormatError

DELIVERY = Delivery("guid", "review", installation_id=1, repository_id=2, pull_number=3, due=10.5)


async def test_a_redelivery_leaves_the_waiting_entry_as_it_is(storage):
    inbox = Inbox(storage)
    assert await inbox.accept(DELIVERY)
    await inbox.update(replace(DELIVERY, attempts=2))
    assert not await inbox.accept(DELIVERY)
    assert await inbox.get("guid") == replace(DELIVERY, attempts=2)


async def test_deliveries_wait_soonest_first_until_finished(storage):
    inbox = Inbox(storage)
    sooner = replace(DELIVERY, guid="zzz", due=1.0)
    await inbox.accept(DELIVERY)
    await inbox.accept(sooner)
    assert await inbox.waiting() == [sooner, DELIVERY]
    await inbox.finish(sooner)
    assert await inbox.waiting() == [DELIVERY]


async def test_a_delivery_from_a_later_release_is_refused(storage):
    await storage.put("inbox", "guid", '{"format": 99}')
    with pytest.raises(NewerFormatError, match="format 99"):
        await Inbox(storage).waiting()
