"""Picks the command. Only the chosen command's module is imported, so that start-up is quick."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bot.errors import UserError

EXIT_ERROR = 2

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "check": "list the places that a change has missed",
    "preview": "show what the App would have said on the latest commits",
    "scan": "list every place where a known pattern is still missing",
    "learn": "mine a repository's history for the changes that recur",
    "patterns": "list, show, import, export, test and remove known patterns",
    "report": "write the known patterns as a static HTML site",
    "units": "measure each function's length and McCabe index",
    "demo": "review a pull request on a local stand-in for GitHub",
    "serve": "receive GitHub's webhooks and review pull requests",
    "worker": "review the pull requests that `serve` has queued in Redis",
    "setup": "create the GitHub App, and print its settings",
    "doctor": "check the App's settings, and say how to mend them",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None and words[:1] in (["check"], ["scan"]):
        gc.disable()  # one review is the whole process, and exit need not look for garbage either
        atexit.register(gc.freeze)
    parser = argparse.ArgumentParser(
        prog="superpattern", description="Finds the places that a repeated change has missed."
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"bot.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may not have every character
    try:
        status = int(arguments.run(arguments))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_ERROR
    except UserError as error:
        print(f"superpattern: {error}", file=sys.stderr)
        return EXIT_ERROR
