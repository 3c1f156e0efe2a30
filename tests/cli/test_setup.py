"""`setup`, in a real browser against the stand-in."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.cli.main import main
from bot.github.manifest import EVENTS, PERMISSIONS
from bot.service.assembly import open_app
from bot.service.settings import Settings
from tests.browser import open_page


@asynccontextmanager
async def setup(github, *arguments, api_url=None):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "setup", "--no-browser", *arguments),
        env={**os.environ, "GITHUB_API_URL": api_url or github.site.api_url},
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
        await page.close()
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


async def create_in(page, address):
    await page.goto(address)
    await page.get_by_role("button", name="Continue to GitHub").click()
    await page.get_by_role("link", name="Create GitHub App").click()
    return await page.get_by_label("Give your deployment").input_value()


async def test_output_is_private_and_is_never_written_twice(github, tmp_path, capsys, monkeypatch):
    file = tmp_path / ".env"
    arguments = ("https://reviews.example", "--output", str(file))
    async with setup(github, *arguments) as (process, address), open_page() as page:
        shown = await create_in(page, address)
        await page.reload()
        assert await page.get_by_label("Give your deployment").input_value() == shown
        process.send_signal(signal.SIGINT)
        printed, _ = await process.communicate()
    assert (process.returncode, printed, file.stat().st_mode & 0o777) == (0, b"", 0o600)

    monkeypatch.setenv("GITHUB_API_URL", github.site.api_url)
    assert main(["setup", "--no-browser", *arguments]) == 2
    assert "exists, and may hold an App's only key" in capsys.readouterr().err
    assert file.read_text() == shown + "\n"


async def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_key(github, tmp_path):
    file = tmp_path / ".env"
    arguments = ("https://reviews.example", "--output", str(file))
    async with setup(github, *arguments) as (process, address), open_page() as page:
        file.write_text("another key")
        shown = await create_in(page, address)
        await page.close()
        printed, _ = await process.communicate()
    assert (process.returncode, printed.decode()) == (2, shown + "\n")
    assert file.read_text() == "another key"


async def test_stopping_early_leaves_no_file(github, tmp_path):
    file = tmp_path / ".env"
    async with setup(github, "https://reviews.example", "--output", str(file)) as (process, _):
        process.send_signal(signal.SIGINT)
        _, said = await process.communicate()
    assert (process.returncode, file.exists()) == (2, False)
    assert said == b"superpattern: stopped before GitHub handed over the App\n"


async def test_after_a_name_that_is_taken_the_link_installs_the_renamed_app(github):
    arguments = ("https://reviews.example", "--name", github.site.app.slug)
    async with setup(github, *arguments) as (_, address), open_page() as page:
        await page.goto(address)
        await page.get_by_role("button", name="Continue to GitHub").click()
        await page.get_by_label("Name is already taken").fill("Our Reviews")
        await page.keyboard.press("Enter")
        await page.get_by_role("link", name="Create GitHub App").click()
        async with page.expect_popup() as opened:
            await page.get_by_role("link", name="Install the App").click()
        heading = (await opened.value).get_by_role("heading")
        assert await heading.inner_text() == "Install our-reviews"


@pytest.mark.parametrize("status", [200, 403, 502, 520])
async def test_a_proxys_page_gives_no_traceback(github, status):
    async def sign_in(_):
        return web.Response(status=status, text="<h1>Sign in</h1>", content_type="text/html")

    async with (
        RawTestServer(sign_in) as proxy,
        setup(github, "https://a.example", api_url=str(proxy.make_url("/api/v3"))) as started,
    ):
        process, address = started
        async with aiohttp.request("GET", address.replace("/?", "/created?code=c&")) as response:
            assert (response.status, "Reload this page" in await response.text()) == (502, True)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in (await process.communicate())[1]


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
        (["https://reviews.example", "--output", "no/folder/.env"], "--output: cannot create"),
    ],
)
def test_a_bad_argument_gets_one_line(capsys, monkeypatch, github, arguments, complaint):
    monkeypatch.setenv("GITHUB_API_URL", github.site.api_url)
    assert main(["setup", "--no-browser", *arguments]) == 2
    assert capsys.readouterr().err.startswith(f"superpattern: {complaint}")
