import base64

import pytest

from bot.errors import UserError
from bot.service.settings import take_settings


@pytest.fixture
def settings_with(environment, monkeypatch):
    def settings_with(shares_store=False, **changes):
        for name, value in {**environment, **changes}.items():
            monkeypatch.setenv(name, value)
        return take_settings(shares_store=shares_store)

    return settings_with


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GITHUB_APP_ID", "my-app"),
        ("GITHUB_PRIVATE_KEY", "/keys/app.pem"),
        ("GITHUB_PRIVATE_KEY", "-----BEGIN RSA PRIVATE KEY-----\\nhunter2"),
        ("GITHUB_WEBHOOK_SECRET", "   "),
        ("GITHUB_API_URL", "http://github.invalid/api/v3"),
        ("GITHUB_API_URL", "github.invalid"),
        ("REDIS_URL", "redis://:hunter2/0"),
        ("REDIS_URL", "localhost:6379"),
        ("PORT", "70000"),
    ],
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(settings_with, name, value):
    with pytest.raises(UserError, match=f"^{name}: [^\n]+$") as raised:
        settings_with(**{name: value})
    assert value not in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_every_missing_setting_is_named_at_once(settings_with):
    with pytest.raises(UserError, match="GITHUB_APP_ID is not set; GITHUB_WEBHOOK_SECRET is not"):
        settings_with(GITHUB_APP_ID="", GITHUB_WEBHOOK_SECRET="")


def test_the_key_may_have_escaped_line_ends_or_be_in_base64(settings_with, environment):
    pem = environment["GITHUB_PRIVATE_KEY"]
    for form in (pem, pem.replace("\n", "\\n"), base64.encodebytes(pem.encode()).decode()):
        assert settings_with(GITHUB_PRIVATE_KEY=form).github_private_key.get_secret_value() == pem


def test_the_embedded_store_is_refused_where_it_would_lose_events(settings_with):
    with pytest.raises(UserError, match=r"REDIS_URL.*separate web and worker"):
        settings_with(shares_store=True)
    with pytest.raises(UserError, match=r"REDIS_URL.*Heroku"):
        settings_with(DYNO="web.1")
