"""Run `superpattern check` on small pull requests of several files. See docs/accuracy.md."""

from __future__ import annotations

import argparse
import re
import tempfile
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests.benchmarks.accuracy.harness import CheckFailed, Report, Scratch, check


def faults(case: dict[str, Any], command: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        repo = Scratch(Path(folder))
        base, head = ({p: text.encode() for p, text in case[k].items()} for k in ("base", "head"))
        repo.commit("base", None, base)
        repo.commit("head", "base", head)
        try:
            report = check(command, repo)
        except CheckFailed as error:
            yield str(error)
            return
    either = Report(report.findings + report.hints, {}, [], 0.0)
    for key, said in (("report", report), ("hint", either)):
        for place in case.get(key, []):
            path, line = place.rsplit(":", 1)
            if not said.points_at(path, int(line), int(line)):
                yield f"no {key} at {place}"
    allowed = {place.rsplit(":", 1)[0] for key in ("report", "hint") for place in case.get(key, [])}
    if strays := {path for path, _, _ in report.findings} - allowed - set(case.get("after", {})):
        yield f"reported in {sorted(strays)}"
    for path, expression in case.get("after", {}).items():
        result = (base | head | report.patched)[path].decode()
        if not re.search(expression, result):
            yield f"{path} ends as {result!r}"
    if report.broken:
        yield f"the fix does not parse: {report.broken}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="superpattern")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("pulls.toml"))
    parser.add_argument("--only", default="", help="regular expression on case names")
    args = parser.parse_args()
    suite = tomllib.loads(args.cases.read_text(encoding="utf-8"))
    cases = {name: case for name, case in suite.items() if re.search(args.only, name)}
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda case: list(faults(case, args.command)), cases.values()))
    for name, problems in zip(cases, results, strict=True):
        if problems:
            print(f"{name}: {'; '.join(problems)}")
    print(f"{results.count([])} passed, {len(results) - results.count([])} failed")
    return int(any(results) or not cases)


if __name__ == "__main__":
    raise SystemExit(main())
