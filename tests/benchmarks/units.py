"""Compares `superpattern units` with lizard, function by function.

    python -m tests.benchmarks.units --lizard PROGRAM FOLDER...

Functions are paired by file and last line, and of several by the nearest first line.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict

LANGUAGES = {".py": "Python", ".js": "JavaScript", ".ts": "TypeScript"}


def timed(command):
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return output, time.perf_counter() - start


def lizard_units(output):
    found = defaultdict(list)
    for row in csv.reader(output.splitlines()):
        lines, mccabe, start, end = (int(row[column]) for column in (0, 1, 9, 10))
        found[os.path.normpath(row[6]), end].append((start, lines, mccabe))
    return found


def compare(ours, theirs, shown):
    counts = defaultdict(Counter)
    for unit in ours:
        language = LANGUAGES.get(os.path.splitext(unit["path"])[1])
        if language is None:
            continue
        counts[language]["ours"] += 1
        candidates = theirs[os.path.normpath(unit["path"]), unit["end_line"]]
        if not candidates:
            continue
        match = min(candidates, key=lambda each: abs(each[0] - unit["start_line"]))
        if abs(match[0] - unit["start_line"]) > 1:
            continue
        candidates.remove(match)
        counts[language]["paired"] += 1
        for figure, other in zip(("lines_of_code", "mccabe"), match[1:], strict=True):
            counts[language][figure] += unit[figure] == other
            if figure == shown and unit[figure] != other:
                print(f"{unit['path']}:{unit['start_line']} ours {unit[figure]}, lizard's {other}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--lizard", default="lizard")
    parser.add_argument("--show", choices=("lines_of_code", "mccabe"), help="list the differences")
    arguments = parser.parse_args()
    ours, our_time = timed(
        [sys.executable, "-m", "bot", "units", "--format", "json", *arguments.folders]
    )
    languages = [word for name in LANGUAGES.values() for word in ("-l", name.lower())]
    threads = ["--working_threads", str(os.cpu_count())]
    theirs, their_time = timed(
        [arguments.lizard, "--csv", *languages, *threads, *arguments.folders]
    )
    counts = compare(json.loads(ours)["units"], lizard_units(theirs), arguments.show)
    print("| Language | Units | Paired | Same lines of code | Same McCabe index |")
    print("|---|---|---|---|---|")
    for language, count in counts.items():
        same = (f"{count[f] / (count['paired'] or 1):.1%}" for f in ("lines_of_code", "mccabe"))
        print(f"| {language} | {count['ours']:,} | {count['paired']:,} | {' | '.join(same)} |")
    print(f"\nsuperpattern {our_time:.1f} s, lizard {their_time:.1f} s")


if __name__ == "__main__":
    main()
