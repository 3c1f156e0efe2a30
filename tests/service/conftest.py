import multiprocessing

import pytest

from bot.github import api
from bot.sandbox.installation import installed, settings_for
from bot.service import queue, workspace
from tests.service.scenario import MAINTAINER, Scene


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(api, "SECONDS_BETWEEN_WRITES", 0)
    monkeypatch.setattr(queue, "RETRY_WAITS", (0.0, 0.0))


@pytest.fixture
async def app(github, tmp_path):
    async with installed(github, settings_for(github, tmp_path / "data")) as installation:
        yield installation


@pytest.fixture
def scene(app, hosted, monkeypatch):
    """Children start from a loaded fork server here: spawning each would triple the time."""
    monkeypatch.setattr(workspace, "START_METHOD", "forkserver")
    multiprocessing.set_forkserver_preload(["bot.pipeline", "bot.git.fetch", "libcst", "pebble"])
    hosted.permissions[MAINTAINER] = "maintain"
    return Scene(app, hosted)


@pytest.fixture
def environment(github, tmp_path):
    """What an operator would set."""
    app = github.site.app
    return {
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_PRIVATE_KEY": app.private_key,
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
        "GITHUB_API_URL": github.site.api_url,
        "REDIS_URL": "",
        "PORT": "0",
        "SUPERPATTERN_DATA_DIR": str(tmp_path / "data"),
    }
