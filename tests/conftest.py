import os
import shutil
import subprocess

import pytest
import redis

from bot.sandbox.stand_in import StandIn
from rules_store.storage import open_storage


@pytest.fixture(scope="session")
def redis_server_url(tmp_path_factory):
    """A real server of our own, on a socket file so that parallel runs cannot collide."""
    if not shutil.which("redis-server"):
        give_up = pytest.fail if os.environ.get("SUPERPATTERN_TESTS_NEED_REDIS") else pytest.skip
        give_up("redis-server is not on PATH")
    socket = tmp_path_factory.mktemp("redis") / "s"
    command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, cwd=socket.parent, stdout=subprocess.PIPE, text=True) as server:
        assert any("ready to accept connections" in line.lower() for line in server.stdout)
        yield f"unix://{socket}"
        server.terminate()


@pytest.fixture
def redis_url(redis_server_url):
    with redis.Redis.from_url(redis_server_url) as client:
        client.flushall()
    return redis_server_url


@pytest.fixture(params=["embedded", "redis"])
def store_url(request):
    """REDIS_URL for each kind of store: None for the embedded one."""
    return request.getfixturevalue("redis_url") if request.param == "redis" else None


@pytest.fixture
async def storage(store_url, tmp_path):
    async with open_storage(store_url, tmp_path / "data") as opened:
        yield opened


@pytest.fixture
async def github(tmp_path):
    stand_in = StandIn(tmp_path / "github")
    async with stand_in.serving():
        yield stand_in


@pytest.fixture
def hosted(github):
    return github.create_repository("acme", "library")
