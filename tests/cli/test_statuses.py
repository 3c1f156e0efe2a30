"""What was not looked at never passes, and only findings give the status for findings."""

import pytest

from bot.cli.main import main
from bot.engine.model import limits
from tests.cli.pulls import RIGHT
from tests.repos import commit

PATTERNS = ".github/superpatterns/a.yml"
BROKEN = "- {id: count, language: python, before: $A.tally(), after: len($B)}\n"


def test_a_broken_pattern_file_is_an_error_and_the_rest_is_still_reviewed(request_, capfd):
    (request_.folder / PATTERNS).parent.mkdir(parents=True)
    (request_.folder / PATTERNS).write_text(BROKEN)
    assert (main(["scan"]), main(["check"])) == (2, 2)
    out, error = capfd.readouterr()
    assert ("left.py:3" in out, error.count(f"{PATTERNS}:1: `after` uses $B")) == (True, 2)


@pytest.mark.parametrize(
    ("files", "status"), [({}, 2), ({PATTERNS: BROKEN.replace("$B", "$A")}, 0)]
)
def test_only_the_branch_that_mends_the_bases_pattern_file_passes(request_, check, files, status):
    base = commit(request_.repository, {PATTERNS: BROKEN}, parent=request_.base)
    commit(request_.repository, {"new.py": "size = 1\n", **files}, "later", base)
    assert check("--head", "later")[0] == status


@pytest.mark.parametrize(("settings", "status"), [("exlude: [a]\n", 2), ("exclude: [new.py]\n", 0)])
def test_only_the_branch_that_mends_the_bases_settings_passes(request_, check, settings, status):
    path = ".github/superpattern.yml"
    base = commit(request_.repository, {path: "exlude: [a]\n"}, parent=request_.base)
    commit(request_.repository, {"new.py": "size = 1\n", path: settings}, "later", base)
    assert check("--head", "later")[0] == status


@pytest.mark.parametrize("format", ["text", "json", "markdown", "diff", "sarif"])
def test_a_partial_review_without_findings_gives_3_and_says_why(
    request_, check, monkeypatch, format
):
    (request_.folder / "shop/left.py").write_text(RIGHT)
    monkeypatch.setattr(limits, "CHANGED_FILES", 1)
    status, out, error = check("--format", format)
    assert (status, "changed files" in (error if format == "diff" else out)) == (3, True)


def test_files_left_out_by_design_do_not_make_it_partial(request_, check):
    (request_.folder / "shop/left.py").write_text(RIGHT)
    (request_.folder / "shop/app.min.js").write_text("a=1;" * 400_000)
    assert check()[0] == 0


class Panic(BaseException):
    """As a parser written in Rust raises."""


@pytest.mark.parametrize(
    ("error", "has_traceback"),
    [
        (KeyError("a"), True),
        (Panic(), True),
        (OSError(5, "I/O"), False),
        (KeyboardInterrupt(), False),
    ],
)
def test_a_crash_is_an_error(request_, check, monkeypatch, error, has_traceback):
    def crash(*_):
        raise error

    monkeypatch.setattr("bot.cli.check.review_comparison", crash)
    status, _, said = check()
    assert (status, "Traceback" in said) == (2, has_traceback)
