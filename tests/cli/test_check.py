"""`superpattern check`, on real repositories."""

import json
import os
import subprocess
import sys

import pytest

from tests.cli.pulls import LEFT, RIGHT, git
from tests.repos import commit


def test_with_no_flags_it_reviews_the_working_tree_from_any_folder(request_, check):
    (request_.folder / "shop/left.py").write_text("# not committed\n" + LEFT)
    status, out, _ = check()
    assert status == 1
    assert " left.py:4" in out
    assert out.startswith("Unfinished: ")


def test_nothing_missed_is_status_0(request_, check):
    (request_.folder / "shop/left.py").write_text(RIGHT)
    status, out, _ = check("--format", "json")
    assert (status, json.loads(out)["findings"], json.loads(out)["patch"]) == (0, [], "")


def test_the_diff_is_the_patch_of_the_json_and_git_takes_it(request_, check):
    patch = json.loads(check("--head", "topic", "--format", "json")[1])["patch"]
    assert check("--format", "diff")[1] == patch
    git(request_.folder, "apply", input=patch.encode())
    assert (request_.folder / "shop/left.py").read_text() == RIGHT


def test_fix_keeps_the_mode_and_leaves_nothing(request_, check):
    file = request_.folder / "shop/left.py"
    file.chmod(0o755)
    check("--fix")
    assert (file.read_text(), file.stat().st_mode & 0o777) == (RIGHT, 0o755)
    assert check()[0] == 0


def test_fix_does_not_overwrite_what_was_not_reviewed(request_, check):
    file = request_.folder / "shop/left.py"
    file.write_text(LEFT + "unsaved = 1\n")
    status, _, error = check("--head", "topic", "--fix")
    assert (status, file.read_text()) == (2, LEFT + "unsaved = 1\n")
    assert "nothing was fixed" in error


@pytest.mark.parametrize("head", [(), ("--head", "topic")])
@pytest.mark.parametrize("link", ["shop/left.py", "shop"])
def test_fix_never_writes_through_a_link(request_, check, tmp_path, head, link):
    inside, outside = request_.folder / link, tmp_path / "outside"
    os.chdir(request_.folder)
    inside.rename(outside)
    inside.symlink_to(outside)
    check(*head, "--fix")
    assert (request_.folder / "shop/left.py").read_text() == LEFT


def test_explain_says_that_a_change_is_complete(request_, check):
    (request_.folder / "shop/left.py").write_text(RIGHT)
    assert "Its old form is left nowhere" in check("--explain")[1]


def test_pattern_files_come_from_the_base(request_, check):
    written = """
        - id: count
          language: python
          imports: from kit import tally
          before: tally($A)
          after: len($A)
    """
    base = commit(
        request_.repository, {".github/superpatterns/a.yml": written}, parent=request_.base
    )
    commit(request_.repository, {"new.py": "from kit import tally\ntally(a)\n"}, "later", base)
    status, out, _ = check("--head", "later", "--format", "diff")
    assert (status, "+len(a)" in out) == (1, True)


def test_mistakes_get_one_line_and_status_2(request_, check, tmp_path):
    shallow = tmp_path / "shallow"
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", request_.folder.as_uri(), shallow)
    for arguments, cause in [
        (["--repo", str(tmp_path)], "not in a git repository"),
        (["--base", "nowhere"], "unknown revision 'nowhere'"),
        (["--repo", str(shallow), "--base", "origin/main"], "too shallow"),
    ]:
        status, out, error = check(*arguments)
        assert (status, out, error.count("\n")) == (2, "", 1)
        assert cause in error


def test_a_partial_clone_names_what_it_lacks(request_, check):
    blob = str(request_.repository[request_.head].tree["shop/left.py"].id)
    (request_.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    status, _, error = check("--head", "topic")
    assert (status, "partial" in error) == (2, True)


def test_a_reader_that_leaves_early_gets_no_traceback(request_):
    command = [sys.executable, "-m", "bot", "check", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
