"""A real, headless Chromium."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

# Otherwise Chromium calls its maker's hosts at every start.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@asynccontextmanager
async def open_page(**context_options):
    """`context_options` are Playwright's, such as `color_scheme` and `viewport`.

    Fails on the way out if a script of the page threw.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        give_up = pytest.fail if os.environ.get("SUPERPATTERN_TESTS_NEED_BROWSER") else pytest.skip
        give_up("chromium is not on PATH")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser,
    ):
        page = await browser.new_page(**context_options)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors
