"""Runs a project's tests and its type checker. A result is kept by the files' contents."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from tests.benchmarks.refactorings.facts import Facts
from tests.benchmarks.refactorings.projects import Files, Project, python_in, write_files
from tests.benchmarks.refactorings.python_facts import python_facts

_HERE = Path(__file__).parent
_MEMORY = "/dev/shm" if os.path.isdir("/dev/shm") else None  # some tests wait for the disk
_SCRIPT = re.compile(r".*\.[cm]?[jt]sx?$")
# A half-done refactoring may loop or wait for ever. CPU time does not depend on the machine's load.
_MOST_CPU_SECONDS, _MOST_SECONDS = 12, 90


class Suite:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project, self._folder = project, folder
        self._lock = threading.Lock()  # the type checker's cache is for one at a time

    def passing(self, files: Files) -> frozenset[str]:
        """The names of the tests that pass, with `types PATH` for each file without type errors."""
        return self.passing_tests(files) | self._kept("types", files, self._well_typed)

    def passing_tests(self, files: Files) -> frozenset[str]:
        return self._kept("tests", files, self._passed)

    def facts(self, files: Files) -> dict[str, Facts]:
        if self.project.is_python:
            return python_facts(files)
        printed = self._script("script_facts.cjs", files, filter(_SCRIPT.match, files))
        return TypeAdapter(dict[str, Facts]).validate_json(printed)

    def definitions_at(self, files: Files, places: list[tuple[str, int]]) -> frozenset[str]:
        """Pairs, as `PATH:OFFSET PATH:OFFSET`, of a name and what defines it."""
        asked = {**files, "places.json": json.dumps(places).encode()}
        return self._kept("definitions", asked, self._resolved)

    def syntax_errors(self, files: Files) -> frozenset[str]:
        scripts = {path: files[path] for path in filter(_SCRIPT.match, files)}
        return self._kept("syntax", scripts, self._unparsed) if scripts else frozenset()

    def _kept(
        self, what: str, files: Files, find: Callable[[Files], Iterable[str]]
    ) -> frozenset[str]:
        digest = hashlib.sha256(repr((self.project, sorted(files.items()))).encode()).hexdigest()
        kept = self._folder / "results" / f"{what}-{digest}.json"
        if not kept.exists():
            kept.parent.mkdir(exist_ok=True)
            found = json.dumps(sorted(find(files)))
            with tempfile.NamedTemporaryFile("w", dir=kept.parent, delete=False) as whole:
                whole.write(found)
            os.replace(whole.name, kept)
        return frozenset(json.loads(kept.read_text()))

    def _resolved(self, files: Files) -> list[str]:
        if not self.project.is_python:
            return self._script("definitions.cjs", files, ()).splitlines()
        with self._on_disk(files) as tree:
            command = [python_in(self._folder), "-P", str(_HERE / "definitions.py")]
            return subprocess.check_output(command, cwd=tree, text=True).splitlines()

    def _unparsed(self, files: Files) -> list[str]:
        return self._script("unparsed.cjs", files, files).splitlines()

    def _passed(self, files: Files) -> Iterable[str]:
        tests = [path for path in files if re.fullmatch(self.project.tests, path)]
        if not self.project.is_python:
            return _passed_in_tap(self._script("run_tests.cjs", files, tests))
        options = ["-q", "-rp", "--tb=no", "--assert=plain", "--continue-on-collection-errors"]
        options += ["-o", "addopts=", "-p", "no:cacheprovider"]
        with self._on_disk(files) as tree, tempfile.TemporaryDirectory(dir=_MEMORY) as scratch:
            pytest = [python_in(self._folder), "-m", "pytest", f"--basetemp={scratch}"]
            printed = self._run([*pytest, *options, *tests], tree)
        # A test's parameters may hold the very name that changes.
        return _numbered(re.findall(r"^PASSED ([^\[\n]+)", printed, re.MULTILINE))

    def _well_typed(self, files: Files) -> Iterable[str]:
        if not self.project.type_checked:
            return ()
        if self.project.is_python:
            cache = self._folder / "mypy" / f"{self.project.name}-{os.getpid()}"
            checker = [python_in(self._folder), "-m", "mypy", f"--cache-dir={cache}"]
        else:
            checker = ["node", str(self._folder / "node_modules/typescript/lib/tsc.js")]
        with self._lock, self._on_disk(files) as tree:
            printed = self._run([*checker, *self.project.type_checked], tree)
        faulty = re.findall(r"^([^\s:(]+)[:(][\d,:)]+ error", printed, re.MULTILINE)
        checked = (path for path in files if re.fullmatch(self.project.source, path))
        return [f"types {path}" for path in checked if path not in faulty]

    def _script(self, name: str, files: Files, paths: Iterable[str]) -> str:
        with self._on_disk(files) as tree:
            return self._run(["node", "--test-reporter=tap", str(_HERE / name), *paths], tree)

    @contextmanager
    def _on_disk(self, files: Files) -> Iterator[Path]:
        tree = Path(tempfile.mkdtemp(prefix="run-", dir=self._folder))
        try:
            write_files(files, tree)
            yield tree
        finally:
            shutil.rmtree(tree)

    def _run(self, command: Sequence[str], tree: Path) -> str:
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": f"{tree}/src",
            "PYTHONHASHSEED": "0",
            "NODE_PATH": str(self._folder / "node_modules"),
            "ESBUILD_WORKER_THREADS": "1",
        }
        limited = ["sh", "-c", f'ulimit -t {_MOST_CPU_SECONDS}; exec "$@"', "sh", *command]
        try:
            printed = subprocess.run(
                limited, cwd=tree, env=environment, capture_output=True, timeout=_MOST_SECONDS
            ).stdout
        except subprocess.TimeoutExpired as error:
            printed = error.stdout or b""
        return printed.decode(errors="replace")


def _passed_in_tap(printed: str) -> Iterable[str]:
    """Node names its tests in the `ok` lines. Tape names them in the comment above its checks."""
    if "# Subtest:" in printed:
        return _numbered(re.findall(r"^ *ok \d+ - (.*)", printed, re.MULTILINE))
    tests = (block.partition("\n") for block in printed.split("\n# ")[1:])
    return _numbered(
        name for name, _, checks in tests if checks[:2] == "ok" and "not ok" not in checks
    )


def _numbered(names: Iterable[str]) -> list[str]:
    """A test's title may hold the very name that changes, so what a new name adds is left out."""
    names = (re.sub(r"MAIN_|Core|_now|Now", "", name) for name in names)
    return [f"{name} #{n + 1}" for name, count in Counter(names).items() for n in range(count)]
