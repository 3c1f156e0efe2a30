"""`superpattern doctor`: checks a deployment's settings against GitHub and the store."""

from __future__ import annotations

import argparse
import asyncio

from bot.github.markdown import visible
from bot.service.assembly import open_app
from bot.service.operator.app_checks import examine_app
from bot.service.operator.store_checks import examine_store
from bot.service.settings import Settings, take_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads the same variables as `serve`, and exits with 1 on any error."


def run(arguments: argparse.Namespace) -> int:
    return int(asyncio.run(_finds_errors(take_settings(shares_store=False))))


async def _finds_errors(settings: Settings) -> bool:
    levels = set()
    async with open_app(settings) as app:
        for verdicts in (examine_app(app, settings), examine_store(settings)):
            async for each in verdicts:
                levels.add(each.level)
                print(visible(f"{each.level:8} {each.subject}: {each.finding}"), flush=True)
                if each.remedy:
                    print(visible(f"{'':8} {each.remedy}"))
    return "error" in levels
