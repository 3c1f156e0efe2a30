"""`superpattern patterns`: looks after the known patterns. Each action is a module here."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from bot.cli.known import add_choice_arguments
from bot.cli.reviewing import add_repo_argument
from bot.git.repository import open_repository


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, module: str, summary: str) -> ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(action=module)
        add_repo_argument(added)
        return added

    listing = action("list", "listing", "list the patterns, most frequent first")
    add_choice_arguments(listing)
    listing.add_argument("--format", choices=("text", "json"), default="text")

    showing = action("show", "showing", "print patterns with their instances")
    showing.add_argument("patterns", nargs="+", metavar="PATTERN", help="an id or a wildcard")

    removing = action("remove", "removing", "forget patterns that were learnt or imported")
    removing.add_argument("patterns", nargs="+", metavar="PATTERN", help="an id or a wildcard")

    exporting = action("export", "exporting", "write a pattern file, or rules for ast-grep")
    add_choice_arguments(exporting)
    exporting.add_argument("--format", choices=("yaml", "ast-grep"), default="yaml")
    exporting.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="default: standard output"
    )
    exporting.add_argument(
        "--no-history", action="store_true", help="leave out the instances, which a backup needs"
    )

    importing = action("import", "importing", "store the patterns in exports and mined pages")
    importing.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    importing.add_argument("--explain", action="store_true", help="name each skipped page")

    testing = action("test", "testing", "run the examples of pattern files")
    testing.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="default: .github/superpatterns"
    )
    testing.add_argument("--catalog", action="store_true", help="the shipped migrations instead")


def run(arguments: Namespace) -> int:
    module = import_module(f"{__name__}.{arguments.action}")
    return int(module.run(arguments, open_repository(arguments.repo)))
