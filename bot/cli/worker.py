"""`superpattern worker`: reviews the pull requests that `serve` has put in Redis."""

from __future__ import annotations

import argparse
import asyncio

from bot.service.process import run_until_stopped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Everything is set in the environment."""


def run(arguments: argparse.Namespace) -> int:
    asyncio.run(run_until_stopped(listens=False, works=True))
    return 0
