"""Score `superpattern check` on real commits of public repositories. See docs/accuracy.md."""

from __future__ import annotations

import argparse
import difflib
import functools
import json
import math
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests.benchmarks.accuracy.harness import CheckFailed, Report, Scratch, check

Case = dict[str, Any]
Scores = dict[str, float]

STRING = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
TOKEN = {
    "python": re.compile(rb"(#[^\n]*)|" + STRING + rb"|\w+|\S"),
    "javascript": re.compile(rb"(//[^\n]*)|" + STRING + rb"|\w+|\S"),
}


def git_dir(repos: Path, name: str) -> Path:
    folder = repos / name.replace("/", "+")
    for candidate in (folder / "repo", folder):
        if candidate.is_dir():
            ask = ["git", "-C", str(candidate), "rev-parse", "--absolute-git-dir"]
            return Path(subprocess.check_output(ask, text=True).strip())
    raise SystemExit(f"no clone of {name}: expected it at {folder}")


def build(case: Case, repo: Scratch) -> list[tuple[int, int]]:
    """Make the case's pull request; return the lines that each undone edit now occupies."""
    commit, undo = case["commit"], case.get("undo", [])
    files: dict[str, list[bytes]] = {}
    shift: dict[str, int] = defaultdict(int)
    spans = []
    for edit in undo:  # sorted by path and line
        path, (old_at, old_count), (new_at, new_count) = edit["path"], edit["old"], edit["new"]
        if path not in files:
            files[path] = repo.read(commit, path).split(b"\n")
        old = repo.read(f"{commit}^", path).split(b"\n")[old_at - 1 : old_at - 1 + old_count]
        at = new_at + shift[path]
        files[path][at - 1 : at - 1 + new_count] = old
        shift[path] += old_count - new_count
        spans.append((at, at + old_count - 1) if old_count else (at - 1, at))
    repo.git("branch", "base", f"{commit}^")
    undone = {path: b"\n".join(lines) for path, lines in files.items()}
    repo.commit("head", commit, undone, repo.git("log", "-1", "--format=%B", commit))
    return spans


def tokens(lines: list[bytes], language: str) -> list[bytes]:
    """What is left of code without its layout, comments, separators and choice of quotes."""
    found = (m[0] for m in TOKEN[language].finditer(b"\n".join(lines)) if not m[1])
    return [token.replace(b"'", b'"') for token in found if token not in (b",", b";")]


@functools.lru_cache(maxsize=16)
def code_changes(ours: bytes, authors: bytes, language: str) -> list[tuple[int, int]]:
    """The ranges of the author's lines (from 0, half open) where our file has other code."""
    theirs, mine = authors.split(b"\n"), ours.split(b"\n")
    return [
        (i, j)
        for tag, i, j, k, m in difflib.SequenceMatcher(None, theirs, mine).get_opcodes()
        if tag != "equal" and tokens(theirs[i:j], language) != tokens(mine[k:m], language)
    ]


def differs(ours: bytes, authors: bytes, at: int, count: int, language: str) -> bool:
    """Whether the two files differ in code at the author's lines `at` to `at + count`."""
    first, last = at - 1, at - 1 + count
    return any(
        (i < last and first < j) if count and i < j else (i <= last and first <= j)
        for i, j in code_changes(ours, authors, language)
    )


def judge_held_back(
    case: Case, repo: Scratch, spans: list[tuple[int, int]], report: Report
) -> Scores:
    found, hinted, exact, other = [], [], [], []
    hints = Report(report.hints, {}, [], 0.0)
    for edit, span in zip(case["undo"], spans, strict=True):
        path = edit["path"]
        hit = report.points_at(path, *span)
        found.append(hit)
        hinted.append(hit or hints.points_at(path, *span))
        if not hit:
            continue
        head = repo.read("head", path)
        patched = report.patched.get(path, head)
        same = not differs(patched, repo.read(case["commit"], path), *edit["new"], case["language"])
        touched = differs(patched, head, span[0], span[1] - span[0] + 1, case["language"])
        exact.append(same)
        other.append(touched and not same)
    scores = {"held back: found": statistics.mean(found)}
    scores["held back: found or hinted"] = statistics.mean(hinted)
    scores[f"held back: found, {case['shape']}"] = scores["held back: found"]
    if exact:
        scores["held back: fix equals the author's"] = statistics.mean(exact)
        scores["held back: fix differs"] = statistics.mean(other)
    return scores


def judge_leftover(case: Case, report: Report) -> Scores:
    hits = defaultdict(list)
    for place in case["places"]:
        path, (first, last) = place["path"], place["lines"]
        if place["expect"] == "quiet":
            hits["look-alike: reported"].append(report.points_at(path, first, last, math.inf))
        else:
            row = "real miss: found" + (", one example" if case["examples"] == 1 else "")
            hits[row].append(report.points_at(path, first, last))
    return {row: statistics.mean(values) for row, values in hits.items()}


def run(case: Case, command: str, repos: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        repo = Scratch(Path(folder), git_dir(repos, case["repo"]))
        spans = build(case, repo)
        failure = None
        try:
            report = check(command, repo)
        except CheckFailed as error:
            failure, report = str(error), Report([], {}, [], 0.0)
        if case["kind"] == "held-back":
            scores = judge_held_back(case, repo, spans, report)
        elif case["kind"] == "leftover":
            scores = judge_leftover(case, report)
        else:
            scores = {"ordinary commit: commented on": float(bool(report.findings))}
    return {
        "id": case["id"],
        "language": case["language"],
        "scores": scores,
        "findings": report.findings,
        "broken": report.broken,
        "failure": failure,
        "seconds": report.seconds,
    }


def summarise(results: list[dict[str, Any]]) -> None:
    for row in sorted({row for result in results for row in result["scores"]}):
        cells = []
        for language in (None, *TOKEN):
            values = [
                result["scores"][row]
                for result in results
                if row in result["scores"] and language in (None, result["language"])
            ]
            if values:
                cells.append(
                    f"{language or 'all'} {statistics.mean(values):4.0%} of {len(values):<3}"
                )
        print(f"{row:40}", "  ".join(cells))
    for result in results:
        if result["failure"] or result["broken"]:
            print("FAILED", result["id"], result["failure"] or f"broke {result['broken']}")
    seconds = sorted(result["seconds"] for result in results)
    failed = sum(bool(result["failure"] or result["broken"]) for result in results)
    print(
        f"{len(results)} cases, {failed} failed; "
        f"median {statistics.median(seconds):.2f} s, slowest {seconds[-1]:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="folder of OWNER+NAME clones")
    parser.add_argument("--command", default="superpattern")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("history.jsonl"))
    parser.add_argument("--only", default="", help="regular expression on case ids")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, help="write each case's result here, as JSON lines")
    parser.add_argument("--build", type=Path, help="only build the first chosen case, here")
    args = parser.parse_args()
    cases = [json.loads(line) for line in args.cases.read_text().splitlines()]
    cases = [case for case in cases if re.search(args.only, case["id"])]
    if not cases:
        raise SystemExit(f"no case id matches {args.only!r}")
    if args.build:
        args.build.mkdir(parents=True)
        repo = Scratch(args.build.resolve(), git_dir(args.repos, cases[0]["repo"]))
        print(json.dumps({**cases[0], "undone_at": build(cases[0], repo)}))
        return
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(lambda case: run(case, args.command, args.repos), cases))
    if args.out:
        args.out.write_text("".join(json.dumps(result) + "\n" for result in results))
    summarise(results)


if __name__ == "__main__":
    main()
