"""What a repository does with findings decides whether it gets more of them."""

from tests.service.scenario import AUTHOR, MAINTAINER, STRANGER, module


def thumb_down(scene, post, who):
    scene.github.site.reactions[post["node_id"]].add((who, "-1"))


async def test_a_pattern_that_is_rejected_again_and_again_goes_quiet(scene):
    await scene.reviewed()
    id = scene.id_of("All of")
    await scene.say(MAINTAINER, f"ignore {id}")
    # Both are open at once, since a merge defers the places.
    for post, pull in [(post, await scene.reviewed()) for post in ("comments", "reviews")]:
        scene.pull = pull
        thumb_down(scene, getattr(pull, post)[0], MAINTAINER)
        await scene.merge()

    pull = await scene.reviewed(extra={"audit.py": module("old_name")})
    assert pull.reviews == []
    status = await scene.say(AUTHOR, "status")
    counts = "0% acted on (2 ignored, 3 thumbed down, 1 deferred)"
    assert f"- `{id}`: rejected in 3 pull requests; {counts}" in status
    await scene.say(MAINTAINER, f"unignore {id}")
    assert "1 place is left" in scene.summary


async def test_a_stranger_has_no_say_and_an_author_only_once_merged(scene):
    pull = await scene.reviewed(extra={"audit.py": module("old_name")}, from_fork=True)
    thumb_down(scene, pull.reviews[0], STRANGER)
    await scene.say(AUTHOR, f"ignore {scene.id_of('audit.py')}")
    await scene.push({"reports.py": module("new_name")})
    assert (await scene.say(AUTHOR, "status")).endswith("100% acted on (1 fixed).")
    await scene.merge(squash=True)
    await scene.announce("closed")
    status = await scene.say(AUTHOR, "status")
    assert status.endswith("50% acted on (1 fixed, 1 ignored, 1 deferred).")
