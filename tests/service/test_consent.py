"""`fix` and `follow-up` commit only what was shown and agreed to, and what GitHub will take."""

import pytest

from tests.service.migration import BEFORE, RENAME, user
from tests.service.scenario import AUTHOR, MAINTAINER, module
from tests.service.test_fix import run_offered_command

OLD, NEW = module("old_name").encode(), module("new_name").encode()
IN_WORKFLOWS = ".github/workflows/release.py"


async def rename_with_uses(scene, count):
    scene.land(BEFORE | {f"use_{n}.py": user("total") for n in range(count)})
    return await scene.propose(RENAME)


async def test_every_place_that_a_bare_fix_takes_is_in_the_review(scene):
    await rename_with_uses(scene, 17)
    assert "12 more places that the fix changes" in scene.summary
    assert all(f"[`use_{n}.py:5`](" in scene.summary for n in range(17))
    assert (await scene.say(MAINTAINER, "fix")).startswith("Fixed 17 places")


async def test_a_change_too_large_to_list_is_fixed_only_by_name(scene, monkeypatch):
    monkeypatch.setattr("bot.github.fix_list.MOST_LIST_BYTES", 100)
    before = (await rename_with_uses(scene, 17)).head
    command = f"fix {scene.id_of('All of')}"
    assert f"unless named: `/superpattern {command}`" in scene.summary
    assert f"unless named: `/superpattern {command}`" in await scene.say(MAINTAINER, "fix")
    assert scene.pull.head == before
    assert (await scene.say(MAINTAINER, command)).startswith("Fixed 17 places")


async def test_a_place_that_came_after_the_review_is_left(scene):
    pull = await rename_with_uses(scene, 2)
    await scene.say(MAINTAINER, "pause")
    scene.hosted.push(pull, scene.hosted.commit(RENAME, scene.land({"later.py": user("total")})))
    await scene.announce("synchronize")
    answer = await scene.say(MAINTAINER, "fix")
    assert answer.startswith("Fixed 2 places")
    assert "leaves 1 place (not listed in the review)" in answer
    assert scene.hosted.read(pull.head, "later.py") == user("total").encode()


async def test_with_any_command_unclear_none_runs(scene):
    pull = await scene.reviewed()
    before, place, other = pull.head, scene.id_of("reports.py"), scene.id_of("jobs.py")
    for unclear in (
        f"ingore {place}",
        f"ignore {place[:-1]}",
        f"ignore {other} {place[:-1]}0",
        "ignore reports.py:99",
        "ignore",
    ):
        answer = await scene.say(MAINTAINER, f"pause\n/superpattern {unclear}\n/superpattern fix")
        assert answer.startswith("I ran none of this comment's commands.")
    assert pull.head == before
    assert "paused" not in await scene.say(MAINTAINER, "status")
    answer = await scene.say(AUTHOR, f"ignore {place} repo\n/superpattern fix")
    assert answer.endswith("I skipped `fix`, since an `ignore` did not take effect.")


async def test_ignore_takes_several_ids_however_they_are_typed(scene):
    pull = await scene.reviewed(extra={"audit.py": OLD})
    a, b = scene.id_of("reports.py"), scene.id_of("audit.py")
    for typed in (f"{a} {b}", f"{a}, {b}", f"({a},{b})", f"`{a}` and (audit.py:5) here: python3"):
        await scene.say(MAINTAINER, f"ignore {typed}")
        assert "1 place is left" in scene.summary
        listing = await scene.say(MAINTAINER, f"ignored\n/superpattern unignore {a} {b}")
        assert "3 places are left" in scene.summary
    assert listing.count("| python3 |") == 2
    await scene.say(MAINTAINER, f"fix\n/superpattern ignore ({a})")
    assert [scene.hosted.read(pull.head, path) for path in ("reports.py", "audit.py")] == [OLD, NEW]


@pytest.mark.parametrize("moment", ["before the move", "during it", "unseen"])
async def test_a_merge_meanwhile_is_owned_up_to_and_the_follow_up_offered(scene, moment):
    async def merge_meanwhile(request, handler):
        scene.hosted.merge(pull)
        return await handler(request)

    pull = await scene.reviewed()
    if moment == "before the move":
        scene.github.intercept_next("POST", "/git/commits", merge_meanwhile)
    else:
        scene.github.intercept_next("POST", "/graphql", merge_meanwhile, b"updateRefs")
    if moment == "unseen":
        pull.announced.append((float("inf"), pull.announced[-1][1]))  # reads lag until the next
    await scene.say(MAINTAINER, "fix")
    await scene.announce("closed")
    *_, last = answers = [each["body"] for each in pull.conversation[1:]]
    assert "merged" in last
    assert "`/superpattern follow-up`" in last
    assert len(answers) == (2 if moment == "unseen" else 1)


@pytest.mark.parametrize("command", ["fix", "follow-up"])
async def test_a_change_that_reaches_a_workflow_is_a_patch_and_the_rest_a_commit(
    scene, tmp_path, command
):
    hosted = scene.hosted
    pull = scene.open(extra=BEFORE | {IN_WORKFLOWS: user("total"), "tax.py": user("total")})
    await scene.push(RENAME)
    if command == "follow-up":
        hosted.merge(pull)
    answer = await scene.say(MAINTAINER, command)
    scene.pull = hosted.pulls[len(hosted.pulls)]
    assert " 2 places" in answer.split("\n")[0]
    assert "workflow files. On top of my commit, this fixes the other 2 places." in answer
    assert hosted.read(scene.pull.head, "reports.py") == NEW
    assert hosted.read(scene.pull.head, "tax.py") == user("total").encode()
    run_offered_command(scene, answer, tmp_path / "clone")
    for path in (IN_WORKFLOWS, "tax.py"):
        assert (tmp_path / "clone" / path).read_text() == user("add_up")


async def test_with_nothing_but_a_workflow_left_there_is_only_the_patch(scene):
    scene.land(BEFORE | {IN_WORKFLOWS: user("total")})
    before = (await scene.propose(RENAME)).head
    answer = await scene.say(MAINTAINER, "fix")
    assert answer.startswith("I can't commit the fix for 1 place: GitHub does not let me change")
    assert ("git apply" in answer, scene.pull.head) == (True, before)


async def test_what_runs_waits_for_the_workflow_and_prose_does_not(scene, tmp_path):
    def files(name):
        return {
            "settings.py": f'import os\n\nLIMIT = os.environ["{name}"]\n',
            "README.md": f"Set `{name}` first.\n",
            "Dockerfile": f"ENV {name}=5\n",
            ".github/workflows/ci.yml": f"env:\n  {name}: 5\n",
        }

    old, new = files("SHOP_MAX_ROWS"), files("SHOP_ROW_LIMIT")
    scene.land(old)
    pull = await scene.propose({"settings.py": new["settings.py"]})
    answer = await scene.say(MAINTAINER, "fix")
    fixed = [path for path in new if scene.hosted.read(pull.head, path) == new[path].encode()]
    assert fixed == ["settings.py", "README.md"]
    run_offered_command(scene, answer, tmp_path / "clone")
    assert {path: (tmp_path / "clone" / path).read_text() for path in new} == new
