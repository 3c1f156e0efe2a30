import asyncio

import pygit2
import pytest
from aiohttp import web

from bot.git.fetch import DEFAULT_BRANCH_REF, FetchError, fetch_commits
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
        await asyncio.to_thread(fetch_commits, clone, url, token, commits, "main")
        return clone

    return fetch


async def test_a_forks_head_and_an_old_merge_base_arrive_without_history(hosted, token, fetch):
    root = hosted.resolve("main")
    merge_base = hosted.commit({"a.py": "1"}, root)
    tip = hosted.commit({"b.py": "2"}, merge_base)
    hosted.set_branch("main", tip)
    head = hosted.open_pull(hosted.commit({"a.py": "3"}, merge_base), from_fork=True).head

    directory = await fetch(token, merge_base, head)

    clone = pygit2.Repository(directory)
    assert [clone[commit].tree["a.py"].data for commit in (merge_base, head)] == [b"1", b"3"]
    assert str(clone.references[DEFAULT_BRANCH_REF].target) == tip
    assert root not in clone
    files = [path for path in directory.rglob("*") if path.is_file()]
    assert not any(token.encode() in path.read_bytes() for path in files)


async def test_a_refused_token_is_an_error_that_does_not_quote_it(fetch):
    with pytest.raises(FetchError, match="the token was refused") as raised:
        await fetch("ghs_expired")
    assert "ghs_expired" not in str(raised.value)


async def test_a_commit_that_is_gone_is_an_error(token, fetch):
    with pytest.raises(FetchError):
        await fetch(token, "1" * 40)


async def test_a_redirect_to_another_host_is_not_followed(github, token, fetch, tmp_path):
    elsewhere = StandIn(tmp_path / "elsewhere")
    reached = []

    async def redirect(request, _handler):
        raise web.HTTPFound(elsewhere.site.url.replace(LOOPBACK, "localhost") + request.path_qs)

    async def record(request, handler):
        reached.append(request.path)
        return await handler(request)

    github.intercept_next("GET", "/info/refs", redirect)
    elsewhere.intercept_next("GET", "/info/refs", record)
    async with elsewhere.serving():
        with pytest.raises(FetchError):
            await fetch(token)
    assert reached == []
