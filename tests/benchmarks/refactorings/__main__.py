"""Measures whether our fixes finish half-done refactorings of real projects, and break nothing.

    python -m tests.benchmarks.refactorings FOLDER

FOLDER takes the downloads and the kept results. It needs git, Node.js and npm.
"""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.refactorings.cases import cases_of
from tests.benchmarks.refactorings.kinds import KINDS, RENAMES_AND_MOVES
from tests.benchmarks.refactorings.projects import PROJECTS, Project, files_of, install_tools
from tests.benchmarks.refactorings.suites import Suite
from tests.benchmarks.refactorings.trial import Outcome, outcome_of

_LEAST_SHARE_PASSING_AGAIN = 0.9


def main() -> int:
    arguments = _arguments()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    install_tools(folder)

    def outcomes_in(project: Project) -> list[Outcome]:
        suite, base = Suite(project, folder), files_of(project, folder)
        found = []
        for case in cases_of(suite, base, arguments.seed, arguments.each_kind, arguments.only):
            found.append(outcome_of(case, arguments.command, folder, keep=arguments.keep))
            for fault, details in found[-1].faults.items():
                print(f"{case.id}: {fault} ({len(details)}): {details[0]}", flush=True)
        return found

    named = [project for project in PROJECTS if arguments.only.startswith(f"{project.name}/")]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = [each for found in pool.map(outcomes_in, named or PROJECTS) for each in found]
    if not outcomes:
        raise SystemExit("no case has such an id")
    _print_table(outcomes)
    return 0 if _meets_targets(outcomes) else 1


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each-kind", type=int, default=6, help="most cases in one project")
    parser.add_argument("--only", default="", metavar="REGEX", help="of ids: PROJECT/KIND/NAME")
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "bot"])
    parser.add_argument("--jobs", type=int, default=1, help="projects at a time")
    parser.add_argument("--keep", action="store_true", help="leave repositories in FOLDER/cases/ID")
    return parser.parse_args()


def _meets_targets(outcomes: Sequence[Outcome]) -> bool:
    renames = [each.passes_again for each in outcomes if each.kind in RENAMES_AND_MOVES]
    is_harmless = all(each.faults.keys() <= {"still fails"} for each in outcomes)
    return is_harmless and sum(renames) >= _LEAST_SHARE_PASSING_AGAIN * len(renames)


def _print_table(outcomes: Sequence[Outcome]) -> None:
    groups = {kind: [each for each in outcomes if each.kind == kind] for kind in KINDS}
    groups["renames and moves"] = [each for each in outcomes if each.kind in RENAMES_AND_MOVES]
    groups["all"] = list(outcomes)
    print("\n| Kind | Cases | Fixed | Broke a test | Pass again | New place | Unparsed | Crashed |")
    print("|---" * 8 + "|")
    for label, group in groups.items():
        if group:
            passing = sum(each.passes_again for each in group)
            cells = (
                label,
                len(group),
                sum(each.has_patch for each in group),
                sum(bool(each.broken) for each in group),
                f"{passing} ({passing / len(group):.0%})",
                sum(bool(each.new_places) for each in group),
                sum(bool(each.syntax_errors) for each in group),
                sum(bool(each.error) for each in group),
            )
            print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    sys.exit(main())
