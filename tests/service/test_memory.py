"""What merged pull requests and pattern files teach, and which later reviews hear of it."""

import re

import pytest

from bot.sandbox.installation import installed, settings_for
from rules_store.patterns import PatternStore
from rules_store.record import Instance, Landing, PatternRecord
from tests.service.migration import (
    BEFORE,
    FIRST_STAGE,
    ONE_EDIT,
    RENAME,
    REVIVAL,
    UNSTAGED,
    sums,
    user,
)
from tests.service.scenario import MAINTAINER, Scene, holding_of, module

NEW_FORM = "```suggestion\n    return sums.add_up(items)\n```"


def as_shown(markdown):
    return markdown.replace("\u2060", "")


async def test_after_a_merge_and_a_restart_the_old_form_is_caught(
    github, hosted, store_url, tmp_path
):
    async with installed(github, settings_for(github, tmp_path / "data", store_url)) as app:
        scene = Scene(app, hosted)
        scene.land(BEFORE)
        await scene.propose(RENAME)
        await scene.merge(squash=True)

    disk = tmp_path / ("wiped" if store_url else "data")
    async with installed(github, settings_for(github, disk, store_url)) as app:
        pull = await Scene(app, hosted).propose(REVIVAL)
    [comment] = pull.comments
    assert (comment["path"], comment["line"]) == ("tax.py", 5)
    assert NEW_FORM in comment["body"]
    assert "made 3 times in #1" in as_shown(comment["body"])
    assert "brings back an old form in 1 place" in pull.reviews[0]["body"]


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
async def test_a_merge_counts_once_and_without_what_landed_beside_it(scene, method):
    hosted = scene.hosted
    base = scene.land(BEFORE | UNSTAGED)
    half = hosted.commit({"cart.py": RENAME["cart.py"]}, base)
    scene.pull = hosted.open_pull(hosted.commit(RENAME, half))
    beside = scene.land(FIRST_STAGE)
    if method == "rebase":
        hosted.rebase_and_merge(scene.pull)
    else:
        hosted.merge(scene.pull, squash=method == "squash")
    for _ in range(2):
        await scene.announce("closed")

    # The repository's history was learnt as well, since nothing had told of its installation.
    landings = {
        word: [(each.commit, each.count, each.pull_number) for each in record.landings]
        for record in await scene.learnt()
        for word in record.words
    }
    assert landings["total"] == [(scene.pull.merge_commit, 3, 1)]
    assert landings["old_name"] == [(beside, 3, 0)]


async def test_nothing_is_learnt_or_deferred_from_one_that_was_not_merged(scene):
    scene.land(UNSTAGED)
    (await scene.propose(FIRST_STAGE)).state = "closed"
    await scene.announce("closed")
    assert await scene.learnt() == []
    await scene.propose(FIRST_STAGE)
    assert "3 places are left" in scene.summary


async def test_a_later_stage_gets_the_count_and_only_new_places_are_listed_and_fixed(scene):
    scene.land(UNSTAGED)
    await scene.propose(FIRST_STAGE)
    await scene.merge()

    assert (await scene.propose(ONE_EDIT)).reviews == []
    assert scene.check["conclusion"] == "success"
    assert scene.check["output"]["title"] == "No new findings; 2 places left at an earlier merge"
    assert scene.check["output"]["annotations"] == []

    scene.land({"audit.py": module("old_name", "old_name")})
    pull = await scene.propose(ONE_EDIT)
    assert "made 3 times in #1" in as_shown(scene.summary)
    assert "1 place is left" in scene.summary
    assert "Not listed again: 2 places" in scene.summary
    assert "reports.py" not in scene.summary
    assert (await scene.say(MAINTAINER, "fix")).startswith("Fixed 1 place")
    assert scene.hosted.read(pull.head, "audit.py") == module("old_name", "new_name").encode()

    [command] = re.findall("`(/superpattern fix .+?)`", scene.summary)
    assert (await scene.say(MAINTAINER, command)).startswith("Fixed 2 places")


async def test_explain_and_follow_up_use_what_was_learnt(scene):
    scene.land(UNSTAGED)
    scene.land(FIRST_STAGE)
    await scene.tell_of_installation("created", scene.hosted)
    await scene.propose(ONE_EDIT)
    id = scene.id_of("audit.py:5")
    assert "also made 3 times in" in await scene.say(MAINTAINER, f"explain {id}")
    await scene.merge(squash=True)
    assert "which fixes 1 place" in await scene.say(MAINTAINER, f"follow-up {id}")


async def test_a_completed_change_is_looked_for_in_the_other_open_pull_requests(scene):
    scene.land(BEFORE)
    reviving = await scene.propose(REVIVAL)
    innocent = await scene.propose({"notes.py": "x = 1\n"})
    await scene.propose({"sums.py": sums("total", "add_up"), "cart.py": RENAME["cart.py"]})
    await scene.merge()
    assert reviving.reviews == []

    await scene.propose({"sums.py": sums("add_up"), "bill.py": RENAME["bill.py"]})
    await scene.merge()
    [comment] = reviving.comments
    assert NEW_FORM in comment["body"]
    assert sum(run["head_sha"] == innocent.head for run in scene.hosted.check_runs) == 1


async def test_so_is_one_that_is_remembered_after_its_merge(scene):
    scene.land({"jobs.py": UNSTAGED["jobs.py"]})
    reviving = await scene.propose({"mail.py": module("old_name")})
    await scene.propose(FIRST_STAGE)
    await scene.merge()
    assert reviving.reviews == [], "the old form still works"

    [record] = await scene.learnt()
    await scene.say(MAINTAINER, f"remember {record.id}")
    assert "paths.new_name(path)" in reviving.comments[0]["body"]
    assert [each.frequency for each in await scene.learnt()] == [3]


