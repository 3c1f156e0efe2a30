from collections import Counter

import pytest

from rules_store import feedback
from rules_store.allowance import take_from_allowance
from rules_store.feedback import FeedbackStore


async def record(store, outcomes, first=1):
    for number, outcome in enumerate(outcomes, first):
        await store.record(number, {"p1": Counter({outcome: 20})})


@pytest.mark.parametrize(
    ("outcomes", "is_quiet"),
    [
        (["ignored", "thumbed down"], False),
        (["ignored", "thumbed down", "ignored"], True),
        (["ignored"] * 3 + ["fixed"] * 3, False),
        (["deferred"] * 5, False),
    ],
)
async def test_only_repeated_rejection_quietens_a_pattern(storage, outcomes, is_quiet):
    store = FeedbackStore(storage, "ours")
    for _ in range(2):
        await record(store, outcomes)
    assert await store.quiet_patterns() == ({"p1"} if is_quiet else set())
    assert await FeedbackStore(storage, "theirs").quiet_patterns() == set()


async def test_a_pardon_covers_the_rejections_so_far_and_no_later_ones(storage):
    store = FeedbackStore(storage, "ours")
    await record(store, ["ignored"] * 3)
    await store.pardon("p1")
    await record(store, ["ignored"] * 3)
    assert await store.quiet_patterns() == set()
    await record(store, ["ignored"] * 3, first=4)
    assert await store.quiet_patterns() == {"p1"}


async def test_old_pull_requests_are_forgotten(storage, monkeypatch):
    monkeypatch.setattr(feedback, "PULL_REQUESTS_KEPT", 2)
    store = FeedbackStore(storage, "ours")
    await record(store, ["ignored"] * 3, first=8)
    assert (await store.tallies())["p1"].rejected_in == {9, 10}


async def test_an_allowance_runs_out_and_comes_back_the_next_hour(storage):
    takes = [("a", 0), ("b", 1), ("c", 2), ("a", 3), ("c", 3600)]
    granted = [await take_from_allowance(storage, "name", 2, who, now) for who, now in takes]
    assert granted == [True, True, False, True, True]
    assert await storage.count("allowance:name") == 1
