"""From a signed webhook to what is posted, through git over HTTP and the real engine."""

import pytest

from rules_store.patterns import PatternStore
from rules_store.record import PatternRecord
from tests.service import migration
from tests.service.scenario import (
    BASE,
    CHANGE,
    MAINTAINER,
    fail_afterwards,
    holding_of,
    module,
    open_pull,
)


async def test_a_forks_missed_places_get_a_review_a_suggestion_and_a_check(github, hosted, app):
    pull = open_pull(hosted, from_fork=True)
    await app.announce(hosted, pull, "opened")

    [review], [comment], [check] = pull.reviews, pull.comments, hosted.check_runs
    assert (review["state"], review["commit_id"]) == ("COMMENTED", pull.head)
    permalink = f"{github.site.url}/acme/library/blob/{pull.head}/reports.py#L5"
    assert f"[`reports.py:5`]({permalink}) in `step_0`" in review["body"]
    assert (comment["path"], comment["line"]) == ("jobs.py", 14)
    assert "```suggestion\n    return paths.new_name(path)\n```" in comment["body"]
    assert check["conclusion"] == "neutral"
    assert [each["path"] for each in check["output"]["annotations"]] == ["reports.py"]


async def test_a_pull_requests_life_duplicates_nothing(github, hosted, app):
    pull = open_pull(hosted)
    event = github.webhooks.pull_request_event(hosted, pull, "opened")
    for guid in ("first", "first", "second"):
        await github.webhooks.deliver("pull_request", event, guid)
    await app.settle()
    assert (len(pull.reviews), len(pull.comments), len(hosted.check_runs)) == (1, 1, 1)

    moved = hosted.commit({"reports.py": "# Moved down.\n" + BASE["reports.py"]}, pull.base_sha)
    hosted.set_branch("main", moved)
    hosted.push(pull, hosted.commit(CHANGE, moved))
    await app.announce(hosted, pull, "synchronize")
    assert (len(pull.reviews), len(pull.comments)) == (1, 1)
    assert f"{pull.head}/reports.py#L6" in pull.reviews[0]["body"]

    hosted.push(pull, hosted.commit({"jobs.py": module(*["new_name"] * 4)}, pull.head))
    await app.announce(hosted, pull, "synchronize")
    [summary] = pull.reviews
    assert "- [x] `jobs.py` in `step_3`" in summary["body"]

    grown = hosted.commit({"audit.py": module("old_name")}, moved)
    hosted.set_branch("main", grown)
    hosted.push(pull, hosted.commit({"jobs.py": module(*["new_name"] * 4)}, grown))
    await app.announce(hosted, pull, "synchronize")
    _, addition = pull.reviews
    assert summary["html_url"] in addition["body"]
    assert "audit.py:5" in addition["body"]
    assert "reports.py" not in addition["body"]


async def test_a_finished_change_gets_no_comment_and_its_code_is_not_run(hosted, app, tmp_path):
    pull = open_pull(hosted)
    trace = tmp_path / "ran"
    finished = {path: text.replace("old_name", "new_name") for path, text in BASE.items()}
    scripts = dict.fromkeys(["setup.py", "sitecustomize.py"], f"open({str(trace)!r}, 'w')\n")
    hosted.push(pull, hosted.commit(finished | scripts, pull.head))
    await app.announce(hosted, pull, "opened")
    assert pull.reviews == []
    assert [run["conclusion"] for run in hosted.check_runs] == ["success"]
    assert not trace.exists()


async def test_with_a_stored_pattern_one_edit_is_enough(hosted, app):
    await PatternStore(app.service.storage, holding_of(hosted).key).save(
        PatternRecord(
            "k1",
            "python",
            before="paths.old_name($A)",
            after="paths.new_name($A)",
            imports="import paths",
            words=("old_name",),
            origin="the team's own list",
        )
    )
    pull = open_pull(hosted)
    hosted.push(pull, hosted.commit({"reports.py": module("new_name")}, pull.base_sha))
    await app.announce(hosted, pull, "opened")
    assert "the team's own list" in pull.reviews[0]["body"].lower()


@pytest.mark.parametrize("state", [{"draft": True}, {"state": "closed"}])
async def test_drafts_and_closed_pull_requests_are_left_alone(hosted, app, state):
    pull = open_pull(hosted)
    vars(pull).update(state)
    await app.announce(hosted, pull, "synchronize")
    assert pull.reviews == hosted.check_runs == []


async def test_a_write_that_went_through_but_failed_is_not_repeated(github, hosted, app):
    github.intercept_next("POST", "/reviews", fail_afterwards)
    pull = open_pull(hosted)
    await app.announce(hosted, pull, "opened")
    assert (len(pull.reviews), len(pull.comments), len(hosted.check_runs)) == (1, 1, 1)


async def test_github_is_called_six_times_for_a_quiet_pull_request_and_twelve_at_most(
    scene, inspector
):
    async def calls_for(step):
        inspector.requests.clear()
        await step
        return sum("/app/hook/" not in path for _, path, *_ in inspector.requests)

    await scene.reviewed()  # a process asks once for the App's own name
    pull = scene.open()
    scene.hosted.push(pull, scene.hosted.commit({"notes.txt": ""}, pull.base_sha))
    assert await calls_for(scene.announce("opened")) == 6
    assert await calls_for(scene.reviewed()) == 9

    # The most that a push brings: a place fixed, a thread resolved, a new place and a thumb.
    pull = scene.pull
    scene.github.site.reactions[pull.reviews[0]["node_id"]].add((MAINTAINER, "-1"))
    base = scene.hosted.commit({"audit.py": module("old_name")}, pull.base_sha)
    scene.hosted.set_branch("main", base)
    scene.hosted.push(pull, scene.hosted.commit({"jobs.py": module(*["new_name"] * 4)}, base))
    assert await calls_for(scene.announce("synchronize")) == 12
    assert (len(pull.reviews), len(pull.resolved_threads)) == (2, 1)


async def rename_only_the_definition(scene):
    scene.hosted.set_branch("main", scene.hosted.commit(migration.BEFORE))
    return await scene.propose({"sums.py": migration.RENAME["sums.py"]})


async def test_broken_uses_link_to_their_evidence(scene):
    pull = await rename_only_the_definition(scene)
    here = f"{scene.github.site.url}/acme/library/blob/{pull.head}/sums.py#L1"
    assert scene.summary.startswith(
        "**This pull request breaks 3 places.**\n\n"
        f"`total` was renamed to `add_up` [here]({here}); 3 uses still have the old name."
    )


async def test_broken_uses_are_ticked_off_after_a_fix(scene):
    await rename_only_the_definition(scene)
    await scene.say(MAINTAINER, "fix")
    assert scene.summary.startswith("**Nothing left: 3 places fixed.**")
