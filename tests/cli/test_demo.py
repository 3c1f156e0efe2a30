import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.github.review_text import Layout, review_body
from bot.pipeline import review_commits
from bot.sandbox import sample
from bot.sandbox.hosting import HostedRepository
from tests import hinted
from tests.repos import Pull, commit
from tests.service.scenario import open_pull


def demo(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "bot", "demo", *arguments],
        env={**os.environ, "COLUMNS": "120", **environment},
        capture_output=True,
        text=True,
    )


@pytest.fixture
def local(tmp_path):
    repository = HostedRepository(1, "acme", "library", tmp_path / "local.git")
    open_pull(repository)
    return repository.directory


def test_the_sample_is_reviewed_and_fixed_and_ignores_the_callers_settings(tmp_path):
    result = demo(REDIS_URL=f"unix://{tmp_path}/nobody", SUPERPATTERN_DATA_DIR=str(tmp_path / "d"))
    assert (result.returncode, result.stderr) == (0, "")
    assert "and leaves 3" in result.stdout
    assert "compose.yaml:5" in result.stdout
    assert "Suggestion on library/loans.py:16" in result.stdout
    assert "Check run (neutral)" in result.stdout
    assert "Nothing left: 4 places fixed." in result.stdout.partition("/superpattern fix\n")[2]
    assert "Check run (success)" in result.stdout
    assert not (tmp_path / "d").exists()


def test_local_commits_are_reviewed_and_left_untouched(local):
    before = {path: path.stat().st_mtime_ns for path in local.rglob("*")}
    result = demo("--repo", local, "--base", "main", "--head", "change-1")
    assert "reports.py:5 in step_0" in result.stdout
    assert {path: path.stat().st_mtime_ns for path in local.rglob("*")} == before


def test_a_local_commits_message_reaches_the_review(tmp_path):
    pull = Pull(tmp_path, hinted.BASE, hinted.CHANGE)
    commit(pull.repository, hinted.CHANGE, "named", pull.base, hinted.INTENT)
    unnamed, named = (
        demo("--repo", tmp_path, "--head", head).stdout for head in ("topic", "named")
    )
    assert "No review was posted." in unnamed and f"{hinted.LEFT} hints" in unnamed
    assert f"leaves {hinted.LEFT} places unfinished" in named


@pytest.mark.parametrize(
    ("head", "complaint"),
    [("nowhere", "unknown revision 'nowhere'"), ("main", "'main' has no commit that 'main' lacks")],
)
def test_commits_that_make_no_pull_request_get_one_line(local, head, complaint):
    result = demo("--repo", local, "--base", "main", "--head", head)
    assert (result.returncode, result.stderr) == (2, f"superpattern: {complaint}\n")


def test_the_readme_shows_the_review_that_the_sample_gets(tmp_path):
    repository = HostedRepository(1, "demo", "project", tmp_path)
    base = repository.commit(sample.BASE_FILES)
    review = review_commits(tmp_path, base, repository.commit(sample.CHANGED_FILES, base))
    above_the_fold = review_body(review, Layout()).partition("\n\n<details>")[0]
    quoted = "\n".join(f"> {line}".rstrip() for line in above_the_fold.splitlines())
    assert quoted in (Path(__file__).parents[2] / "README.md").read_text()
