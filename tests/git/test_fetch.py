import asyncio
import random

import pygit2
import pytest
from aiohttp import web

from bot.git.fetch import FetchError, FetchTooLarge, fetch_commits, has_fetched
from bot.sandbox.stand_in import LOOPBACK, StandIn


@pytest.fixture
def token(github, hosted):
    return github.site.app.issue_token(frozenset([hosted.id]), {"contents": "read"})


@pytest.fixture
def fetch(github, hosted, tmp_path):
    hosted.set_branch("main", hosted.commit({"first.py": ""}))
    url = github.site.repository_json(hosted)["clone_url"]
    clone = tmp_path / "clone"

    async def fetch(token, *commits):
        await asyncio.to_thread(
            fetch_commits, clone, url, token, commits or [hosted.tip("main")], 2
        )
        return clone

    return fetch


async def test_a_forks_head_and_an_old_merge_base_arrive_without_history(hosted, token, fetch):
    root = hosted.resolve("main")
    merge_base = hosted.commit({"a.py": "1"}, root)
    hosted.set_branch("main", hosted.commit({"b.py": "2"}, merge_base))
    head = hosted.open_pull(hosted.commit({"a.py": "3"}, merge_base), from_fork=True).head

    directory = await fetch(token, merge_base, head)

    clone = pygit2.Repository(directory)
    assert [clone[commit].tree["a.py"].data for commit in (merge_base, head)] == [b"1", b"3"]
    assert (has_fetched(directory, head), has_fetched(directory, root)) == (True, False)
    assert root not in clone
    files = [path for path in directory.rglob("*") if path.is_file()]
    assert not any(token.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("commits_pushed", [1, 3])
@pytest.mark.parametrize("is_rebased", [False, True])
async def test_a_later_push_brings_only_what_is_new(
    hosted, token, fetch, commits_pushed, is_rebased
):
    base = hosted.commit({"big.bin": random.Random(0).randbytes(500_000)}, hosted.tip("main"))
    hosted.set_branch("main", base)
    pull = hosted.open_pull(hosted.commit({"a.py": "first"}, base))
    await fetch(token, base, pull.head)
    if is_rebased:
        base = hosted.commit({"b.py": "2"}, hosted.commit({"b.py": "1"}, base))
        hosted.set_branch("main", base)
        hosted.push(pull, base)
    for number in range(commits_pushed):
        hosted.push(pull, hosted.commit({"a.py": str(number)}, pull.head))

    directory = await fetch(token, *([base] if is_rebased else []), pull.head)

    later, _ = sorted(path.stat().st_size for path in directory.glob("objects/pack/*.pack"))
    assert later < 5_000
    assert pygit2.Repository(directory)[pull.head].tree["big.bin"].size == 500_000


async def test_a_fetch_stops_at_its_limit_and_names_it(hosted, token, fetch):
    hosted.set_branch("main", hosted.commit({"big.bin": random.Random(0).randbytes(3 * 2**20)}))
    with pytest.raises(FetchTooLarge, match="over 2 MB"):
        await fetch(token)


async def test_a_refused_token_is_an_error_that_does_not_quote_it(fetch):
    with pytest.raises(FetchError, match="the token was refused") as raised:
        await fetch("ghs_expired")
    assert "ghs_expired" not in str(raised.value)


async def test_a_commit_that_is_gone_is_an_error(token, fetch):
    with pytest.raises(FetchError):
        await fetch(token, "1" * 40)


async def test_a_renamed_repository_is_followed(hosted, token, fetch):
    hosted.move_to("acme", "archive")
    assert has_fetched(await fetch(token), hosted.tip("main"))


@pytest.mark.parametrize("host", ["localhost", LOOPBACK])
@pytest.mark.parametrize("step", [("GET", "/info/refs"), ("POST", "/git-upload-pack")])
async def test_a_redirect_to_another_host_or_port_is_not_followed(
    github, token, fetch, tmp_path, host, step
):
    elsewhere = StandIn(tmp_path / "elsewhere")
    reached = []

    async def redirect(request, _handler):
        raise web.HTTPFound(elsewhere.site.url.replace(LOOPBACK, host) + request.path_qs)

    async def record(request, handler):
        reached.append(request.path)
        return await handler(request)

    github.intercept_next(*step, redirect)
    elsewhere.around_every_request.append(record)
    async with elsewhere.serving():
        with pytest.raises(FetchError):
            await fetch(token)
    assert reached == []
