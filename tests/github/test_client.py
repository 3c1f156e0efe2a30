from http import HTTPStatus

import aiohttp
import gidgethub
import pytest
from aiohttp import web

from bot.github import api
from bot.github.actions import CreateReview, Suggestion
from bot.github.api import ForeignHost, rate_limit_wait, web_url_of
from bot.github.app import GitHubApp
from bot.sandbox.site import user_json
from bot.sandbox.stand_in import StandIn


@pytest.fixture
def pull(hosted):
    base = hosted.commit({"app.py": "old\n"})
    hosted.set_branch("main", base)
    hosted.set_branch("release/#1", base)
    return hosted.open_pull(hosted.commit({"app.py": "new\n"}, base), "release/#1")


@pytest.fixture
async def client(github, hosted, monkeypatch):
    monkeypatch.setattr(api, "SECONDS_BETWEEN_WRITES", 0)
    github.create_repository("acme", "another")
    registered = github.site.app
    async with aiohttp.ClientSession() as session:
        app = GitHubApp(session, github.site.api_url, registered.id, registered.private_key)
        yield await app.client_for(hosted.installation_id, hosted.id)


async def test_a_token_covers_one_repository(github, hosted, client):
    assert github.site.app.grant_of(client.token).repository_ids == {hosted.id}


async def test_the_merge_base_follows_the_base_branch_not_the_stale_base_sha(hosted, pull, client):
    moved = hosted.commit({"other.py": ""}, pull.base_sha)
    hosted.set_branch(pull.base_branch, hosted.commit({"later.py": ""}, moved))
    hosted.push(pull, hosted.commit({"app.py": "new\n"}, moved))
    commits = await client.commits_of(await client.pull_request(pull.number))
    assert (commits.merge_base, commits.head) == (moved, pull.head)


async def test_patches_come_from_every_page_and_binary_files_have_none(hosted, pull, client):
    files = {f"{n}.py": "x\n" for n in range(120)}
    hosted.push(pull, hosted.commit({**files, "logo.png": "\0"}, pull.base_sha))
    assert await client.patches(pull.number, [*files, "logo.png"]) == dict.fromkeys(
        files, "@@ -0,0 +1 @@\n+x"
    )


async def test_only_write_and_admin_may_write_and_the_answer_is_cached(hosted, client):
    roles = ("admin", "maintain", "write", "triage", "read", "none")
    hosted.permissions.update({role: role for role in roles})
    assert [await client.may_write(role) for role in roles] == [True] * 3 + [False] * 3
    hosted.permissions.clear()
    assert await client.may_write("admin")


async def test_a_rate_limit_does_not_pass_for_a_refusal(github, pull, client):
    async def slow_down(_request, _handler):
        return web.json_response(
            {"message": "You have exceeded a secondary rate limit"}, status=403
        )

    github.intercept_next("POST", "/graphql", slow_down)
    with pytest.raises(gidgethub.BadRequest):
        await client.branches.move(pull.head_branch, pull.head, pull.head)


async def test_comments_reviews_and_threads_come_from_every_page(github, pull, client):
    site = github.site
    pull.comments += [site.new_comment(site.app.login, "text") for _ in range(101)]
    pull.conversation += [site.new_comment(site.app.login, "text") for _ in range(201)]
    overview = await client.overview(pull.number)
    assert [t.first_comment_node_id for t in overview.threads] == [
        c["node_id"] for c in pull.comments
    ]
    assert [c.id for c in overview.comments] == [c["id"] for c in pull.conversation + pull.comments]


async def test_a_link_to_another_host_gets_no_token(github, pull, client, tmp_path):
    elsewhere, reached = StandIn(tmp_path / "elsewhere"), []

    async def link_away(request, handler):
        response = await handler(request)
        response.headers["Link"] = f'<{elsewhere.site.url}{request.path}>; rel="next"'
        return response

    async def record(request, handler):
        reached.append(request.path)
        return await handler(request)

    github.intercept_next("GET", "/files", link_away)
    elsewhere.around_every_request.append(record)
    async with elsewhere.serving():
        with pytest.raises(ForeignHost):
            await client.patches(pull.number, ["unchanged.py"])
    assert reached == []


@pytest.mark.parametrize(
    ("api_url", "web_url"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.acme.ghe.com/", "https://acme.ghe.com"),
        ("https://api.example.com/api/v3", "https://api.example.com"),
    ],
)
def test_the_web_host_follows_from_the_apis(api_url, web_url):
    assert str(web_url_of(api_url)) == web_url


async def test_an_answer_to_a_deleted_thread_goes_to_the_conversation(pull, client):
    await client.conversation(pull.number).say("text", thread_id=1)
    assert [comment["body"] for comment in pull.conversation] == ["text"]


async def test_only_the_apps_own_reviews_are_read(pull, client):
    await client.perform(pull.number, CreateReview(pull.head, "ours", ()))
    for user in (user_json("superpattern"), user_json("other[bot]"), None):
        pull.reviews.append({**pull.reviews[0], "user": user, "body": "theirs"})
    assert [review.body for review in (await client.overview(pull.number)).reviews] == ["ours"]


async def test_a_refused_anchor_still_leaves_the_review(pull, client):
    outside = Suggestion("app.py", 50, 51, "text")
    await client.perform(pull.number, CreateReview(pull.head, "body", (outside,)))
    assert [review["body"] for review in pull.reviews] == ["body"]
    assert pull.comments == []


async def test_a_redirected_write_fails_instead_of_turning_into_a_read(github, pull, client):
    async def moved(request, _handler):
        raise web.HTTPMovedPermanently(request.url)

    github.intercept_next("POST", "/reviews", moved)
    with pytest.raises(gidgethub.RedirectionException):
        await client.perform(pull.number, CreateReview(pull.head, "body", ()))


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"retry-after": "7"}, 7),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1500"}, 500),
        (429, {"x-ratelimit-remaining": "12"}, 60),
        (403, {"x-ratelimit-remaining": "12"}, 0),
        (404, {}, 0),
    ],
)
def test_a_rate_limit_is_waited_out_as_github_asks(status, headers, seconds):
    error = gidgethub.BadRequest(HTTPStatus(status), headers=headers)
    assert rate_limit_wait(error, now=1000) == seconds
