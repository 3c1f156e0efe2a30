from rules_store import ancestry
from rules_store.ancestry import AncestryStore, Lineage, Start

A, B, C = (letter * 40 for letter in "abc")
START = Start(Lineage.of(B, [A, B]))


async def test_a_branch_holds_only_for_the_start_that_it_was_worked_out_from(storage):
    store, branch = AncestryStore(storage, "1"), START.lineage.moved(C, gained=[C], lost=[B])
    await store.save_branch("1.x", branch, START)
    read = await store.of_branch("1.x", START)
    assert [read.includes(commit) for commit in (A, B, C)] == [True, False, True]
    assert await store.of_branch("1.x", Start(Lineage(B))) is None


async def test_only_the_branches_that_moved_last_are_kept(storage, monkeypatch):
    monkeypatch.setattr(ancestry, "BRANCHES_KEPT", 2)
    store = AncestryStore(storage, "1")
    for name in "zyzx":
        await store.save_branch(name, START.lineage, START)
    assert [name for name in "xyz" if await store.of_branch(name, START)] == ["x", "z"]
