"""Who may give which command, and those that commit nothing."""

import asyncio
import re

import pytest
from aiohttp import web

from bot.github.commands import NAMES
from bot.github.decisions import Decisions, Receipt
from bot.github.reports import HELP
from bot.sandbox.comments import add_comment
from bot.service.admit_job import REFUSALS_PER_HOUR
from bot.service.obey_job import HANDLERS
from tests.service.scenario import AUTHOR, BASE, CHANGE, MAINTAINER, STRANGER, module


def test_every_command_has_a_handler_and_is_in_the_help():
    assert tuple(HANDLERS) == NAMES
    assert set(re.findall(r"`([a-z-]+)", HELP)) == set(NAMES) - {"help"}


async def test_a_stranger_is_refused_once_and_changes_nothing(scene):
    pull = await scene.reviewed()
    before = (pull.head, scene.summary, len(scene.hosted.check_runs))
    id = scene.id_of("All of")
    answers = [await scene.say(STRANGER, f"{name} {id}") for name in NAMES]
    await scene.click(STRANGER, "Fix")
    assert answers[0].startswith("Sorry, I take commands only from")
    assert (len(pull.conversation), scene.reactions) == (len(NAMES) + 1, set())
    assert (pull.head, scene.summary, len(scene.hosted.check_runs)) == before
    assert await scene.say(MAINTAINER, "status") == (
        "No known migrations. `/superpattern remember ID` adds one."
    )


async def test_refusals_are_capped(scene, monkeypatch):
    monkeypatch.setattr("bot.service.admit_job.time", lambda: 0.0)
    scene.open()
    answers = [await scene.say(f"stranger-{n}", "help") for n in range(REFUSALS_PER_HOUR + 1)]
    assert [bool(answer) for answer in answers] == [True] * REFUSALS_PER_HOUR + [False]


@pytest.mark.parametrize("who", [MAINTAINER, AUTHOR])
async def test_a_maintainer_and_a_forks_author_may_ask_pause_and_ignore(scene, who):
    pull = scene.open(from_fork=True)
    assert await scene.say(who, "review") == f"Reviewed {pull.head}: 2 places left."
    assert await scene.say(who, "help") == HELP
    place = scene.id_of("reports.py")
    explanation = await scene.say(who, f"explain {place}")
    assert f"{pull.head}/reports.py#L5" in explanation
    assert "+     return paths.new_name(path)" in explanation
    assert explanation.count("- [`jobs.py:") == 3

    await scene.say(who, f"ignore {place} kept for @octocat | #12")
    assert "1 place is left" in scene.summary
    assert "reports.py" not in scene.summary, "an ignored place is not ticked off"
    row = (await scene.say(who, "ignored")).split("\n")[-1].replace("\u2060", "¦")
    assert re.fullmatch(
        rf"\| `{place}` \| `step_0 in reports.py` \| here \| {who} \| [\d-]{{10}} \| "
        r"kept for @¦octocat \\\| #¦12 \|",
        row,
    )

    await scene.say(who, "pause")
    checks = len(scene.hosted.check_runs)
    moved = scene.hosted.commit({"reports.py": "# Moved.\n" + BASE["reports.py"]}, pull.base_sha)
    scene.hosted.set_branch("main", moved)
    scene.hosted.push(pull, scene.hosted.commit(CHANGE, moved))
    await scene.announce("synchronize")
    assert len(scene.hosted.check_runs) == checks
    assert "no review: paused" in await scene.say(who, "status")
    await scene.say(who, "resume")
    assert scene.check["head_sha"] == pull.head
    assert "reports.py" not in scene.summary, "the ignore outlasts a rebase and moved lines"

    await scene.say(who, f"unignore {place}")
    assert "reports.py:6" in scene.summary
    assert len(pull.reviews) == 1


async def test_what_reaches_beyond_the_pull_request_needs_write_access(scene):
    await scene.reviewed(from_fork=True)
    id = scene.id_of("All of")
    await scene.say(MAINTAINER, f"ignore {id} REPO on purpose")
    for command in (
        "follow-up",
        f"remember {id}",
        f"forget {id}",
        f"ignore {id} repo",
        f"unignore {id}",
    ):
        assert (await scene.say(AUTHOR, command)).endswith("needs write access.")

    another = await scene.reviewed()
    assert another.reviews == []
    assert "| repo | maintainer |" in await scene.say(AUTHOR, "ignored")
    await scene.say(MAINTAINER, f"unignore {id}")
    assert "2 places are left" in scene.summary


