"""`fix`, from the signed webhook to the branch."""

import re
import subprocess

import pytest
from aiohttp import web
from pygit2.enums import FileMode

from tests.service.scenario import AUTHOR, MAINTAINER, fail_afterwards, module

OLD, NEW = module("old_name"), module("new_name")
ALL_FIXED = module(*["new_name"] * 4).encode()


def run_offered_command(scene, answer, clone):
    def run(*command, cwd=clone):
        subprocess.run(command, cwd=cwd, check=True, capture_output=True)

    run("git", "clone", scene.hosted.directory, clone, cwd=None)
    run("git", "checkout", scene.pull.head)
    run("sh", "-c", re.search(r"(?s)(```+)sh\n(.*?)\n\1", answer)[2])


async def test_one_commit_fixes_everything_and_the_review_is_ticked_off(scene):
    pull = await scene.reviewed()
    before = pull.head
    answer = await scene.say(MAINTAINER, "@Superpattern   FIX\r\nThanks.")

    [commit] = scene.commits_since(before)
    assert (answer, scene.reactions) == (f"Fixed 2 places in {commit.id}.", {"eyes"})
    assert scene.hosted.read(pull.head, "jobs.py") == ALL_FIXED
    assert scene.hosted.read(pull.head, "reports.py") == NEW.encode()
    assert scene.summary.startswith("**Nothing left: 2 places fixed.**")
    assert pull.resolved_threads == {pull.comments[0]["id"]}
    assert (scene.check["conclusion"], scene.check["actions"]) == ("success", [])

    await scene.app.send(*scene.github.webhooks.comment_event(scene.hosted, pull, scene.comment))
    assert (len(scene.commits_since(before)), len(pull.conversation)) == (1, 2)
    assert await scene.say(MAINTAINER, "fix") == "Nothing to fix automatically."


async def test_modes_line_ends_encodings_and_other_files_stay(scene):
    def odd_files(text):
        latin = f"# coding: latin-1\n# é\n{text}".encode("latin-1")
        return {"a/b/crlf.py": text.replace("\n", "\r\n").encode(), "latin.py": latin}

    hosted, pull = scene.hosted, scene.open(extra={**odd_files(OLD), "logo.png": b"\0\xff"})
    linked = hosted.commit({"link.py": "reports.py"}, pull.head, FileMode.LINK)
    hosted.push(pull, hosted.commit({"reports.py": OLD}, linked, FileMode.BLOB_EXECUTABLE))
    expected = hosted.commit({**odd_files(NEW), "jobs.py": ALL_FIXED}, pull.head)
    expected = hosted.commit({"reports.py": NEW}, expected, FileMode.BLOB_EXECUTABLE)
    await scene.say(MAINTAINER, "fix")
    assert hosted.git[pull.head].tree_id == hosted.git[expected].tree_id


async def test_ids_choose_the_places_and_a_thread_implies_its_own(scene):
    pull = await scene.reviewed(extra={"audit.py": OLD})
    reports = scene.id_of("reports.py")
    assert f"Did you mean `{reports}`?" in await scene.say(MAINTAINER, f"fix {reports}x")
    await scene.say(MAINTAINER, f"fix `{reports.upper()}`")
    assert scene.hosted.read(pull.head, "reports.py") == NEW.encode()
    assert scene.hosted.read(pull.head, "jobs.py") != ALL_FIXED

    answer = await scene.say(MAINTAINER, "fix", thread=pull.comments[0])
    assert (answer, scene.reactions) == (f"Fixed 1 place in {pull.head}.", {"eyes"})
    assert scene.hosted.read(pull.head, "jobs.py") == ALL_FIXED
    assert scene.hosted.read(pull.head, "audit.py") == OLD.encode()
    assert pull.resolved_threads == set(), "someone replied in it"