async def test_a_branch_hears_of_a_change_only_while_it_has_it(scene):
    hosted = scene.hosted
    start = scene.land(UNSTAGED)
    hosted.set_branch("1.x", start)
    scene.land({"notes.txt": ""}, "1.x")
    scene.land(FIRST_STAGE)
    await scene.tell_of_installation("created", hosted)
    assert (await scene.propose(ONE_EDIT)).reviews
    assert not (await scene.propose(ONE_EDIT, "1.x")).reviews

    hosted.merge(hosted.open_pull(hosted.tip("main"), "1.x"))
    assert (await scene.propose(ONE_EDIT, "1.x")).reviews

    hosted.set_branch("main", start)  # forced, and the change is made again by another commit
    scene.land(FIRST_STAGE | {"notes.txt": "again"})
    assert not (await scene.propose(ONE_EDIT)).reviews


@pytest.mark.parametrize("most_commits", [2000, 100], ids=["compared", "listed"])
async def test_a_branch_that_has_moved_far_is_followed(scene, monkeypatch, most_commits):
    monkeypatch.setattr("bot.github.commits.MOST_COMMITS", most_commits)
    hosted = scene.hosted
    scene.land(UNSTAGED)
    await scene.tell_of_installation("created", hosted)
    for number in range(101):
        scene.land({"notes.txt": str(number)})
    landing = Landing(scene.land(FIRST_STAGE), 0, 3)
    made = tuple(Instance(commit=landing.commit, method=f"step_{n}") for n in range(3))
    await store_pattern(scene, "k1", "old_name", landing, instances=made)
    assert (await scene.propose(ONE_EDIT)).reviews


async def test_places_that_the_base_has_changed_since_the_branch_began_are_not_listed(scene):
    start = scene.land(UNSTAGED)
    scene.land(FIRST_STAGE)
    await scene.tell_of_installation("created", scene.hosted)
    scene.pull = scene.hosted.open_pull(scene.hosted.commit(ONE_EDIT, start))
    await scene.announce("opened")
    assert "2 places are left" in scene.summary
    assert "jobs.py" not in scene.summary


PATTERN_FILES = {
    ".github/superpatterns/sums.yml": """\
- id: add-up
  language: python
  message: Use `add_up`, says @team <b>now</b>.
  imports: import sums
  before: sums.total($A)
  after: sums.add_up($A)
""",
    ".github/superpatterns/@team```.yml": "- id: broken\n  befor: x\n",
}


async def test_the_default_branchs_pattern_files_work_and_their_mistakes_are_reported(scene):
    scene.land({"sums.py": sums("total", "add_up")})
    scene.hosted.set_branch("1.x", scene.hosted.tip("main"))
    assert not (await scene.propose(REVIVAL | PATTERN_FILES)).reviews, "not the head's own"

    scene.land(PATTERN_FILES)
    pull = await scene.propose(REVIVAL, "1.x")
    message = "> Use `add_up`, says @\u2060team \\<b\\>now\\</b\\>."
    assert NEW_FORM in pull.comments[0]["body"]
    assert message in pull.comments[0]["body"]
    assert message in scene.summary
    output = scene.check["output"]
    assert output["title"].endswith("; 1 mistake in the pattern files")
    assert re.search(
        r"````text\n\.github/superpatterns/@team```\.yml:2: .*befor", output["summary"]
    )
    assert "| `add-up` |" in await scene.say(MAINTAINER, "status")


async def test_memory_costs_no_api_call_once_a_merge_is_learnt(scene, inspector):
    scene.land(BEFORE | PATTERN_FILES)
    await scene.propose(RENAME)
    await scene.merge()
    await scene.propose({"cart.py": user("add_up", 3)})
    await scene.merge(squash=True)
    for files, most in (({"notes.py": "x = 1\n"}, 6), (REVIVAL, 9)):
        inspector.requests.clear()
        await scene.propose(files)
        assert sum("/app/hook/" not in path for _, path, *_ in inspector.requests) == most
    assert len(scene.pull.comments) == 1


async def store_pattern(scene, id, name, landing, **fields):
    sides = f"paths.{name}($A)", "paths.new_name($A)"
    record = PatternRecord(
        id, "python", *sides, "import paths", (name,), landings=(landing,), **fields
    )
    await PatternStore(scene.app.service.storage, holding_of(scene.hosted).key).save(record)


async def test_status_and_forget_offer_only_what_can_be_trusted(scene):
    commit = scene.land({"a.py": module(*["everyday"] * 11), "b.py": module("rare")})
    await scene.tell_of_installation("created", scene.hosted)
    for name in ("everyday", "rare"):
        await store_pattern(scene, name, name, Landing(commit, 2**40, 2))
    await store_pattern(scene, "fragment", "rare", Landing(commit, 2**40, 2), needs_context=True)
    await store_pattern(scene, "elsewhere", "rare", Landing("f" * 40, 2**40, 2))
    for number in range(40):
        await store_pattern(scene, f"old{number}", f"gone_{number}", Landing(commit, number, 2))
    await scene.propose({"notes.txt": ""})

    status = await scene.say(MAINTAINER, "status")
    ids = re.findall(r"^\| `(\w+)`", status, re.MULTILINE)
    assert ids == ["rare"]
    assert "28 recent changes with no place left; 12 older changes" in status
    assert "is not an id" in await scene.say(MAINTAINER, "forget fragment")
