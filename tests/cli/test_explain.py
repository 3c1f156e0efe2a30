"""`--explain`, for a whole review and for one line."""

import pytest

from tests import hinted
from tests.clone import Clone
from tests.service.scenario import module

CHECK = ("check", "--base", "HEAD~1")
SETTINGS = ".github/superpattern.yml"
LEFT = module("old_name")


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    clone = Clone(tmp_path, capsys, monkeypatch)
    clone.commit(
        {
            **hinted.BASE,
            "jobs.py": module(*["old_name"] * 9),
            "marked.py": module(*["old_name"] * 3).replace(
                "e(path)", "e(path)  # superpattern: ignore"
            ),
            "broken.py": LEFT + "((",
            "logo.png": b"\0\n",
            "app.js": "run();\n",
            "app/left.py": module(*["old_name"] * 4),
            **dict.fromkeys(["vendor/lib.py", "old/lib.py"], LEFT),
            SETTINGS: "exclude: [old/]\nlanguages: [python]",
        }
    )
    clone.commit({**hinted.CHANGE, "jobs.py": module(*["new_name"] * 9)})
    return clone


def test_dropped_places_are_summed_up_by_reason(clone):
    out = clone.run(*CHECK, "--explain").out
    assert "A comment says to ignore it: 3 places, such as marked.py:5, marked.py:8\n" in out
    assert "marked.py:11" not in out


def test_every_line_gets_an_answer(clone):
    for line, answer in {
        "app/left.py:5": "Reported as sweep: ",
        hinted.FIRST: "Hinted as sweep: ",
        "marked.py:11": "a comment says to ignore it.",
        "jobs.py:5": "Already changed: ",
        "vendor/lib.py:5": "Left out: the file is vendored",
        "old/lib.py:5": "Left out: by `include` or `exclude`",
        "app.js:1": "Left out: by `languages`",
        "broken.py:5": "could not be read: syntax error.",
        "logo.png:1": "is not text",
        "app/left.py:1": "No change that was searched for matches this line.",
    }.items():
        result = clone.run(*CHECK, "--explain", line)
        heading, only_answer = result.out.splitlines()
        assert (result.status, heading, answer in only_answer) == (1, line, True), only_answer


def test_a_disabled_kind_is_silent_and_is_named(clone):
    (clone.folder / SETTINGS).write_text("disable: [sweep]")
    result = clone.run(*CHECK, "--explain", "app/left.py:5")
    assert (result.status, "the settings disable sweep." in result.out) == (0, True)


def test_a_path_is_read_as_it_is_printed_and_other_formats_stay_whole(clone, monkeypatch):
    monkeypatch.chdir(clone.folder / "app")
    for path in ("left.py", "app/left.py", clone.folder / "app/left.py"):
        result = clone.run(*CHECK, "--explain", f"{path}:5", "--format", "diff")
        assert result.err.startswith("app/left.py:5\n  Reported")
        assert result.out.startswith("diff --git")


@pytest.mark.parametrize(
    ("word", "cause"),
    [("jobs.py", "takes PATH:LINE"), ("gone.py:1", "it is missing"), ("app.js:2", "has 1 line")],
)
def test_a_line_that_does_not_exist_is_an_error(clone, word, cause):
    result = clone.run(*CHECK, "--explain", word)
    assert (result.status, cause in result.err) == (2, True)


def test_scan_takes_a_pattern_after_the_option(clone):
    result = clone.run("scan", "--explain", "numpy-nan")
    assert result.out.startswith("No findings. Searched the tree for 1 known pattern.")