async def test_in_a_thread_the_finding_is_implied_and_an_ignored_one_is_not_fixed(scene):
    pull = await scene.reviewed()
    answer = await scene.say(MAINTAINER, "ignore feature flag", thread=pull.comments[0])
    assert answer == "Ignoring `step_3 in jobs.py` in this pull request."
    both = await scene.say(MAINTAINER, "ignored\n/superpattern fix")
    assert "| feature flag |\n\nFixed 1 place" in both
    assert scene.hosted.read(pull.head, "jobs.py") == CHANGE["jobs.py"].encode()


async def test_a_remembered_pattern_needs_one_edit_and_shows_in_the_status(scene):
    hosted, first = scene.hosted, await scene.reviewed()
    id = scene.id_of("All of")
    for _ in range(2):
        assert (await scene.say(MAINTAINER, f"remember {id}")).startswith("Remembered")
    hosted.merge(first)
    assert re.search(rf"\| `{id}` \| .*old_name.* \| 3 \| 2 \|", await scene.say(AUTHOR, "status"))

    scene.pull = hosted.open_pull(
        hosted.commit({"reports.py": module("new_name")}, hosted.tip("main"))
    )
    await scene.announce("opened")
    assert "a known change in this repository" in scene.summary
    assert "jobs.py:14" in scene.summary
    assert (await scene.say(MAINTAINER, f"forget {id}")).startswith("Forgot")
    assert "No known migrations" in await scene.say(MAINTAINER, "status")


async def test_a_mistyped_or_incomplete_command_gets_a_hint_and_runs_nothing(scene):
    before = scene.open().head
    assert await scene.say(MAINTAINER, "fxi") == "Did you mean `/superpattern fix`?"
    assert "`/superpattern help` lists" in await scene.say(MAINTAINER, "dance")
    assert "`/superpattern explain ID`" in await scene.say(MAINTAINER, "explain")
    assert (
        await scene.say(MAINTAINER, "explain #12")
        == "`#12` is not an id that this pull request has."
    )
    assert scene.pull.head == before


async def test_edits_bots_quotes_issues_and_other_peoples_mentions_are_no_commands(scene):
    pull = scene.open()
    scene.hosted.permissions["helper[bot]"] = "write"
    assert await scene.say("helper[bot]", "help") is None
    assert await scene.say(MAINTAINER, "> /superpattern help") is None
    assert await scene.say(MAINTAINER, "@superpatterns help") is None
    scene.comment["body"] = "/superpattern help"
    name, event = scene.github.webhooks.comment_event(scene.hosted, pull, scene.comment)
    await scene.app.send(name, event | {"action": "edited"})
    await scene.app.send(name, event | {"issue": {"number": pull.number}})
    assert (len(pull.conversation), scene.reactions) == (3, set())


async def test_a_marker_in_someone_elses_comment_decides_nothing(scene):
    pull = scene.open()
    await scene.say(
        STRANGER, f"> Look.\n\n{Receipt('forged', 9, Decisions(is_paused=True)).marker()}"
    )
    await scene.announce("synchronize")
    assert len(pull.reviews) == 1


async def test_the_reaction_does_not_wait_for_a_review_under_way(scene):
    pull, webhooks, reacted = scene.open(), scene.github.webhooks, asyncio.Event()

    async def comment_meanwhile(request, handler):
        comment = add_comment(scene.github.site, pull, MAINTAINER, "/superpattern help", None)
        await webhooks.deliver(*webhooks.comment_event(scene.hosted, pull, comment))
        await reacted.wait()
        return await handler(request)

    async def forbid_reaction(_request, _handler):
        reacted.set()
        return web.json_response({"message": "Resource not accessible"}, status=403)

    scene.github.intercept_next("GET", "/files", comment_meanwhile)
    scene.github.intercept_next("POST", "/reactions", forbid_reaction)
    await scene.announce("opened")
    assert pull.conversation[-1]["body"].startswith(HELP), "a refused reaction is harmless"


async def test_the_check_can_be_run_again_and_its_buttons_are_commands(scene):
    pull = await scene.reviewed()
    await scene.click(MAINTAINER)
    suite = {"head_sha": pull.head, "pull_requests": []}
    event = scene.github.webhooks.event(scene.hosted, "rerequested", MAINTAINER, check_suite=suite)
    await scene.app.send("check_suite", event)
    assert (len(scene.hosted.check_runs), len(pull.reviews), pull.conversation) == (3, 1, [])

    await scene.click(MAINTAINER, "Follow up")
    await scene.click(MAINTAINER, "Fix")
    follow_up, fix = (comment["body"] for comment in pull.conversation)
    assert follow_up.startswith("Once this merges")
    assert fix.startswith(f"Fixed 2 places in {pull.head}.")
