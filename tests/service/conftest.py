import pytest

from bot.github import api
from bot.service import queue


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(api, "SECONDS_BETWEEN_WRITES", 0)
    monkeypatch.setattr(queue, "RETRY_WAITS", (0.0, 0.0))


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
