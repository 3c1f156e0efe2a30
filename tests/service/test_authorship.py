"""What the author said reaches the review, and what the App did is no example."""

from bot.engine.model.results import Review
from tests.service.scenario import MAINTAINER, module


def echo_of_intent(repo, base, head, known, options, authorship):
    return Review(limits_hit=(" / ".join(authorship.messages),))


async def test_the_review_and_the_fix_get_the_title_the_description_and_the_messages(
    scene, monkeypatch, capfd
):
    pull = scene.open()
    pull.title, pull.body = "Title", "Description"
    await scene.announce("opened")
    await scene.say(MAINTAINER, "fix reports.py:5")
    monkeypatch.setattr("bot.service.pull_work.review_with", echo_of_intent)

    pull.body = "Another description"
    event = scene.github.webhooks.pull_request_event(scene.hosted, pull, "edited")
    await scene.app.send("pull_request", event | {"changes": {"body": {"from": "Description"}}})
    intent = "Partial review: Title / Another description / Change."
    assert intent in scene.check["output"]["summary"]
    assert intent in await scene.say(MAINTAINER, "fix")
    assert "description" not in capfd.readouterr().err.lower()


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
