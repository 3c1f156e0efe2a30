"""What the settings file changes in the App."""

import pytest

from tests.service import misbehaving
from tests.service.scenario import AUTHOR, MAINTAINER

PATH = ".github/superpattern.yml"


async def test_the_default_branchs_file_counts_and_the_pull_requests_own_does_not(scene):
    hosted, pull, settings = (
        scene.hosted,
        scene.open(),
        {PATH: "\ufeffexclude:\r\n- reports.py\r\n"},
    )
    await scene.push(settings)
    assert "reports.py:5" in scene.summary

    hosted.set_branch("main", hosted.commit(settings, pull.base_sha))
    await scene.say(MAINTAINER, "review")
    assert "jobs.py:14" in scene.summary
    assert "reports.py" not in scene.summary, "an excluded place is not ticked off"


@pytest.mark.parametrize(
    ("setting", "fields"),
    [
        ("review_drafts", {"draft": True}),
        ("review_bots", {"author": "updater[bot]"}),
        ("review_branch_merges", {"head_branch": "release/2.0"}),
    ],
)
async def test_what_is_skipped_by_default_can_be_turned_on(scene, setting, fields):
    for settings, reviews in ((None, 0), (f"{setting}: true", 1)):
        vars(scene.open(settings)).update(fields)
        await scene.announce("opened")
        assert len(scene.pull.reviews) == len(scene.hosted.check_runs) == reviews


async def test_a_forks_main_branch_is_reviewed_and_its_list_can_be_shortened(scene):
    await scene.reviewed("max_places: 1", from_fork=True, head_branch="main")
    assert (scene.summary.count("- [ ]"), scene.summary.count("- and 1 more")) == (1, 1)


async def test_check_only_posts_no_comment(scene):
    pull = await scene.reviewed("check_only: true")
    assert pull.reviews == pull.comments == pull.conversation == []
    assert len(scene.check["output"]["annotations"]) == 2


async def test_on_demand_waits_to_be_asked_and_then_follows_the_pull_request(scene):
    pull = await scene.reviewed("on_demand: true\nfail_check: true")
    assert (pull.reviews, scene.check["conclusion"]) == ([], "skipped")
    await scene.say(AUTHOR, "review")
    await scene.push({"notes.txt": ""})
    assert (scene.check["head_sha"], scene.check["conclusion"]) == (pull.head, "failure")


async def test_an_author_cannot_silence_a_failing_check(scene):
    await scene.reviewed("fail_check: true", from_fork=True)
    ignore = f"ignore {scene.id_of('All of')}"
    for command in (ignore, "pause"):
        assert "needs write access where findings fail" in await scene.say(AUTHOR, command)
    assert scene.check["conclusion"] == "failure"
    await scene.say(MAINTAINER, ignore)
    assert scene.check["conclusion"] == "success"


async def test_a_mistake_is_reported_in_the_check_run_and_stops_a_fix(scene):
    pull = await scene.reviewed("languages: [python]\nexlude: [reports.py]\n")
    await scene.announce("synchronize")
    [check], before = scene.hosted.check_runs, pull.head
    complaint = f"{PATH}:2: unknown key 'exlude'; the nearest is 'exclude'"
    assert (check["conclusion"], pull.reviews) == ("neutral", [])
    assert complaint in check["output"]["summary"]
    assert complaint in await scene.say(MAINTAINER, "fix")
    assert pull.head == before

    scene.hosted.set_branch("main", scene.hosted.commit({PATH: ""}, pull.base_sha))
    await scene.click(MAINTAINER)
    assert len(pull.reviews) == 1


async def test_a_mistake_leaves_the_last_good_settings_in_force(scene):
    good = "fail_check: true\nexclude: [reports.py]\n"
    pull = await scene.reviewed(good)
    scene.land({PATH: f"{good}max_place: 3"})
    await scene.push({"notes.txt": ""})
    assert (scene.check["head_sha"], scene.check["conclusion"]) == (pull.head, "failure")
    assert f"{PATH}:3: unknown key 'max_place'" in scene.check["output"]["summary"]
    assert (await scene.say(MAINTAINER, "fix")).startswith("Fixed 1 place")
    await scene.propose({PATH: good})
    assert scene.check["conclusion"] == "success"
    assert scene.check["output"]["title"].endswith("the settings file has a mistake")


async def test_with_no_good_settings_yet_nothing_is_learnt_and_only_the_mend_passes(scene):
    await scene.reviewed("fail_check: true\nexlude: [jobs.py]")
    assert scene.check["conclusion"] == "failure"
    await scene.merge()
    await scene.tell_of_installation("created", scene.hosted)
    assert await scene.learnt() == []
    await scene.propose({PATH: "fail_check: true"})
    assert scene.check["conclusion"] == "neutral"


@pytest.mark.parametrize("review", [misbehaving.review_in_part, misbehaving.fail_on_code])
async def test_what_was_not_reviewed_fails_the_check_until_waived(scene, monkeypatch, review):
    monkeypatch.setattr("bot.service.retries.RETRY_WAITS", (0.0,))
    monkeypatch.setattr("bot.service.pull_work.review_with", review)
    await scene.reviewed("fail_check: true")
    assert "`/superpattern waive`" in scene.check["output"]["summary"]
    assert (await scene.say(AUTHOR, "waive")).endswith("needs write access.")
    await scene.say(MAINTAINER, "waive")
    assert f"waived by {MAINTAINER}" in scene.check["output"]["summary"]
    await scene.push({"notes.txt": ""})
    conclusions = [run["conclusion"] for run in scene.hosted.check_runs]
    assert conclusions == ["failure", "neutral", "failure"]


async def test_a_path_that_matches_no_file_is_named_and_including_nothing_does_not_pass(scene):
    await scene.reviewed("exclude: [./reports.py, ./report.py]")
    assert "1 place is left" in scene.summary
    assert scene.check["output"]["summary"].endswith("or pattern files: `./report.py`.")
    await scene.reviewed("include: [source/]\nfail_check: true")
    assert scene.check["conclusion"] == "failure"
    assert scene.check["output"]["title"] == "Not reviewed: no file matches the settings' include"


async def test_the_places_of_a_kind_that_is_disabled_later_are_not_called_fixed(scene):
    pull = await scene.reviewed()
    scene.land({PATH: "disable: [sweep]"})
    assert await scene.say(MAINTAINER, "review") == f"Reviewed {pull.head}: no findings."
    assert scene.summary.startswith("The places listed here earlier are no longer reported.")
    assert "no finding or hint at `reports.py:5`" in await scene.say(MAINTAINER, "fix reports.py:5")
