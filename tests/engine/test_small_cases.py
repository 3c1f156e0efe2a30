"""The accuracy benchmark's small pull requests, through the command line."""

import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from tests.benchmarks.accuracy import small

SUITE = tomllib.loads(Path(small.__file__).with_name("small.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SUITE["case"])
def test_small_case(name):
    case, command = SUITE["case"][name], shlex.join([sys.executable, "-m", "bot"])
    assert small.fault(case, SUITE["change"][case["change"]], command) is None
