"""Mining into a real store: history, merged pull requests, and both."""

import pickle

import pytest

from bot.engine.model.results import Options
from bot.git.history import project_name
from bot.knowledge.learning import Merge, batches_to_mine, mine_commits, mine_merge
from rules_store.history import HistoryStore
from rules_store.patterns import PatternStore
from tests.knowledge.histories import History, calling
from tests.repos import SIGNATURE


async def learn_history(storage, history, revisions="main"):
    store = HistoryStore(storage, "1")
    for steps in batches_to_mine(history.folder, revisions, await store.mined_commits()):
        mined = pickle.loads(pickle.dumps(mine_commits(history.folder, steps, "a/b", Options())))
        await store.keep(mined.commits, mined.records)
    return await PatternStore(storage, "1").all()


async def learn_merge(storage, history, merge):
    mined = mine_merge(history.folder, merge, "a/b", Options())
    await HistoryStore(storage, "1").keep_merge(mined.commits, mined.records)
    return await PatternStore(storage, "1").all()


async def test_an_edit_seen_in_one_run_recurs_in_the_next(storage, tmp_path):
    history = History(tmp_path, calling("fetch"))
    history.land(calling("load", "a"))
    assert await learn_history(storage, history) == []
    history.land(calling("load", "b"))
    records = await learn_history(storage, history)
    assert [record.frequency for record in records] == [2]
    assert await learn_history(storage, history) == records


async def test_a_reversal_that_was_mined_first_still_retires(storage, tmp_path):
    history = History(tmp_path, calling("fetch"))
    history.land(calling("load"))
    history.land(calling("fetch"))
    history.land({"notes.txt": "later"})
    (steps,) = batches_to_mine(tmp_path, "main", ())
    for step in reversed(steps):
        mined = mine_commits(tmp_path, [step], "a/b", Options())
        await HistoryStore(storage, "1").keep(mined.commits, mined.records)
    records = await PatternStore(storage, "1").all()
    assert {r.after: r.is_retired for r in records} == {"lib.load": True, "lib.fetch": False}


@pytest.mark.parametrize("history_first", [True, False])
@pytest.mark.parametrize("method", ["squash", "rebase", "merge"])
async def test_a_merged_pull_request_counts_once(storage, tmp_path, method, history_first):
    history, own = History(tmp_path, calling("fetch")), []
    if method != "squash":
        own.append(history.land(calling("load", "a")))
    landed = history.land(calling("load"))
    if method == "merge":
        own.append(landed)
        repository, parents = history.repository, [history.root, history.tip]
        tree = repository[landed].tree_id
        landed = str(repository.create_commit(None, SIGNATURE, SIGNATURE, "Merge", tree, parents))
        repository.references["refs/heads/main"].set_target(landed)
    merge = Merge(212, landed, str(history.root), tuple(own))
    if history_first:
        await learn_history(storage, history)
    await learn_merge(storage, history, merge)
    await learn_merge(storage, history, merge)
    (record,) = await learn_history(storage, history)
    assert record.frequency == sum(each.count for each in record.landings) == 3
    if method == "squash" or not history_first:
        assert [each.pull_number for each in record.landings] == [212]


def test_a_commit_with_a_missing_object_is_left_for_later(tmp_path):
    history = History(tmp_path, calling("fetch", "abcd"))
    broken = history.land(calling("parse", "d"))
    sound = history.land(calling("load"))
    blob = str(history.repository[broken].tree["d.py"].id)
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (steps,) = batches_to_mine(tmp_path, "main", ())
    mined = mine_commits(tmp_path, steps, "a/b", Options())
    assert (list(mined.unread), mined.commits) == ([broken], [sound])
    assert blob in mined.unread[broken]


def test_only_the_latest_commits_are_mined_if_asked(tmp_path):
    history = History(tmp_path, calling("fetch"))
    commits = [history.land(calling("load", name)) for name in "abc"]
    (steps,) = batches_to_mine(tmp_path, "main", (), latest=2)
    assert [step.commit for step in steps] == commits[1:]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://user:secret@git.example.com/acme/library.git", "acme/library"),
        ("git@git.example.com:acme/library.git", "acme/library"),
        ("https://user:secret@git.example.com/library", "clone"),
        ("/srv/git/library", "clone"),
    ],
)
def test_the_project_is_named_without_the_rest_of_its_address(tmp_path, url, name):
    repository = History(tmp_path / "clone", {}).repository
    repository.remotes.create("origin", url)
    assert project_name(repository) == name
