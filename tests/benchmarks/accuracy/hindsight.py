"""Score `superpattern check` on commits whose maintainers came back. See docs/accuracy.md."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests.benchmarks.accuracy.harness import CheckFailed, Scratch, check
from tests.benchmarks.accuracy.history import git_dir

Case = dict[str, Any]
NEAR = 1  # lines
WIDEST = 15  # lines; a wider finding points at nothing in particular


def score(case: Case, repos: Path, command: str) -> Case:
    with tempfile.TemporaryDirectory() as folder:
        repo = Scratch(Path(folder), git_dir(repos, case["repo"]))
        repo.git("branch", "base", f"{case['commit']}^")
        repo.git("branch", "head", case["commit"])
        try:
            report = check(command, repo)
        except CheckFailed as error:
            return {**case, "failed": str(error), "posted": False, "hinted": False, "said": 0}

    def points(spans: list[tuple[str, int, int]]) -> bool:
        return any(
            path == place["path"] and first - NEAR <= place["line"] <= last + NEAR
            for path, first, last in spans
            if last - first < WIDEST
            for place in case["places"]
        )

    return {
        **case,
        "failed": f"the fix breaks {report.broken}" if report.broken else None,
        "posted": points(report.findings),
        "hinted": points(report.findings + report.hints),
        "said": len(report.findings) + len(report.hints),
        "seconds": round(report.seconds, 2),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--command", default="superpattern")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("hindsight.jsonl"))
    parser.add_argument("--only", default="", help="regular expression on `ID KIND HARM`")
    parser.add_argument("--out", type=Path, help="write each case's result here")
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.cases.read_text().splitlines()]
    cases = [c for c in cases if re.search(args.only, f"{c['id']} {c['kind']} {c['harm']}")]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda case: score(case, args.repos, args.command), cases))
    if args.out:
        args.out.write_text("".join(json.dumps(result) + "\n" for result in results))
    rows: dict[str, list[Case]] = defaultdict(list)
    for result in results:
        for row in ("all", f"kind: {result['kind']}", f"harm: {result['harm']}"):
            rows[row].append(result)
        if result["failed"]:
            print(f"{result['id']}: {result['failed']}")
    print(f"{'':16}{'cases':>6}{'posted':>8}{'or hinted':>11}{'places said':>13}")
    for row, members in sorted(rows.items()):
        posted, hinted, said = (
            statistics.mean(each[key] for each in members) for key in ("posted", "hinted", "said")
        )
        print(f"{row:16}{len(members):>6}{posted:>8.0%}{hinted:>11.0%}{said:>13.1f}")
    return int(not results or any(result["failed"] for result in results))


if __name__ == "__main__":
    raise SystemExit(main())
