"""Published packages as git repositories, and pull requests that make part of one change."""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

PACKAGES = {
    "large": "homeassistant==2024.1.0",
    "medium": "django==5.1",
    "typescript": "effect@3.10.0",
}


@dataclass(frozen=True)
class Change:
    """`before` and `after` are what the other tools are handed. We only see the pull request."""

    name: str
    tree: str
    before: str
    after: str
    word: str  # the rarest of `before`
    files: int = 6  # that the pull request finishes

    @property
    def language(self):
        return "typescript" if self.tree == "typescript" else "python"


CHANGES = [
    Change("rare-name", "large", "os.path.isfile($A)", "os.path.exists($A)", "isfile"),
    Change("move", "large", "time.monotonic()", "time.perf_counter()", "monotonic"),
    Change(
        "restructure",
        "large",
        "dt_util.utc_from_timestamp($A)",
        "dt_util.as_utc(dt_util.from_timestamp($A))",
        "utc_from_timestamp",
    ),
    Change(
        "method",
        "large",
        "$A.async_get_last_state()",
        "$A.async_restore_state()",
        "async_get_last_state",
        files=30,
    ),
    Change(
        "keyword",
        "large",
        "async_call_later($A, $B, $C)",
        "async_call_later($A, $B, action=$C)",
        "async_call_later",
        files=40,
    ),
    Change("common-name", "large", "asyncio.TimeoutError", "TimeoutError", "TimeoutError", 20),
    Change(
        "common-method",
        "large",
        "$A.async_add_executor_job($$$B)",
        "$A.async_run_in_executor($$$B)",
        "async_add_executor_job",
        files=100,
    ),
    Change("django-name", "medium", "os.path.abspath($A)", "os.path.realpath($A)", "abspath", 3),
    Change("django-method", "medium", "$A.quote_name($B)", "$A.quote_identifier($B)", "quote_name"),
    Change(
        "ts-name",
        "typescript",
        "core.uninterruptibleMask",
        "core.maskInterrupts",
        "uninterruptibleMask",
        3,
    ),
    Change("ts-common", "typescript", "Object.keys($A)", "Reflect.ownKeys($A)", "keys", 5),
]


def git(folder, *arguments):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def repository_of(tree, work):
    """Made once: `main` holds the package's files, packed as in a clone."""
    folder = work / tree
    if not (folder / ".git").is_dir():
        with tempfile.TemporaryDirectory() as downloads:
            _unpack(PACKAGES[tree], Path(downloads), folder)
        git(folder, "init", "--quiet", "--initial-branch=main")
        git(folder, "add", "--all")
        git(folder, "-c", "gc.auto=0", "commit", "--quiet", "--message", PACKAGES[tree])
        git(folder, "gc", "--quiet")
    return folder


def _unpack(package, downloads, folder):
    if "@" in package:
        subprocess.run(["npm", "pack", "--silent", package], cwd=downloads, check=True)
        with tarfile.open(next(downloads.iterdir())) as archive:
            sources = [each for each in archive if each.name.startswith("package/src/")]
            archive.extractall(folder, sources, filter="data")
    else:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", package]
        subprocess.run(download, cwd=downloads, check=True)
        with zipfile.ZipFile(next(downloads.iterdir())) as archive:
            archive.extractall(folder)
