"""`--fix` writes every file or none, whatever goes wrong."""

import errno
import os
import resource
import signal
import subprocess
import sys

import pytest

from tests.clone import Clone

PATTERN = "- {id: count, language: python, before: $A.tally(), after: len($A)}\n"
FILES = {
    "a.py": "size = a.tally()\n",
    "b/long.py": "size = b.tally()\n" + "# padding\n" * 3000,
    "c.py": "size = c.tally()\n",
}


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    made = Clone(tmp_path, capsys, monkeypatch)
    made.commit({**FILES, ".github/superpatterns/a.yml": PATTERN})
    return made


def on_disk(clone):
    """Any file that was left behind shows too."""
    files = (each for each in clone.folder.rglob("*") if each.is_file())
    texts = {each.relative_to(clone.folder).as_posix(): each for each in files}
    return {path: file.read_text() for path, file in texts.items() if not path.startswith(".git")}


def fail_on_calls(monkeypatch, function, numbers, failure):
    real, calls = getattr(os, function), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) in numbers:
            failure()
        return real(*arguments)

    monkeypatch.setattr(os, function, failing)


def refuse():
    raise OSError(errno.EBUSY, "In use")


def test_it_fixes_every_file_and_leaves_no_other(clone):
    handler = signal.getsignal(signal.SIGINT)
    assert clone.run("scan", "--fix").status == 1
    assert {path: text[:13] for path, text in on_disk(clone).items()} == {
        path: f"size = len({path[0]})" for path in FILES
    }
    assert signal.getsignal(signal.SIGINT) == handler


def test_a_read_only_file_stops_it(clone):
    (clone.folder / "c.py").chmod(0o444)
    done = clone.run("scan", "--fix")
    assert (done.status, on_disk(clone)) == (2, FILES)
    assert done.err == "superpattern: nothing was fixed: 'c.py': it is read-only\n"


def test_a_limit_on_file_size_cuts_no_file(clone):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "bot", "scan", "--fix"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, on_disk(clone)) == (2, FILES)
    assert done.stderr == "superpattern: nothing was fixed: 'b/long.py': File too large\n"


@pytest.mark.parametrize("during", ["fsync", "replace"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_every_file_as_it_was(clone, monkeypatch, during, number):
    fail_on_calls(monkeypatch, during, {2, 3}, lambda: signal.raise_signal(number))
    done = clone.run("scan", "--fix")
    assert (done.status, on_disk(clone)) == (2, FILES)
    assert done.err == f"superpattern: nothing was fixed: stopped by {number.name}\n"


@pytest.mark.parametrize("refused_links", [(), (1, 2, 3)])
def test_a_failed_swap_undoes_the_earlier_ones(clone, monkeypatch, refused_links):
    (clone.folder / "a.py").chmod(0o755)
    fail_on_calls(monkeypatch, "link", refused_links, refuse)
    fail_on_calls(monkeypatch, "replace", {3}, refuse)
    assert (clone.run("scan", "--fix").status, on_disk(clone)) == (2, FILES)
    assert (clone.folder / "a.py").stat().st_mode & 0o777 == 0o755


def test_a_file_that_cannot_be_put_back_is_named(clone, monkeypatch):
    fail_on_calls(monkeypatch, "replace", {2, 3}, refuse)
    done = clone.run("scan", "--fix")
    assert (done.status, on_disk(clone)) == (2, {**FILES, "a.py": "size = len(a)\n"})
    assert done.err == "superpattern: only a.py got the fix: 'b/long.py': In use\n"
