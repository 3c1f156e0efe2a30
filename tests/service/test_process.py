"""`serve` and `worker` as real processes: starting, stopping, logs and metrics."""

import asyncio
import json
import socket
import subprocess
from pathlib import Path

import aiohttp
import pytest

from bot.sandbox.installation import settings_for
from bot.sandbox.stand_in import LOOPBACK
from bot.service.operator.store_checks import examine_store
from tests.redis_server import RedisServer
from tests.service.deployment import SERVE, WEB, WORKER
from tests.service.stories import FixStory, ReviewStory


async def test_a_stop_signal_lets_the_running_job_finish(github, deployment):
    deployment.module = "bot"  # with the real grace
    story, server = ReviewStory(github), await deployment.start(SERVE)

    async def stop_meanwhile(request, handler):
        server.process.terminate()
        await server.logged("stopping")
        return await handler(request)

    github.intercept_next("POST", "/reviews", stop_meanwhile)
    await story.begin()
    assert await server.ended() == 0
    story.assert_ended_well()
    assert all(map(json.loads, server.lines))


@pytest.mark.parametrize(
    ("role", "variable", "value"),
    [
        (WORKER, "REDIS_URL", ""),
        (SERVE, "REDIS_URL", "unix://{tmp}/nobody"),
        (SERVE, "SUPERPATTERN_DATA_DIR", "{tmp}/file"),
        (SERVE, "PORT", "{taken_port}"),
    ],
)
async def test_start_up_stops_with_one_line_that_names_the_setting(
    github, deployment, tmp_path, role, variable, value
):
    (tmp_path / "file").touch()
    value = value.format(tmp=tmp_path, taken_port=github.site.url.split(":")[-1])
    process = await deployment.launch(role, **{variable: value})
    assert await process.ended() == 2
    [line] = process.lines
    assert line.startswith(f"superpattern: {variable}")


@pytest.fixture
def self_signed_redis_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    request = f"req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN={LOOPBACK}"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    tls = f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no"
    with RedisServer(folder, "--bind", LOOPBACK, *tls.split()):
        yield f"rediss://{LOOPBACK}:{port}"


async def test_a_self_signed_redis_is_refused_until_the_operator_allows_it(
    github, deployment, self_signed_redis_url, tmp_path
):
    refused = await deployment.launch(WEB, REDIS_URL=self_signed_redis_url)
    assert await refused.ended() == 2
    assert "set REDIS_VERIFY_TLS=false" in refused.lines[0]
    unverified = {"REDIS_URL": self_signed_redis_url, "REDIS_VERIFY_TLS": "false"}
    server = await deployment.start(WEB, **unverified)
    assert await ReviewStory(github).begin() == 202
    assert server.entries("Redis's certificate is not verified")
    settings = settings_for(github, tmp_path, f"{self_signed_redis_url}?ssl_cert_reqs=none")
    verdicts = [each async for each in examine_store(settings)]
    assert (verdicts[0].level, verdicts[0].subject) == ("warning", "certificate")


async def scrape(process, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.request("GET", f"{process.url}/metrics", headers=headers) as response:
        return await response.text() if response.ok else response.status


@pytest.mark.parametrize("store", ["redis"])
async def test_metrics_need_their_token_and_no_secret_reaches_a_log_a_child_or_the_disk(
    github, deployment, own_redis, tmp_path
):
    server, worker = await asyncio.gather(
        deployment.start(WEB), deployment.start(WORKER, SUPERPATTERN_METRICS_TOKEN="sesame")
    )
    await deployment.settle()
    await ReviewStory(github).announce("opened", "the-guid")
    await FixStory(github).begin()
    await deployment.settle()

    refusals = [await scrape(server, "sesame"), await scrape(worker), await scrape(worker, "é")]
    assert refusals == [404, 401, 401]
    figures = await scrape(worker, "sesame")
    assert 'superpattern_jobs_total{job="obey",outcome="done"} 1.0' in figures
    assert "superpattern_waiting_jobs 0.0" in figures
    assert server.entries("accepted")[0]["delivery"] == "the-guid"
    assert worker.entries("reviewed")[0]["delivery"] == "the-guid"

    app = github.site.app
    secrets = [*app.grants, app.webhook_secret, app.private_key.split("\n")[1], "sesame"]
    logs = "".join(server.lines + worker.lines)
    children = repr([each.environ() for each in worker.descendants])
    disk = repr(contents_of(tmp_path / "data") + contents_of(own_redis.folder))
    assert "GITHUB_APP_ID" in children
    assert "the-guid" in disk
    assert not any(secret in text for secret in secrets for text in (logs, children, disk))
    assert "old_name" not in logs


def contents_of(folder: Path):
    return [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
