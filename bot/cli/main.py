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

from bot.cli.statuses import EXIT_ERROR
from bot.errors import UserError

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
    "setup": "create the GitHub App, and save its settings",
    "doctor": "check the App's settings, and say how to mend them",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None and words[:1] in (["check"], ["scan"]):
        gc.disable()  # one review is the whole process, and exit need not look for garbage either
        atexit.register(gc.freeze)
    try:
        status = _run(words)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"superpattern: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("superpattern: interrupted", file=sys.stderr)
    except SystemExit:
        raise
    except BaseException:  # even a parser's panic: Python would exit with 1, as for findings
        sys.excepthook(*sys.exc_info())
    return EXIT_ERROR


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="superpattern", description="Finds the places that a repeated change has missed."
    )
    version = _version() if words[:1] and words[0].startswith("--v") else ""
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"bot.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write to a pipe or a file in its local code page.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="replace")  # a console lacks characters
    return int(arguments.run(arguments))


def _version() -> str:
    from importlib import metadata  # slow to load

    try:
        return metadata.version("superpattern")
    except metadata.PackageNotFoundError:  # run from its source, as on Heroku
        import tomllib
        from pathlib import Path

        project = Path(__file__).parents[2] / "pyproject.toml"
        return str(tomllib.loads(project.read_text("utf-8"))["project"]["version"])
