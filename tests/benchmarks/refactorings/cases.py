"""Draws the half-done refactorings by seed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from tests.benchmarks.refactorings.kinds import KINDS, RENAMES_AND_MOVES, Codebase
from tests.benchmarks.refactorings.projects import Files
from tests.benchmarks.refactorings.suites import Suite

_TRIES_FOR_A_CASE = 3


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    suite: Suite
    base: Files
    partial: Files
    complete: Files


def cases_of(suite: Suite, base: Files, seed: int, each_kind: int, only: str) -> Iterator[Case]:
    code = Codebase(suite, base)
    if not suite.passing_tests(base):
        raise SystemExit(f"no test of {suite.project.name} passes as it was published")
    for kind in KINDS:
        drawn = islice(_drawn(kind, code, suite, seed), each_kind * _TRIES_FOR_A_CASE)
        fair = islice(filter(_is_fair, drawn), each_kind)
        yield from (case for case in fair if re.search(only, case.id))


def _drawn(kind: str, code: Codebase, suite: Suite, seed: int) -> Iterator[Case]:
    prefix = f"{suite.project.name}/{kind}"
    refactorings = {f"{prefix}/{each.subject}": each for each in KINDS[kind](code)}
    for id in sorted(refactorings, key=lambda id: Random(f"{seed} order {id}").random()):
        refactoring = refactorings[id]
        if done := refactoring.some_uses(Random(f"{seed} uses {id}")):
            partial = refactoring.applied_to(code.files, done)
            complete = refactoring.applied_to(code.files, refactoring.uses)
            yield Case(id, kind, suite, code.files, partial, complete)


def _is_fair(case: Case) -> bool:
    """Passing again must be possible, and after a rename or a move it must take a fix."""
    tests = case.suite.passing_tests
    expected = len(tests(case.base))  # by number, since a test may be named after what is renamed
    return len(tests(case.complete)) >= expected and (
        case.kind not in RENAMES_AND_MOVES or not tests(case.complete) <= tests(case.partial)
    )
