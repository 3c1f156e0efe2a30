"""Hints are there for those who look, and never notify, fail or get fixed unasked."""

from bot.github.ledger import Ledger
from tests import hinted
from tests.service.scenario import MAINTAINER


async def open_hinted(scene, settings=""):
    scene.hosted.set_branch(
        "main", scene.hosted.commit({**hinted.BASE, ".github/superpattern.yml": settings})
    )
    return await scene.propose(hinted.CHANGE)


def levels(check):
    return [each["annotation_level"] for each in check["output"]["annotations"]]


async def test_hints_alone_are_only_in_a_passing_check_run(scene):
    pull = await open_hinted(scene, "fail_check: true")
    assert pull.reviews == pull.comments == scene.check["actions"] == []
    assert (scene.check["conclusion"], levels(scene.check)) == ("success", ["notice"] * hinted.LEFT)
    assert scene.check["output"]["title"].endswith(f"; {hinted.LEFT} hints")
    assert f"- [`{hinted.FIRST}`](" in scene.check["output"]["summary"]


async def test_hints_are_folded_under_a_review_and_left_out_of_its_fix(scene):
    pull = scene.open(extra=hinted.BASE)
    await scene.push(hinted.CHANGE)
    shown, folded = scene.summary.split(f"<details><summary>{hinted.LEFT} hints")
    assert (hinted.FIRST in shown, hinted.FIRST in folded) == (False, True)
    assert {each.path for each in Ledger.read(scene.summary).places} == {"jobs.py", "reports.py"}

    assert "Fixed 2 places" in await scene.say(MAINTAINER, "fix")
    assert scene.hosted.read(pull.head, "cache.py").decode() == hinted.BASE["cache.py"]


async def test_a_hint_is_explained_ignored_and_fixed_when_it_is_named(scene):
    pull = await open_hinted(scene)
    assert "only if you name it" in await scene.say(MAINTAINER, "fix")
    id = scene.id_of(hinted.FIRST, scene.check["output"]["summary"])
    assert "Only a hint: " in await scene.say(MAINTAINER, f"explain {id}")

    assert "`read_1 in cache.py`" in await scene.say(MAINTAINER, f"ignore {hinted.SECOND}")
    assert len(levels(scene.check)) == hinted.LEFT - 1

    assert "Fixed 1 place in" in await scene.say(MAINTAINER, f"fix {id}")
    assert scene.hosted.read(pull.head, "cache.py").decode() == hinted.FIRST_FIXED


async def test_posted_hints_still_pass_the_check_and_are_announced_once(scene):
    pull = await open_hinted(scene, "post_hints: true\nfail_check: true")
    assert scene.summary.startswith(f"**{hinted.LEFT} hints, worth a look.**")
    assert (scene.check["conclusion"], Ledger.read(scene.summary).places) == ("success", [])
    assert (await scene.say(MAINTAINER, "fix")).startswith("Nothing to fix automatically.")
    await scene.push({"cache.py": "# Moved down.\n" + hinted.BASE["cache.py"]})
    assert (len(pull.reviews), "cache.py:7" in scene.summary) == (1, True)


async def test_a_finding_that_becomes_a_hint_is_not_ticked_off(scene):
    pull = await open_hinted(scene)
    await scene.push({"cache.py": hinted.calling(hinted.LEFT - 1, 1)})
    assert scene.summary.count("- [ ]") == 1
    await scene.push({"cache.py": hinted.BASE["cache.py"]})
    assert scene.summary.startswith("The places listed here earlier are no longer reported.")
    assert ("- [x]" in scene.summary, pull.resolved_threads) == (False, set())
