import logging

import pytest

from bot.sandbox.installation import installed, settings_for
from bot.service.logs import configure_logs
from tests.redis_server import PERSISTENT, RedisServer
from tests.service.deployment import Deployment, environment_for
from tests.service.hurried import hurry
from tests.service.scenario import MAINTAINER, Scene


@pytest.fixture(autouse=True, scope="package")
def real_logs():
    configure_logs(logging.INFO)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    hurry(monkeypatch.setattr)


@pytest.fixture
async def app(github, tmp_path):
    async with installed(github, settings_for(github, tmp_path / "data")) as installation:
        yield installation


@pytest.fixture
def scene(app, hosted):
    hosted.permissions[MAINTAINER] = "maintain"
    return Scene(app, hosted)


@pytest.fixture
def environment(github, tmp_path):
    return environment_for(github, tmp_path / "data")


@pytest.fixture
def store():
    return "embedded"


@pytest.fixture
def own_redis(store, tmp_path_factory):
    """One that the test may kill. None on the embedded store."""
    if store == "embedded":
        yield None
        return
    with RedisServer(tmp_path_factory.mktemp("redis"), *PERSISTENT) as server:
        yield server


@pytest.fixture
async def deployment(github, own_redis, tmp_path):
    environment = environment_for(github, tmp_path / "data", own_redis and own_redis.url)
    async with Deployment(github, environment).running() as running:
        yield running
    print(*(line for process in running.processes for line in process.lines), sep="")
