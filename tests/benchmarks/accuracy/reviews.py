"""Score `superpattern preview` against labels of its reviews. See docs/accuracy.md."""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.accuracy.history import git_dir

LABELS = ("wanted", "arguable", "unwanted")


def reviewed_commits(command, clone, head, last):
    arguments = ["preview", "--repo", str(clone), "--head", head, "--last", str(last)]
    done = subprocess.run(
        [*shlex.split(command), *arguments, "--format", "json"], capture_output=True, check=True
    )
    said = map(json.loads, done.stdout.splitlines())
    return [each["commit"] for each in said if each["findings"]]


def label_of(commit, repository):
    found = (label for label in LABELS if commit.startswith(tuple(repository.get(label, {}))))
    return next(found, "unlabelled")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="folder of OWNER+NAME clones")
    parser.add_argument("--command", default="superpattern")
    args = parser.parse_args()
    suite = tomllib.loads(Path(__file__).with_name("reviews.toml").read_text(encoding="utf-8"))
    last, repositories = suite["last"], suite["repository"]

    def run(name):
        clone, head = git_dir(args.repos, name), repositories[name]["head"]
        return reviewed_commits(args.command, clone, head, last)

    groups = {}
    with ThreadPoolExecutor(2) as pool:
        for name, commits in zip(repositories, pool.map(run, repositories), strict=True):
            labels = {commit: label_of(commit, repositories[name]) for commit in commits}
            counts = Counter(labels.values())
            groups.setdefault(repositories[name]["group"], Counter()).update(counts)
            new = [commit[:8] for commit, label in labels.items() if label == "unlabelled"]
            print(f"{name:24} {len(commits):2} reviews  {dict(counts)}", *new)
    for group, counts in groups.items():
        print(f"{group:24} {counts.total():2} reviews  {dict(counts)}")


if __name__ == "__main__":
    main()