@pytest.mark.parametrize(
    ("who", "text"),
    [(AUTHOR, f"{OLD}    # $(exit) ``` END_OF_PATCH\n"), (MAINTAINER, OLD.replace("\n", "\r\n"))],
    ids=["plain", "CRLF"],
)
async def test_a_fork_gets_a_command_that_applies_the_patch(scene, tmp_path, who, text):
    before = scene.open(extra={"é 'x'.py": text}, from_fork=True).head
    answer = await scene.say(who, "fix")
    assert answer.startswith("I can't commit the fix for 3 places: the branch is in a fork.")
    assert scene.pull.head == before
    run_offered_command(scene, answer, tmp_path / "clone")
    fixed = text.replace("old_name", "new_name").encode()
    assert (tmp_path / "clone/é 'x'.py").read_bytes() == fixed
    assert (tmp_path / "clone/jobs.py").read_bytes() == ALL_FIXED


async def test_a_branch_that_is_not_the_commenters_or_is_shared_gets_the_patch(scene):
    hosted, pull = scene.hosted, scene.open(head_branch="topic/#1")
    before = pull.head
    assert "you have no write access" in await scene.say(AUTHOR, "fix")
    hosted.protected_branches.add(pull.head_branch)
    assert "GitHub refused (The branch is protected)" in await scene.say(MAINTAINER, "fix")
    hosted.protected_branches.clear()
    hosted.open_pull(hosted.commit({"more.txt": ""}, before), pull.head_branch)
    assert "another pull request is based on" in await scene.say(MAINTAINER, "fix")
    assert hosted.tip(pull.head_branch) == before

    scene.pull = hosted.open_pull(before, head_branch="release/2")
    assert "this is a long-lived branch" in await scene.say(MAINTAINER, "fix")

    hosted.set_branch("old", pull.base_sha)
    scene.pull = hosted.open_pull(before, "old", head_branch="main")
    assert "this is the default branch" in await scene.say(MAINTAINER, "fix")
    assert hosted.tip("main") == before


async def test_whatever_github_refuses_ends_in_the_patch(scene):
    async def forbid(_request, _handler):
        return web.json_response({"errors": [{"type": "FORBIDDEN", "message": "Not for Apps"}]})

    async def build_another_tree(_request, _handler):
        return web.json_response({"sha": "1" * 40}, status=201)

    before = scene.open().head
    scene.github.intercept_next("POST", "/graphql", forbid, b"updateRefs")
    answers = [await scene.say(MAINTAINER, "fix")]
    scene.github.intercept_next("POST", "/git/trees", build_another_tree)
    answers.append(await scene.say(MAINTAINER, "fix"))
    scene.github.site.app.permissions["contents"] = "read"
    answers.append(await scene.say(MAINTAINER, "fix"))
    assert all("GitHub refused" in answer and "git apply" in answer for answer in answers)
    assert scene.commits_since(before) == []


@pytest.mark.parametrize("direction", ["forwards", "back"])
async def test_a_branch_that_moved_is_left_as_it_is(scene, direction):
    hosted, pull = scene.hosted, scene.open()
    first = pull.head
    hosted.push(pull, hosted.commit({"secret.txt": ""}, first))
    moved_to = first if direction == "back" else hosted.commit({"more.txt": ""}, pull.head)

    async def move_meanwhile(request, handler):
        hosted.push(pull, moved_to)
        return await handler(request)

    scene.github.intercept_next("POST", "/graphql", move_meanwhile, b"updateRefs")
    assert "I committed nothing" in await scene.say(MAINTAINER, "fix")
    assert hosted.tip(pull.head_branch) == moved_to


@pytest.mark.parametrize("step", ["/git/commits", "/graphql", "/issues/1/comments"])
async def test_a_failure_at_any_write_gives_one_commit_and_one_answer(scene, step):
    before = scene.open().head
    scene.github.intercept_next("POST", step, fail_afterwards, b"updateRefs" * (step == "/graphql"))
    answer = await scene.say(MAINTAINER, "fix")
    [commit] = scene.commits_since(before)
    assert answer.endswith(f" in {commit.id}.")
