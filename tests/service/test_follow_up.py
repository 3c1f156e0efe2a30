"""`follow-up`, from the signed webhook to the new pull request."""

import pytest

from tests.service.scenario import MAINTAINER, fail_afterwards, module

OLD, NEW = module("old_name"), module("new_name")


def changed_paths(scene, pull):
    return set(scene.hosted.patches(pull))


@pytest.mark.parametrize("squash", [False, True])
async def test_it_opens_on_merging_and_is_worked_out_on_the_merged_code(scene, squash):
    hosted, pull = scene.hosted, scene.open(from_fork=True)
    assert "Once this merges" in await scene.say(MAINTAINER, "follow-up")
    assert len(hosted.pulls) == 1
    hosted.set_branch("main", hosted.commit({"before.py": OLD}, pull.base_sha))
    hosted.merge(pull, squash=squash)
    hosted.set_branch("main", hosted.commit({"after.py": OLD}, pull.merge_commit))
    for _ in range(2):
        await scene.announce("closed")

    _, follow_up = hosted.pulls.values()
    assert changed_paths(scene, follow_up) == {"jobs.py", "reports.py", "before.py", "after.py"}
    assert hosted.read(follow_up.head, "after.py") == NEW.encode()
    assert [str(id) for id in hosted.git[follow_up.head].parent_ids] == [hosted.tip("main")]
    assert (follow_up.title, follow_up.reviews) == ("Finish the change from #1", [])
    _, _, opened = pull.conversation
    assert opened["body"].startswith("Opened #2, which fixes 4 places.")
    assert await scene.say(MAINTAINER, "follow-up") == "The follow-up is #2."


@pytest.mark.parametrize("step", ["/git/refs", "/library/pulls"])
async def test_after_the_merge_it_opens_at_once_and_only_once(scene, step):
    pull = await scene.reviewed()
    scene.hosted.merge(pull)
    assert "is merged" in await scene.say(MAINTAINER, "fix")
    scene.github.intercept_next("POST", step, fail_afterwards)
    assert "#2" in await scene.say(MAINTAINER, f"follow-up {scene.id_of('reports.py')}")
    _, follow_up = scene.hosted.pulls.values()
    assert changed_paths(scene, follow_up) == {"reports.py"}


async def test_a_file_that_was_deleted_after_the_merge_is_no_obstacle(scene):
    hosted, pull = scene.hosted, scene.open(extra={"notes.txt": "a\n"})
    hosted.push(pull, hosted.commit({"notes.txt": "b\n"}, pull.head))
    hosted.merge(pull)
    builder = hosted.git.TreeBuilder(hosted.git[pull.merge_commit].tree)
    builder.remove("notes.txt")
    hosted.set_branch("main", hosted.commit_tree(str(builder.write()), [pull.merge_commit]))
    await scene.say(MAINTAINER, "follow-up")
    assert changed_paths(scene, hosted.pulls[2]) == {"jobs.py", "reports.py"}


async def test_nothing_opens_without_a_merge_or_with_nothing_left(scene):
    hosted, pull = scene.hosted, scene.open()
    await scene.say(MAINTAINER, "follow-up")
    pull.state = "closed"
    await scene.announce("closed")
    assert len(pull.conversation) == 2
    finished = {"jobs.py": module(*["new_name"] * 4), "reports.py": NEW}
    hosted.push(pull, hosted.commit(finished, pull.head))
    await scene.merge()
    assert pull.conversation[-1]["body"].startswith("No fix is left for a follow-up.")
    assert len(hosted.pulls) == 1


async def test_someone_elses_branch_of_the_same_name_is_left_alone(scene):
    hosted, pull = scene.hosted, scene.open()
    hosted.merge(pull)
    hosted.set_branch("superpattern/follow-up-1", pull.head)
    assert "git apply" in await scene.say(MAINTAINER, "follow-up")
    assert (hosted.tip("superpattern/follow-up-1"), len(hosted.pulls)) == (pull.head, 1)
