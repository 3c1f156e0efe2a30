"""`superpattern serve`: receives webhooks and, unless told not to, does the work too."""

from __future__ import annotations

import argparse
import asyncio

from bot.service.process import run_until_stopped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on (default: every interface)")
    parser.add_argument(
        "--no-worker",
        action="store_true",
        help="leave the reviews to `superpattern worker` (needs REDIS_URL)",
    )


def run(arguments: argparse.Namespace) -> int:
    asyncio.run(run_until_stopped(listens=True, works=not arguments.no_worker, host=arguments.host))
    return 0
