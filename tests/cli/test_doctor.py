"""`doctor`, against the stand-in, a running service and a real Redis."""

import asyncio

import pytest

from bot.cli.main import main
from bot.sandbox.access import RegisteredApp
from bot.sandbox.installation import installed, settings_for
from tests.redis_server import PERSISTENT, RedisServer
from tests.service.deployment import environment_for


@pytest.fixture
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), *PERSISTENT) as server:
        yield server


@pytest.fixture
async def doctor(github, hosted, redis, tmp_path, monkeypatch, capsys):
    """Returns the exit code, and the lines that are not `ok`."""

    async def doctor(**changes):
        for name, value in (environment_for(github, tmp_path, redis.url) | changes).items():
            monkeypatch.setenv(name, value)
        capsys.readouterr()
        code = await asyncio.to_thread(main, ["doctor"])
        lines = capsys.readouterr().out.splitlines()
        return code, "\n".join(line for line in lines if line.startswith(("error", "warning", " ")))

    async with installed(github, settings_for(github, tmp_path, redis.url)):
        yield doctor


async def test_a_sound_deployment_passes_and_needless_rights_only_warn(github, doctor):
    assert await doctor() == (0, "")
    github.site.app.permissions |= {"issues": "write", "administration": "read"}
    code, text = await doctor()
    assert (code, text.split("\n")[0]) == (
        0,
        "warning  permissions: it does not need issues: write, administration: read",
    )


async def test_each_fault_of_the_app_is_named_with_its_remedy(github, doctor):
    app = github.site.app
    app.permissions["checks"] = "read"
    app.accepted_permissions = {**app.permissions, "checks": "write", "contents": "read"}
    app.events.remove("issue_comment")
    app.webhook_secret, ours = "changed on GitHub", app.webhook_secret
    await github.webhooks.deliver("ping", {})
    code, text = await doctor(GITHUB_WEBHOOK_SECRET=ours)
    findings, remedies = text.split("\n")[::2], text.split("\n")[1::2]
    assert code == 1
    assert findings == [
        "error    permissions: it lacks Checks: write",
        "error    events: it does not get Issue comment",
        "error    deliveries: the latest got 401",
        "error    installation on acme: it lacks Contents: write",
    ]
    assert all(each.startswith(" ") for each in remedies)


async def test_each_fault_of_the_webhook_or_the_key_is_named(github, doctor, hosted):
    url = github.webhooks.url
    assert "has another secret" in (await doctor(GITHUB_WEBHOOK_SECRET="wrong"))[1]
    assert (
        "key: GitHub refused it"
        in (await doctor(GITHUB_PRIVATE_KEY=RegisteredApp().private_key))[1]
    )
    for github.webhooks.url, complaint in (
        (url.removesuffix("webhook"), "answers 404"),
        (url.replace("http:", "ftp:"), "must be an https:// address"),
        ("", "it has no URL"),
    ):
        assert complaint in (await doctor())[1]
    github.site.repositories.remove(hosted)
    assert "installations: there is none" in (await doctor())[1]


async def test_each_fault_of_the_store_is_named(doctor, redis, tmp_path):
    redis.command("CONFIG", "SET", "appendonly", "no", "maxmemory-policy", "allkeys-lru")
    _, text = await doctor()
    assert "Set `appendonly yes`" in text
    assert "allkeys-lru drops waiting events" in text
    redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction")
    redis.fill()
    assert "store: it takes no events" in (await doctor())[1]
    redis.make_room()
    assert "store: REDIS_URL" in (await doctor(REDIS_URL=f"unix://{tmp_path}/nobody"))[1]
    assert "workers: none has caught up" in (await doctor(REDIS_URL=""))[1]


async def test_an_app_from_before_merge_queues_is_told_what_to_add(github, doctor):
    app = github.site.app
    app.accepted_permissions = {k: v for k, v in app.permissions.items() if k != "merge_queues"}
    assert "An owner accepts the new permission" in (await doctor())[1]
    del app.permissions["merge_queues"]
    app.events.remove("merge_group")
    code, text = await doctor()
    assert code == 0
    assert text.endswith("add Merge queues: read, and subscribe to Merge group.")
