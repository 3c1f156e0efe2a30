"""The other tests prove little unless the stand-in refuses what GitHub refuses."""

import aiohttp
import pytest
from gidgethub.apps import get_jwt

LINES = [f"line {number}\n" for number in range(1, 41)]
REVIEW = {"event": "COMMENT", "body": "text"}
ANNOTATION = {
    "path": "app.py",
    "start_line": 1,
    "end_line": 1,
    "annotation_level": "notice",
    "message": "text",
}


@pytest.fixture
def pull(hosted):
    """Its hunks are lines 2 to 8 and 27 to 33."""
    base = hosted.commit({"app.py": "".join(LINES), "untouched.py": "x\n"})
    hosted.set_branch("main", base)
    changed = "".join(LINES).replace("line 5\n", "five\n").replace("line 30\n", "thirty\n")
    return hosted.open_pull(hosted.commit({"app.py": changed}, base))


@pytest.fixture
def token(github, hosted):
    return github.site.app.issue_token(frozenset([hosted.id]), {})


@pytest.fixture
def call(github, token):
    async def call(method, path, data=None, credential=token):
        url = github.site.api_url + (path if path[0] == "/" else f"/repos/acme/library/{path}")
        headers = {"Authorization": f"Bearer {credential}"}
        async with aiohttp.request(method, url, json=data, headers=headers) as response:
            await response.read()
            return response

    return call


def commented(**anchor):
    return {**REVIEW, "comments": [{"path": "app.py", "body": "text", **anchor}]}


@pytest.mark.parametrize(
    ("review", "status"),
    [
        (commented(line=8), 200),
        (commented(line=8, start_line=2, start_side="RIGHT"), 200),
        (commented(line=9), 422),
        (commented(line=27, start_line=8, start_side="RIGHT"), 422),
        (commented(line=8, start_line=8, start_side="RIGHT"), 422),
        (commented(line=1, path="untouched.py"), 422),
        (commented(line=8, side="UP"), 422),
        (commented(line=8, subject_type="file"), 422),
        ({**REVIEW, "body": "x" * 65_537}, 422),
        ({**REVIEW, "commit_id": "1" * 40}, 422),
    ],
)
async def test_a_review_is_taken_whole_or_not_at_all(pull, call, review, status):
    assert (await call("POST", "pulls/1/reviews", review)).status == status
    assert len(pull.reviews) == (status == 200)


async def test_a_pending_review_blocks_the_next(pull, call):
    assert (await call("POST", "pulls/1/reviews", {"body": "no event"})).status == 200
    assert (await call("POST", "pulls/1/reviews", REVIEW)).status == 422


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"output": {"title": "t", "summary": "s", "annotations": [ANNOTATION] * 50}}, 201),
        ({"output": {"title": "t", "summary": "s", "annotations": [ANNOTATION] * 51}}, 422),
        ({"output": {"title": "t", "summary": "é" * 33_000}}, 422),
        ({"actions": [{"label": "l", "description": "d" * 41, "identifier": "i"}]}, 422),
        ({"status": "completed"}, 422),
        ({"conclusion": "stale"}, 422),
    ],
)
async def test_check_runs_keep_to_the_limits(pull, call, fields, status):
    run = {"name": "check", "head_sha": pull.head, **fields}
    assert (await call("POST", "check-runs", run)).status == status


async def test_a_token_reaches_only_its_repository_and_only_until_it_expires(
    github, pull, call, token
):
    other = github.create_repository("acme", "other")
    foreign = github.site.app.issue_token(frozenset([other.id]), {})
    assert (await call("GET", "pulls/1")).status == 200
    assert (await call("GET", "pulls/1", credential=foreign)).status == 404
    github.site.app.grants[token].expires_at = 0
    assert (await call("GET", "pulls/1")).status == 401


async def test_a_missing_permission_is_named(github, hosted, pull, call):
    reader = github.site.app.issue_token(frozenset([hosted.id]), {"pull_requests": "read"})
    response = await call("POST", "pulls/1/reviews", REVIEW, credential=reader)
    assert response.status == 403
    assert response.headers["X-Accepted-GitHub-Permissions"] == "pull_requests=write"


async def test_the_apps_jwt_is_short_lived_and_only_for_app_endpoints(github, hosted, pull, call):
    app = github.site.app
    jwt = get_jwt(app_id=str(app.id), private_key=app.private_key)
    long_lived = get_jwt(app_id=str(app.id), private_key=app.private_key, expiration=3600)
    tokens = f"/app/installations/{hosted.installation_id}/access_tokens"
    assert (await call("POST", tokens, credential=jwt)).status == 201
    assert (await call("POST", tokens, {"permissions": {"issues": "write"}}, jwt)).status == 422
    assert (await call("POST", tokens, credential=long_lived)).status == 401
    assert (await call("POST", tokens)).status == 401
    assert (await call("GET", "pulls/1", credential=jwt)).status == 401


async def test_a_tree_without_a_base_has_no_other_file(hosted, pull, call):
    entry = {"path": "new.py", "mode": "100755", "type": "blob", "content": "x"}
    created = await (await call("POST", "git/trees", {"tree": [entry]})).json()
    assert [(each.name, each.filemode) for each in hosted.git[created["sha"]]] == [
        ("new.py", 0o100755)
    ]
    workflow = {**entry, "path": ".github/workflows/build.py"}
    assert (await call("POST", "git/trees", {"tree": [workflow]})).status == 403


async def test_a_branch_or_a_pull_request_cannot_be_created_twice(pull, call):
    ref = {"ref": f"refs/heads/{pull.head_branch}", "sha": pull.head}
    assert (await call("POST", "git/refs", ref)).status == 422
    twin = {"title": "t", "body": "b", "head": pull.head_branch, "base": "main"}
    assert (await call("POST", "pulls", twin)).status == 422


async def test_lists_come_in_pages_of_30_and_at_most_100(hosted, pull, call):
    hosted.push(pull, hosted.commit({f"{n}.py": "" for n in range(101)}, pull.head))
    assert len(await (await call("GET", "pulls/1/files")).json()) == 30
    response = await call("GET", "pulls/1/files?per_page=500")
    assert len(await response.json()) == 100
    assert response.links["next"]["url"].query["page"] == "2"
