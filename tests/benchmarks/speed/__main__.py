"""Times Superpattern beside ast-grep and Semgrep, turn and turn about. See docs/performance.md."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bot.pipeline import review_commits
from tests.benchmarks.speed import tools
from tests.benchmarks.speed.trees import CHANGES, git, repository_of

CHECK = tools.superpattern("check", "--base", "main", "--head", "HEAD")


def open_pull_request(change, folder):
    """Checks out a branch on which the change is made in its first few files."""
    git(folder, "checkout", "--quiet", "--force", "-B", change.name, "main")
    found = tools.timed([*tools.ast_grep(change), "--json"], folder)
    paths = sorted({path for path, _, _ in tools.ast_grep_places(found.output)})
    apply_to(paths[: change.files], change, folder)
    return paths[change.files :]


def apply_to(paths, change, folder):
    tools.timed([*tools.ast_grep(change), "--update-all", *paths], folder)
    # Without this, a change at a few of many places would be taken for a choice, and not be fixed.
    message = f"Replace {change.before} with {change.after} everywhere"
    git(folder, "commit", "--quiet", "--all", "--message", message)


def in_turns(commands, folder, rounds):
    """The median run of each. One round before those fills the page cache."""
    runs = [
        {name: tools.timed(each, folder) for name, each in commands.items()}
        for _ in range(rounds + 1)
    ]
    return {
        name: sorted((each[name] for each in runs[1:]), key=lambda run: run.seconds)[rounds // 2]
        for name in commands
    }


def share_of_bytes(change, folder):
    suffix = "*.ts" if change.language == "typescript" else "*.py"
    contents = (path.read_bytes() for path in folder.rglob(suffix))
    sizes = [(len(each), change.word.encode() in each) for each in contents]
    return sum(size for size, holds in sizes if holds) / sum(size for size, _ in sizes)


def later_push(change, folder, paths_left, rounds):
    """As in a worker that has reviewed the push before."""
    review_commits(folder, "main", "HEAD")
    seconds = []
    for path in paths_left[:rounds]:
        apply_to([path], change, folder)
        started = time.perf_counter()
        review_commits(folder, "main", "HEAD")
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def compare_check(change, options):
    folder = repository_of(change.tree, options.work)
    paths_left = open_pull_request(change, folder)
    commands = {
        "ours": CHECK,
        "working tree": tools.superpattern("check", "--base", "main"),
        "ast-grep": [*tools.ast_grep(change), "--json"],
    }
    if options.semgrep:
        commands["semgrep"] = tools.semgrep(options.semgrep, change, options.work)
    runs = in_turns(commands, folder, options.rounds)
    ours, share = tools.superpattern_places(runs["ours"].output), share_of_bytes(change, folder)
    print(
        f"{change.name} ({change.tree}, word in {share:.0%} of the bytes): "
        f"{runs['ours'].seconds:.2f} s, {runs['ours'].megabytes:.0f} MB, {len(ours)} places; "
        f"{runs['working tree'].seconds:.2f} s on the working tree"
    )
    for name, read in (("ast-grep", tools.ast_grep_places), ("semgrep", tools.semgrep_places)):
        if name in runs:
            report(name, runs[name], runs["ours"], read(runs[name].output), ours, options)
    with ProcessPoolExecutor(1) as worker:
        warm = worker.submit(later_push, change, folder, paths_left, options.rounds).result()
    print(
        f"  later push: {warm:.2f} s, {runs['ast-grep'].seconds / warm:.1f}x ast-grep", flush=True
    )


def report(name, run, our_run, places, ours, options):
    only_theirs, only_ours = tools.not_among(places, ours), tools.not_among(ours, places)
    print(
        f"  {name}: {run.seconds:.2f} s, {run.seconds / our_run.seconds:.1f}x; "
        f"{len(places)} places, {len(only_theirs)} only theirs, {len(only_ours)} only ours"
    )
    if options.verbose:
        print(f"    theirs: {only_theirs[:8]}\n    ours: {only_ours[:8]}")


def compare_no_pattern(options):
    for tree in ("medium", "large"):
        folder = repository_of(tree, options.work)
        git(folder, "checkout", "--quiet", "--force", "-B", "no-pattern", "main")
        paths = git(folder, "grep", "-l", "return False", "--", "*.py").split()
        file = folder / paths[len(paths) // 2]
        file.write_text(file.read_text().replace("return False", "return bool(self.fallback)", 1))
        git(folder, "commit", "--quiet", "--all", "--message", "one edit")
        floor = [sys.executable, "-c", "import pygit2"]
        runs = in_turns({"ours": CHECK, "floor": floor}, folder, options.rounds * 3)
        ours, floor = runs["ours"].seconds, runs["floor"].seconds
        print(f"no-pattern ({tree}): {ours:.3f} s, {ours / floor:.1f}x `import pygit2`")


def compare_scan(options):
    folder, rules = repository_of("large", options.work), options.work / "ast-grep-rules.yml"
    git(folder, "checkout", "--quiet", "--force", "main")
    export = [tools.BIN / "superpattern", "patterns", "export", "--catalog", "--format", "ast-grep"]
    rules.write_bytes(subprocess.run(export, cwd=folder, capture_output=True, check=False).stdout)
    commands = {
        "ours": tools.superpattern("scan", "--catalog", "--head", "HEAD"),
        "ast-grep": [tools.BIN / "ast-grep", "scan", "--rule", rules, "--json"],
    }
    runs = in_turns(commands, folder, options.rounds)
    ours, theirs = tools.superpattern_places(runs["ours"].output), runs["ast-grep"]
    print(
        f"scan (large): {runs['ours'].seconds:.2f} s, {runs['ours'].megabytes:.0f} MB, "
        f"{len(ours)} places"
    )
    report("ast-grep", theirs, runs["ours"], tools.ast_grep_places(theirs.output), ours, options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the trees")
    parser.add_argument("--semgrep", help="the program; without it, only ast-grep is timed")
    parser.add_argument("--only", default="", help="regular expression on the rows' names")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--verbose", action="store_true", help="list the places that differ")
    options = parser.parse_args()
    options.work = options.work.resolve()
    os.environ["SUPERPATTERN_DATA_DIR"] = str(options.work / "data")
    for change in CHANGES:
        if re.search(options.only, change.name):
            compare_check(change, options)
    for name, compare in (("no-pattern", compare_no_pattern), ("scan", compare_scan)):
        if re.search(options.only, name):
            compare(options)


if __name__ == "__main__":
    main()
