"""`learn`, and what `check` and `preview` make of history."""

import json

import pygit2
import pytest

from bot.cli.main import main
from bot.knowledge.local import CloneStore
from tests.knowledge.histories import History, calling

LOOP = {"e.py": "import lib\nrows = [lib.fetch(n) for n in ids]\n"}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPERPATTERN_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("REDIS_URL", raising=False)
    return tmp_path / "data"


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "clone", calling("fetch", "abcd") | LOOP)


def run(capsys, command, history, *words):
    status = main([command, "--repo", str(history.folder), *words])
    return status, *capsys.readouterr()


def test_check_uses_what_learn_stored(history, capsys, monkeypatch, store_url):
    if store_url:
        monkeypatch.setenv("REDIS_URL", store_url)
    landed = history.land(calling("load"))
    history.propose(calling("load", "d"))
    check = ("check", history, "--head", "topic", "--format", "json")
    assert run(capsys, *check)[0] == 0
    assert run(capsys, "learn", history)[1] == "Commits mined: 1. Patterns: 1 (1 new, 0 retired).\n"
    report = json.loads(run(capsys, *check)[1])
    assert [finding["path"] for finding in report["findings"]] == ["e.py"]
    assert report["patterns"][0]["evidence"].endswith(f"also made 3 times in {landed[:7]}")


def test_learning_goes_on_where_it_stopped_and_twice_changes_nothing(history, capsys):
    history.land(calling("load", "ab"))
    history.land(calling("load", "c"))
    store = CloneStore(history.repository)
    assert run(capsys, "learn", history, "main~1..main")[1].startswith(
        "Commits mined: 1. Patterns: 0"
    )
    assert run(capsys, "learn", history)[1].startswith("Commits mined: 1. Patterns: 1 (1 new")
    records = store.all()
    assert records[0].frequency == 3
    assert run(capsys, "learn", history)[1].startswith("Commits mined: 0. Patterns: 1 (0 new")
    assert store.all() == records


@pytest.mark.parametrize("revisions", ["nowhere", "nowhere..main"])
def test_an_unknown_revision_is_named(history, capsys, revisions):
    status, _, errors = run(capsys, "learn", history, revisions)
    assert (status, errors) == (2, "superpattern: unknown revision 'nowhere'\n")


def test_an_empty_store_is_never_opened(history, data):
    base = history.repository[history.tip].peel(pygit2.Commit)
    assert list(CloneStore(history.repository).applicable_to(base)) == []
    assert not data.exists()


def previewed(capsys, history):
    lines = run(capsys, "preview", history, "--format", "json")[1].splitlines()
    return [
        (review["subject"], [each["path"] for each in review["findings"]], review["deferred"])
        for review in map(json.loads, lines)
    ]


def test_preview_learns_as_it_goes_and_stores_nothing(tmp_path, capsys, data):
    history = History(tmp_path / "clone", calling("fetch"))
    history.land(calling("load"), "Migrate")
    history.land(calling("fetch", "d") | LOOP, "Add")
    history.land(calling("load", "d"), "Go on")
    assert previewed(capsys, history) == [("Go on", ["e.py"], {})]
    assert not data.exists()


def test_preview_lists_a_place_once(history, capsys):
    history.land(calling("load"), "Migrate")
    history.land(calling("load", "d"), "Go on")
    assert previewed(capsys, history) == [("Migrate", ["d.py", "e.py"], {})]


def test_preview_uses_the_pattern_files(history, capsys):
    history.land(calling("load", "a"), "One edit")
    written = "language: python\nimports: import lib\nbefore: lib.fetch\nafter: lib.load\n"
    history.land({".github/superpatterns/load.yml": written})
    assert previewed(capsys, history) == [("One edit", ["b.py", "c.py", "d.py", "e.py"], {})]
