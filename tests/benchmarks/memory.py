"""How much one edit brings up, once the same change has been learnt from an earlier commit.

    python -m tests.benchmarks.memory --repos CLONES

Each held-back case is landed with its undone places left out, and learnt from. A new pull request
then makes the first of those edits, and the others should be found. A case with one undone place
leaves nothing to find, and is left out. For comparison, "all at once" is one pull request that
makes the shown edits and the extra one together.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.accuracy import history
from tests.benchmarks.accuracy.harness import Scratch, check

CASES = Path(history.__file__).with_name("history.jsonl")


def build(case, repo):
    """`head` makes the shown edits and one more. `landed` makes only the shown ones."""
    history.build(case, repo)
    repo.git("branch", "landed", "head")
    repo.git("branch", "--delete", "--force", "base")
    rest = {**case, "undo": case["undo"][1:]}
    return rest, history.build(rest, repo)


def run(case, command, repos):
    with tempfile.TemporaryDirectory() as folder:
        repo = Scratch(Path(folder), history.git_dir(repos, case["repo"]))
        rest, spans = build(case, repo)
        scores = {}

        def score(row):
            report = check(command, repo)
            judged = history.judge_held_back(rest, repo, spans, report)
            scores.update({name.replace("held back", row): each for name, each in judged.items()})
            return report

        score("all at once")
        repo.git("branch", "--force", "base", "landed")
        repo.commit("head", "head", {})
        score("no memory")
        learn = [*shlex.split(command), "learn", "--repo", folder, "base^..base"]
        subprocess.run(learn, check=True, capture_output=True)
        report = score("memory")
    return {
        "id": case["id"],
        "language": case["language"],
        "scores": {row: value for row, value in scores.items() if "," not in row},
        "places": len(spans),
        "broken": report.broken,
        "failure": None,
        "seconds": report.seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="folder of OWNER+NAME clones")
    parser.add_argument("--command", default="superpattern")
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--only", default="", help="regular expression on case ids")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    cases = map(json.loads, args.cases.read_text().splitlines())
    cases = [c for c in cases if len(c.get("undo", ())) > 1 and re.search(args.only, c["id"])]
    if not cases:
        raise SystemExit(f"no case id matches {args.only!r}")
    with tempfile.TemporaryDirectory() as data, ThreadPoolExecutor(args.jobs) as pool:
        os.environ["SUPERPATTERN_DATA_DIR"] = data
        os.environ.pop("REDIS_URL", None)
        results = list(pool.map(lambda case: run(case, args.command, args.repos), cases))
    history.summarise(results)
    found = [result["scores"]["memory: found"] for result in results]
    places = [result["places"] for result in results]
    print(f"{statistics.fmean(found, places):.0%} of all {sum(places)} places found")
    for result, share in zip(results, found, strict=True):
        if share < 1:
            print(f"{share:4.0%} of {result['places']:<2} {result['id']}")


if __name__ == "__main__":
    main()
