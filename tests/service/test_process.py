"""`serve` and `worker` as real processes, set up through the environment."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from subprocess import PIPE

import pytest
from aiohttp import web

from bot.sandbox.stand_in import LOOPBACK
from tests.service.scenario import DEADLINE_SECONDS, open_pull

SERVE = ("serve", "--host", LOOPBACK)


@asynccontextmanager
async def superpattern(arguments, environment):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", *arguments, env={**os.environ, **environment}, stderr=PIPE
    )
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def logged(process, event):
    async for line in process.stderr:
        if (entry := json.loads(line))["event"] == event:
            return entry
    raise AssertionError(f"the process ended without logging {event!r}")


async def send_opened(github, hosted, pull, server):
    github.webhooks.url = f"http://{LOOPBACK}:{(await logged(server, 'started'))['port']}/webhook"
    event = github.webhooks.pull_request_event(hosted, pull, "opened")
    assert await github.webhooks.deliver("pull_request", event, "the-guid") == 202


async def test_a_worker_reviews_what_a_web_process_received(github, hosted, environment, redis_url):
    environment["REDIS_URL"] = redis_url
    pull = open_pull(hosted)
    async with (
        superpattern([*SERVE, "--no-worker"], environment) as server,
        superpattern(["worker"], environment) as worker,
    ):
        await send_opened(github, hosted, pull, server)
        assert (await logged(worker, "reviewed"))["delivery"] == "the-guid"
        for process in (server, worker):
            process.terminate()
            assert await process.wait() == 0
    assert len(pull.reviews) == 1


async def test_an_accepted_event_outlives_a_kill_on_the_embedded_store(github, hosted, environment):
    pull = open_pull(hosted)
    job_started, killed = asyncio.Event(), asyncio.Event()

    async def stall(_request, _handler):
        job_started.set()
        await killed.wait()
        raise web.HTTPGatewayTimeout

    github.intercept_next("GET", "/pulls/1", stall)
    async with superpattern(SERVE, environment) as server:
        await send_opened(github, hosted, pull, server)
        await job_started.wait()
    killed.set()
    async with superpattern(SERVE, environment) as restarted:
        await logged(restarted, "reviewed")
    assert len(pull.reviews) == 1


async def test_a_stop_signal_lets_the_running_job_finish(github, hosted, environment):
    pull = open_pull(hosted)
    async with superpattern(SERVE, environment) as server:

        async def stop_meanwhile(request, handler):
            server.terminate()
            await logged(server, "stopping")
            return await handler(request)

        github.intercept_next("GET", "/pulls/1", stop_meanwhile)
        await send_opened(github, hosted, pull, server)
        assert await server.wait() == 0
    assert len(hosted.check_runs) == 1


@pytest.mark.parametrize(
    ("arguments", "variable", "value"),
    [
        (["worker"], "REDIS_URL", ""),
        (SERVE, "REDIS_URL", "unix://{tmp}/nobody"),
        (SERVE, "SUPERPATTERN_DATA_DIR", "{tmp}/file"),
        (SERVE, "PORT", "{taken_port}"),
    ],
)
async def test_start_up_stops_with_one_line_that_names_the_setting(
    github, environment, tmp_path, arguments, variable, value
):
    (tmp_path / "file").touch()
    environment[variable] = value.format(tmp=tmp_path, taken_port=github.site.url.split(":")[-1])
    async with superpattern(arguments, environment) as process:
        _, errors = await process.communicate()
    [line] = errors.decode().splitlines()
    assert line.startswith(f"superpattern: {variable}")
    assert process.returncode == 2
