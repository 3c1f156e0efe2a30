"""`superpattern setup`: creates the GitHub App in a browser, and saves its settings."""

from __future__ import annotations

import argparse
import asyncio
import os
import re
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

from bot.cli.statuses import EXIT_ERROR
from bot.errors import UserError
from bot.service.operator.registration import Registration, Wish
from bot.service.settings import GITHUB_COM_API_URL, safe_for_secrets
from bot.service.web import WEBHOOK_PATH

_MOST_NAME_CHARACTERS = 34  # GitHub's limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", help="where GitHub reaches the service, such as https://HOST")
    parser.add_argument("--org", help="the organisation that owns the App (default: your account)")
    parser.add_argument("--name", help="the App's name, which must be unique on GitHub")
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="a new file for the settings (default: print)"
    )
    parser.add_argument("--port", type=int, default=0, help="of the local page (default: any)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: argparse.Namespace) -> int:
    wish = _wish(arguments)
    if arguments.output:
        _require_creatable(arguments.output)
    return asyncio.run(_register(wish, arguments))


def _wish(arguments: argparse.Namespace) -> Wish:
    api_url = os.environ.get("GITHUB_API_URL") or GITHUB_COM_API_URL
    url = arguments.url.rstrip("/").removesuffix(WEBHOOK_PATH)
    for label, given, example in (
        ("the service's URL", url, "https://HOST"),
        ("GITHUB_API_URL", api_url, "https://HOST/api/v3"),
    ):
        try:
            safe_for_secrets(given, example)
        except ValueError as error:
            raise UserError(f"{label} {error}") from None
    if arguments.org and not re.fullmatch(r"[\w-]+", arguments.org):
        raise UserError("--org must be an organisation's login, as in its address on GitHub")
    if len(arguments.name or "") > _MOST_NAME_CHARACTERS:
        raise UserError(f"--name may have at most {_MOST_NAME_CHARACTERS} characters")
    owner = arguments.org or (urlsplit(url).hostname or "").partition(".")[0]
    name = arguments.name or f"superpattern-{owner.removeprefix('superpattern-')}"
    return Wish(name[:_MOST_NAME_CHARACTERS], url, api_url, arguments.org)


async def _register(wish: Wish, arguments: argparse.Namespace) -> int:
    """Only the settings go to standard output, so that it can be saved as a .env file."""
    registration = Registration(wish)
    async with registration.serving(arguments.port) as address:
        print(f"Continue in your browser: {address}", file=sys.stderr)
        if not arguments.no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        try:
            app = await registration.created
        except asyncio.CancelledError:  # by Ctrl-C
            raise UserError("stopped before GitHub handed over the App") from None
        status = _hand_over(registration.settings_of(app), arguments.output)
        print(
            f"Deploy with these settings, and install the App: {app.install_url}\n"
            "To finish, close the page or press Ctrl-C.",
            file=sys.stderr,
        )
        with suppress(asyncio.CancelledError):
            await registration.page_closed()
    return status


def _require_creatable(file: Path) -> None:
    """Before GitHub is asked, since it gives the key only once."""
    try:
        _created(file).close()
        file.unlink()
    except FileExistsError:
        raise UserError(f"--output: {file} exists, and may hold an App's only key") from None
    except OSError as error:
        raise UserError(f"--output: cannot create {file}: {error.strerror}") from error


def _created(file: Path) -> TextIO:
    return open(file, "x", encoding="utf-8", newline="\n", opener=partial(os.open, mode=0o600))


def _hand_over(settings: str, file: Path | None) -> int:
    if file is None:
        print(settings, flush=True)
        return 0
    try:
        with _created(file) as output:
            print(settings, file=output)
    except OSError as error:
        problem = f"cannot write {file}, so the settings are printed: {error.strerror}"
        print(f"superpattern: {problem}", file=sys.stderr)
        print(settings, flush=True)
        return EXIT_ERROR
    print(f"The settings are in {file}.", file=sys.stderr)
    return 0
