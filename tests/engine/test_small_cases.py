"""The accuracy benchmark's small pull requests, through the command line."""

import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from tests.benchmarks.accuracy import pulls, small

COMMAND = shlex.join([sys.executable, "-m", "bot"])
SMALL, PULLS = (
    tomllib.loads(Path(scorer.__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for scorer in (small, pulls)
)


@pytest.mark.parametrize("name", SMALL["case"])
def test_a_pull_request_of_one_file(name):
    case = SMALL["case"][name]
    assert small.fault(case, SMALL["change"][case["change"]], COMMAND) is None


@pytest.mark.parametrize("name", PULLS)
def test_a_pull_request_of_several_files(name):
    assert list(pulls.faults(PULLS[name], COMMAND)) == []
