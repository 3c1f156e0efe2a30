"""One case: review it, apply the patch, run the project's checks, and review again."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tests.benchmarks.refactorings.cases import Case
from tests.benchmarks.refactorings.kinds import RENAMES_AND_MOVES
from tests.benchmarks.refactorings.projects import Files, write_files

_MOST_SECONDS = 300


class ReviewFailed(Exception):
    """The command crashed, or its patch does not apply."""


@dataclass
class Outcome:
    id: str
    kind: str
    error: str = ""
    has_patch: bool = False
    broken: list[str] = field(default_factory=list)  # passed before the fix, and fails after it
    still_failing: list[str] = field(default_factory=list)
    new_places: list[str] = field(default_factory=list)
    syntax_errors: list[str] = field(default_factory=list)

    @property
    def passes_again(self) -> bool:
        return not (self.error or self.still_failing)

    @property
    def faults(self) -> dict[str, list[str]]:
        found = {
            "crashed": [self.error] if self.error else [],
            "broke": self.broken,
            "still fails": self.still_failing if self.kind in RENAMES_AND_MOVES else [],
            "new place": self.new_places,
            "does not parse": self.syntax_errors,
        }
        return {fault: details for fault, details in found.items() if details}


def outcome_of(case: Case, command: Sequence[str], folder: Path, *, keep: bool) -> Outcome:
    """A kept repository is on the branch `partial`, beside `main`, `complete` and `fixed`."""
    home = folder / "cases"
    home.mkdir(exist_ok=True)
    repository = home / case.id if keep else Path(tempfile.mkdtemp(dir=home))
    shutil.rmtree(repository, ignore_errors=True)
    repository.mkdir(parents=True)
    try:
        _git(repository, "init", "--initial-branch=main")
        _commit(repository, {}, case.base)
        branches = {"complete": case.complete} if keep else {}
        for branch, files in {**branches, "partial": case.partial}.items():
            _git(repository, "checkout", "-b", branch, "main")
            _commit(repository, case.base, files)
        return _judged(case, command, repository)
    except ReviewFailed as error:
        return Outcome(case.id, case.kind, error=str(error))
    finally:
        if keep:
            _git(repository, "checkout", "partial")
        else:
            shutil.rmtree(repository)


def _judged(case: Case, command: Sequence[str], repository: Path) -> Outcome:
    first = _review(command, repository)
    outcome = Outcome(case.id, case.kind, has_patch=bool(first["patch"]))
    fixed, suite = case.partial, case.suite
    if first["patch"]:
        _git(repository, "checkout", "-b", "fixed")
        _git(repository, "apply", given=first["patch"].encode(errors="surrogateescape"))
        _git(repository, "commit", "--all", "--message=Go on")
        fixed = {path: (repository / path).read_bytes() for path in case.partial}
        outcome.new_places = _new_places(first, _review(command, repository))
        changed = {path: text for path, text in fixed.items() if text != case.partial[path]}
        outcome.syntax_errors = sorted(suite.syntax_errors(changed))
    # What the complete refactoring fails too, such as a test that was renamed, is no fault of ours.
    if fixed != case.complete:
        failing = suite.passing_tests(case.complete) - suite.passing_tests(fixed)
        if first["patch"] or not failing:
            failing = suite.passing(case.complete) - suite.passing(fixed)
        outcome.still_failing = sorted(failing)
        if first["patch"] and failing:
            outcome.broken = sorted(failing & suite.passing(case.partial))
    return outcome


def _new_places(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    """A place without a fix may come back under another id, if its line has changed."""
    known = {each["id"] for each in (*first["findings"], *first["hints"])}
    unfixed = Counter(_unit_of(each) for each in first["findings"] if each["fixed_code"] is None)
    new = []
    for each in second["findings"]:
        unfixed[_unit_of(each)] -= 1
        if each["id"] not in known and unfixed[_unit_of(each)] < 0:
            new.append(f"{each['path']}:{each['start_line']} {each['reason']}")
    return new


def _unit_of(finding: dict[str, Any]) -> tuple[str, ...]:
    return finding["path"], finding["class_name"], finding["function"]


def _review(command: Sequence[str], repository: Path) -> dict[str, Any]:
    words = ["check", "--repo", str(repository), "--base", "main", "--format", "json"]
    try:
        done = subprocess.run([*command, *words], capture_output=True, timeout=_MOST_SECONDS)
        return json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        raise ReviewFailed("timed out") from None
    except ValueError:
        raise ReviewFailed(done.stderr.decode().strip().rpartition("\n")[2] or "no JSON") from None


def _commit(repository: Path, before: Files, after: Files) -> None:
    for path in before.keys() - after.keys():
        (repository / path).unlink()
    write_files(
        {path: text for path, text in after.items() if before.get(path) != text}, repository
    )
    _git(repository, "add", "--all", "--force")
    _git(repository, "commit", "--message=Work")  # says nothing that could help the review


def _git(repository: Path, *words: str, given: bytes = b"") -> None:
    settings = ["-c", "user.name=Author", "-c", "user.email=author@example.com"]
    done = subprocess.run(
        ["git", *settings, *words], cwd=repository, input=given, capture_output=True
    )
    if done.returncode:
        raise ReviewFailed(f"git {words[0]}: {done.stderr.decode().strip()}")
