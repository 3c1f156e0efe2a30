import json
from urllib.parse import urlencode

import aiohttp
import pytest
import redis

from bot.sandbox.installation import settings_for
from bot.sandbox.stand_in import LOOPBACK
from bot.service.assembly import open_service
from tests.service.scenario import open_pull


@pytest.fixture
def store_url():
    return None


@pytest.fixture
async def service(github, store_url, tmp_path):
    """It does no work, so what it accepts stays in the inbox."""
    async with (
        open_service(settings_for(github, tmp_path / "data", store_url)) as service,
        service.listening(LOOPBACK) as port,
    ):
        github.webhooks.url = f"http://{LOOPBACK}:{port}/webhook"
        yield service


@pytest.fixture
def event(github, hosted):
    return github.webhooks.pull_request_event(hosted, open_pull(hosted), "opened")


async def post(github, body, changed_headers):
    headers = {**github.webhooks.headers("pull_request", body), **changed_headers}
    sent = {name: value for name, value in headers.items() if value is not None}
    async with aiohttp.request("POST", github.webhooks.url, data=body, headers=sent) as response:
        return response.status


async def test_an_event_is_stored_under_its_guid_once(github, hosted, service, event):
    event["pull_request"]["body"] = "x" * 2_000_000
    assert [await github.webhooks.deliver("pull_request", event, "guid") for _ in range(2)] == [
        202,
        202,
    ]
    [stored] = await service.queue.inbox.all_waiting()
    assert (stored.guid, stored.repository_id, stored.pull_number) == ("guid", hosted.id, 1)


async def test_a_form_encoded_event_is_accepted(github, service, event):
    body = urlencode({"payload": json.dumps(event)}).encode()
    assert await post(github, body, {"Content-Type": "application/x-www-form-urlencoded"}) == 202


@pytest.mark.parametrize("signature", [None, "", "sha256=" + "0" * 64, "sha256=é", "sha1=00"])
async def test_a_missing_or_wrong_signature_gets_401(github, service, event, signature):
    body = json.dumps(event).encode()
    assert await post(github, body, {"X-Hub-Signature-256": signature}) == 401
    assert await service.queue.inbox.all_waiting() == []


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"", {}),
        (b"{", {}),
        (b"[]", {}),
        (b"\xff", {}),
        (b'{"action": "opened", "number": "one"}', {}),
        (b'{"action": "closed"}', {"X-GitHub-Event": None}),
        (b'{"action": "closed"}', {"X-GitHub-Delivery": None}),
        (b'{"action": "closed"}', {"Content-Type": "text/plain"}),
        (b'{"action": "closed"}', {"Content-Type": "application/json; charset=unheard-of"}),
    ],
)
async def test_a_malformed_request_gets_400(github, service, body, headers):
    assert await post(github, body, headers) == 400


@pytest.mark.parametrize(
    ("name", "fields", "is_stored"),
    [
        ("pull_request", {"action": "reopened"}, True),
        ("pull_request", {"action": "synchronize"}, True),
        ("pull_request", {"action": "ready_for_review"}, True),
        ("pull_request", {"action": "edited", "changes": {"base": {"ref": {"from": "a"}}}}, True),
        ("pull_request", {"action": "edited", "changes": {"title": {"from": "a"}}}, True),
        ("pull_request", {"action": "edited", "changes": {"body": {"from": ""}}}, True),
        ("pull_request", {"action": "edited", "changes": {}}, False),
        ("pull_request", {"action": "labeled"}, False),
        ("ping", {}, False),
        ("not_invented_yet", {}, False),
    ],
)
async def test_only_events_that_can_change_the_review_are_stored(
    github, service, event, name, fields, is_stored
):
    assert await github.webhooks.deliver(name, {**event, **fields}) == (202 if is_stored else 200)
    assert len(await service.queue.inbox.all_waiting()) == is_stored


class TestOnRedis:
    @pytest.fixture
    def store_url(self, redis_url):
        return redis_url

    async def test_an_event_that_cannot_be_stored_gets_503(self, github, service, event, store_url):
        with redis.Redis.from_url(store_url) as server:
            server.config_set("maxmemory", 1)
            try:
                assert await github.webhooks.deliver("pull_request", event) == 503
            finally:
                server.config_set("maxmemory", 0)


async def test_health(github, service):
    async with aiohttp.request(
        "GET", github.webhooks.url.replace("webhook", "healthz")
    ) as response:
        assert (response.status, await response.text()) == (200, "ok")
