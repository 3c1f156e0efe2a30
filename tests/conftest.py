import pytest

from bot.sandbox.stand_in import StandIn
from rules_store.storage import open_storage
from tests.redis_server import RedisServer
from tests.sandbox import conformance


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(shared_redis):
    shared_redis.empty()
    return shared_redis.url


@pytest.fixture(params=["embedded", "redis"])
def store_url(request):
    """REDIS_URL for each kind of store: None for the embedded one."""
    return request.getfixturevalue("redis_url") if request.param == "redis" else None


@pytest.fixture
async def storage(store_url, tmp_path):
    async with open_storage(store_url, tmp_path / "data") as opened:
        yield opened


@pytest.fixture
async def inspector(tmp_path):
    """Holds every test's traffic to GitHub's schemas, where those are installed."""
    inspector = conformance.Inspector(StandIn(tmp_path / "github"))
    async with inspector.github.serving():
        yield inspector
    if conformance.IS_AVAILABLE:
        assert inspector.problems() == []


@pytest.fixture
def github(inspector):
    return inspector.github


@pytest.fixture
def hosted(github):
    return github.create_repository("acme", "library")
