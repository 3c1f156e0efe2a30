"""`setup`, in a real browser against the stand-in."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE

import aiohttp
import pytest

from bot.cli.main import main
from bot.github.manifest import EVENTS, PERMISSIONS
from bot.service.assembly import open_app
from bot.service.settings import Settings
from tests.browser import open_page


@asynccontextmanager
async def setup(github, *arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "setup", "--no-browser", *arguments),
        env={**os.environ, "GITHUB_API_URL": github.site.api_url},
        stdout=PIPE,
        stderr=PIPE,
    )
    try:
        yield process, (await process.stderr.readline()).decode().split()[-1]
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_two_clicks_create_the_app_and_give_settings_that_work(github):
    app, name = github.site.app, '<b>"Ours"</b>'
    app.permissions, app.events = {}, []
    arguments = ("https://reviews.example/", "--org", "acme", "--name", name)
    async with setup(github, *arguments) as (process, address), open_page() as page:
        await page.goto(address)
        assert await page.locator("strong").inner_text() == name
        await page.get_by_role("button", name="Continue to GitHub").click()
        await page.get_by_role("link", name="Create GitHub App for acme").click()
        shown = await page.get_by_label("Give your deployment").input_value()
        printed, _ = await process.communicate()
    assert (process.returncode, printed.decode()) == (0, shown + "\n")

    assert app.permissions == {key: each.level for key, each in PERMISSIONS.items()}
    assert (app.events, github.webhooks.url) == (list(EVENTS), "https://reviews.example/webhook")
    lines = (line.partition("=") for line in shown.splitlines())
    settings = Settings(**{name.lower(): value for name, _, value in lines})
    assert settings.github_api_url == github.site.api_url
    assert settings.github_webhook_secret.get_secret_value() == app.webhook_secret
    async with open_app(settings) as created:
        assert (await created.identity()).slug == app.slug


async def test_a_wrong_state_or_code_hands_over_nothing(github):
    async with setup(github, "https://reviews.example") as (process, address):
        origin, _, state = address.partition("/?")
        for path, status in (
            ("/", 403),
            ("/created?code=c&state=é", 403),
            (f"/created?code=c&{state}", 502),
        ):
            async with aiohttp.request("GET", origin + path) as response:
                assert response.status == status
        assert process.returncode is None


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["reviews.example"], "the service's URL must be an https:// address"),
        (["https://reviews.example", "--org", "a/b"], "--org must be"),
        (["https://reviews.example", "--name", "n" * 35], "--name may have"),
        (["https://reviews.example", "--port", "70000"], "--port: cannot listen"),
    ],
)
def test_a_bad_argument_gets_one_line(capsys, monkeypatch, github, arguments, complaint):
    monkeypatch.setenv("GITHUB_API_URL", github.site.api_url)
    assert main(["setup", "--no-browser", *arguments]) == 2
    assert capsys.readouterr().err.startswith(f"superpattern: {complaint}")
