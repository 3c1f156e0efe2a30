"""What the author said reaches the review, and what the App did is no example."""

import pytest

from tests import hinted
from tests.service.scenario import MAINTAINER, module


@pytest.mark.parametrize("field", ["title", "body"])
async def test_an_edit_that_names_the_change_brings_a_review_and_fix_sees_the_same(
    scene, field, caplog
):
    scene.hosted.set_branch("main", scene.hosted.commit(hinted.BASE))
    pull = await scene.propose(hinted.CHANGE)
    assert pull.reviews == []

    setattr(pull, field, hinted.INTENT)
    event = scene.github.webhooks.pull_request_event(scene.hosted, pull, "edited")
    await scene.app.send("pull_request", event | {"changes": {field: {"from": ""}}})
    assert f"{hinted.LEFT} places are left" in scene.summary
    assert scene.check["conclusion"] == "neutral"
    assert f"Fixed {hinted.LEFT} places" in await scene.say(MAINTAINER, "fix")
    assert "reviewed" in caplog.text and hinted.INTENT not in caplog.text


async def test_the_apps_own_fixes_are_no_examples_and_bring_up_nothing(scene):
    base = {"jobs.py": module(*["old_name"] * 4), "reports.py": module(*["old_name"] * 4)}
    scene.hosted.set_branch("main", scene.hosted.commit(base))
    pull = await scene.propose({"jobs.py": module(*["new_name"] * 4)})
    id = scene.id_of("All of")

    await scene.say(MAINTAINER, "fix reports.py:5 reports.py:8")
    await scene.push(
        {"reports.py": "# Later.\n" + scene.hosted.read(pull.head, "reports.py").decode()}
    )
    assert "Made 4 times here" in await scene.say(MAINTAINER, f"explain {id}")
    assert "2 places are left, 2 fixed" in scene.summary

    await scene.say(MAINTAINER, "fix")
    assert "Made 4 times here; none left, 4 fixed." in scene.summary
    assert (len(pull.reviews), scene.check["output"]["annotations"]) == (1, [])


@pytest.mark.parametrize("way", ["squash", "rebase", "history"])
async def test_the_apps_own_fixes_are_not_learnt_as_instances(scene, way):
    pull = await scene.reviewed()
    await scene.say(MAINTAINER, "fix")
    if way == "squash":
        await scene.merge(squash=True)
    else:
        scene.hosted.rebase_and_merge(pull)
        await (
            scene.announce("closed")
            if way == "rebase"
            else scene.tell_of_installation("created", scene.hosted)
        )
    [record] = await scene.learnt()
    assert [each.method for each in record.instances] == ["step_0", "step_1", "step_2"]
