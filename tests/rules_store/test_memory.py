"""Merging records, and the stores that learning writes to."""

import asyncio
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_store.deferred import DeferredStore
from rules_store.erasing import erase_repository
from rules_store.feedback import FeedbackStore
from rules_store.history import HistoryStore
from rules_store.ignores import Ignore, IgnoreStore
from rules_store.memory import Memory
from rules_store.merging import canonical_id, merged
from rules_store.patterns import PatternStore
from rules_store.record import Instance, Landing, PatternRecord

GIVEN = PatternRecord("p1", "python", "np.old($A)", "np.new($A)", "import numpy as np", ("old",))


def mined(time, count, *, is_reversed=False):
    commit = f"c{time}"
    return replace(
        GIVEN,
        **({"before": GIVEN.after, "after": GIVEN.before, "id": "p2"} if is_reversed else {}),
        instances=tuple(Instance(commit=commit, file=f"{time}-{n}.py") for n in range(count)),
        landings=(Landing(commit, time, count),),
    )


@pytest.mark.parametrize(
    ("before", "after", "imports", "is_same"),
    [
        ("numpy.old( $X, )", "numpy.new($X)", "import numpy", True),
        ("old($A)", "new($A)", "from numpy import old, new", True),
        ("np.old($A)", "np.new($A)", "import jax.numpy as np", False),
        ("np.old($$$A)", "np.new($$$A)", "import numpy as np", False),
        ("np.new($A)", "np.old($A)", "import numpy as np", False),
    ],
)
def test_a_change_is_known_however_it_is_spelt(before, after, imports, is_same):
    other = PatternRecord("x", "python", before, after, imports)
    assert (canonical_id(other) == canonical_id(GIVEN)) is is_same


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.booleans()), max_size=6), st.randoms())
def test_neither_the_order_nor_a_repeat_changes_what_is_learnt(commits, random):
    def learnt(records):
        memory = Memory()
        for record in records:
            memory.observe([record])
        return [(r.id, set(r.instances), r.landings, r.reversals) for r in memory.patterns]

    records = [mined(time, n, is_reversed=back) for time, (n, back) in enumerate(commits)]
    assert learnt(random.sample(records * 2, 2 * len(records))) == learnt(records)


def test_a_change_that_is_given_and_mined_is_one_record_for_every_branch():
    memory = Memory([replace(GIVEN, id="mine", reason="why")])
    memory.observe([mined(1, 1)])
    (record,) = memory.patterns
    assert (record.id, record.reason, record.frequency) == ("mine", "why", 1)
    assert record.holds_on_every_branch


def test_a_remembered_change_counts_once_when_it_lands_and_then_belongs_to_its_branch():
    landed = mined(1, 2)
    proposed = tuple(replace(each, commit="head") for each in landed.instances)
    record = merged(replace(GIVEN, instances=proposed, is_remembered=True), landed)
    assert record.instances == landed.instances
    assert record.is_remembered
    assert not record.holds_on_every_branch


def test_a_stated_frequency_holds_until_more_instances_are_known():
    page = replace(GIVEN, instances=(Instance(commit="x"),), stated_frequency=3)
    assert merged(page, page).frequency == 3
    assert merged(page, mined(1, 4)).frequency == 5


async def test_every_field_survives_the_store(storage):
    record = replace(
        mined(1, 2),
        paths=("src/",),
        reversals=(Landing("c2", 2, 1, 7, ends_old_form=True),),
        needs_context=True,
        positions=("value",),
        callees=("load",),
    )
    await PatternStore(storage, "1").save(record)
    assert await PatternStore(storage, "1").all() == [record]


async def test_records_are_chosen_by_their_words(storage):
    store = PatternStore(storage, "1")
    await store.save(GIVEN)
    await store.save(PatternRecord("p2", "python", "a()", "b()", words=("a",)))
    await store.save(PatternRecord("p3", "python", "$A + $A", "2 * $A"))
    assert [each.id for each in await store.all({"old"}.issuperset)] == ["p1", "p3"]


async def test_jobs_that_learn_at_once_lose_nothing(storage):
    other = replace(mined(9, 2), before="np.older($A)")  # another change that wants the same id
    records = [*(mined(time, 2) for time in range(4)), other]
    await asyncio.gather(*(HistoryStore(storage, "1").keep([str(r)], [r]) for r in records))
    stored = await PatternStore(storage, "1").all()
    assert {each.before: each.frequency for each in stored} == {GIVEN.before: 8, other.before: 2}


async def test_erasing_a_repository_leaves_nothing_of_it_and_all_of_another(storage):
    async def fill(key):
        lone = mined(2, 1, is_reversed=True)
        await HistoryStore(storage, key).keep(["c1", "c2"], [mined(1, 2), lone])
        await DeferredStore(storage, key).save(7, ["f1"])
        await IgnoreStore(storage, key).save(Ignore("p1", "a change", "dev", "today", "", 7))
        feedback = FeedbackStore(storage, key)
        await feedback.record(7, {"p1": Counter(fixed=1)})
        await feedback.pardon("p1")
        await feedback.save_reported(8, [["f2"]])

    written = set()

    def noting(write):
        def noted(collection, *entry):
            written.add(collection)
            return write(collection, *entry)

        return noted

    storage.put, storage.add = noting(storage.put), noting(storage.add)
    await fill("1")
    await fill("2")
    await erase_repository(storage, "1")
    left = {name for name in written if await storage.items(name)}
    assert left == {name for name in written if name.endswith(":2")}
    assert await DeferredStore(storage, "2").all() == {"f1"}
