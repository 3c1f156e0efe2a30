"""The command line on other systems, and in clones of other forms."""

import json
import ntpath
import os
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from bot.cli.main import COMMANDS, main
from tests.cli.pulls import LEFT, RIGHT, git

ROOT = Path(__file__).parents[2]
SPARSE_FORMS = ["--sparse-index", "--no-sparse-index"]


def report(check):
    return json.loads(check("--format", "json")[1])


def commit_all(folder):
    git(folder, "add", "--all")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "More")


def test_subfolders_are_seen_where_real_paths_have_backslashes(request_, check, monkeypatch):
    def as_on_windows(path):
        return os.path.abspath(path).replace("/", "\\").upper()

    windows = {**vars(os.path), "realpath": as_on_windows, "normcase": ntpath.normcase}
    monkeypatch.setattr("bot.git.snapshots.os", type("os", (), {"path": type("path", (), windows)}))
    assert [each["path"] for each in report(check)["findings"]] == ["shop/left.py"]


def test_every_command_loads_without_the_modules_that_only_unix_has():
    program = f"""
import asyncio, importlib, pathlib, shutil, subprocess, sys, tarfile  # these pick by the system
import filelock, psutil
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios"]))
for name in {list(COMMANDS)}:
    importlib.import_module("bot.cli." + name)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_demo_runs_where_no_process_can_fork(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import multiprocessing.context, os\n"
        "del os.nice, multiprocessing.context._concrete_contexts['forkserver']\n"
        "multiprocessing.get_all_start_methods = lambda: ['spawn']\n"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    command = [sys.executable, "-m", "bot", "demo"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Review by" in done.stdout) == (0, True)


def test_a_checkout_with_crlf_gives_the_same_review_and_keeps_its_line_ends(request_, check):
    expected = report(check)
    git(request_.folder, "config", "core.autocrlf", "true")
    for file in request_.folder.rglob("*.py"):
        file.unlink()
    git(request_.folder, "checkout", ".")
    os.chdir(request_.folder)
    assert report(check)["coverage"] == expected["coverage"]
    assert check("--fix")[0] == 1
    assert Path("shop/left.py").read_bytes() == RIGHT.replace("\n", "\r\n").encode()


def test_a_move_is_the_same_change_before_and_after_it_is_staged(request_, check):
    (request_.folder / "shop/left.py").rename(request_.folder / "shop/moved.py")
    unstaged = report(check)
    git(request_.folder, "add", "--all")
    assert unstaged == report(check)


def test_a_split_index_is_reviewed_and_left_as_it_is(request_, check):
    (request_.folder / "shop/added.py").write_text(RIGHT)
    git(request_.folder, "add", "--all")
    expected = report(check)
    git(request_.folder, "update-index", "--split-index")
    index = (request_.folder / ".git/index").read_bytes()
    assert report(check) == expected
    check("--fix")
    assert (request_.folder / "shop/left.py").read_text() == RIGHT
    assert (request_.folder / ".git/index").read_bytes() == index


@pytest.mark.parametrize("form", SPARSE_FORMS)
@pytest.mark.parametrize("kept", ["shop", "elsewhere"])
def test_a_sparse_checkout_is_reviewed_like_a_whole_one(request_, check, form, kept):
    os.chdir(request_.folder)
    Path("elsewhere/deep").mkdir(parents=True)
    Path("elsewhere/deep/more.py").write_text(LEFT)
    commit_all(request_.folder)
    expected = report(check)
    git(request_.folder, "sparse-checkout", "set", "--cone", form, kept)
    assert (report(check), bool(expected["findings"] or expected["hints"])) == (expected, True)


@pytest.mark.parametrize("form", SPARSE_FORMS)
def test_a_file_deleted_inside_a_sparse_checkout_is_gone(request_, check, form):
    git(request_.folder, "sparse-checkout", "set", "--cone", form, "shop")
    (request_.folder / "shop/left.py").unlink()
    assert check()[0] == 0


def test_a_fix_outside_a_sparse_checkout_is_refused(request_, check):
    os.chdir(request_.folder)
    git(request_.folder, "sparse-checkout", "set", "--cone", "elsewhere")
    status, _, error = check("--fix")
    assert (status, "'shop/left.py' is outside the sparse checkout" in error) == (2, True)


@pytest.mark.parametrize(
    ("extension", "remedy"),
    [("refStorage = reftable", "git refs migrate"), ("objectFormat = sha256", "only SHA-1")],
)
def test_a_format_that_cannot_be_read_gets_one_line(request_, check, extension, remedy):
    config = f"[core]\nrepositoryFormatVersion = 1\n[extensions]\n{extension}\n"
    (request_.folder / ".git/config").write_text(config)
    status, _, error = check()
    assert (status, error.count("\n"), remedy in error) == (2, 1, True)


def test_a_damaged_index_gets_one_line(request_, check):
    (request_.folder / ".git/index").write_bytes(b"not an index" * 9)
    status, _, error = check()
    assert (status, error.count("\n"), "cannot read git's index" in error) == (2, 1, True)


@pytest.mark.parametrize("is_installed", [True, False])
def test_the_version_is_the_projects(capsys, monkeypatch, is_installed):
    if not is_installed:
        monkeypatch.setattr(metadata.Distribution, "discover", lambda **_: iter(()))
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"superpattern {version}\n"
