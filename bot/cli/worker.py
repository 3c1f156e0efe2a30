"""`superpattern worker`: reviews the pull requests that `serve` has put in Redis."""

from __future__ import annotations

import argparse
import asyncio

from bot.service.process import run_until_stopped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address for /metrics (default: every interface)")


def run(arguments: argparse.Namespace) -> int:
    asyncio.run(run_until_stopped(listens=False, works=True, host=arguments.host))
    return 0
