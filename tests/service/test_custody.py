"""When a repository's data and clones go, and when they stay."""

import sqlite3
from contextlib import closing

import pytest

from bot.sandbox.refusals import unprocessable
from rules_store.holdings import HoldingStore
from rules_store.storage import SQLITE_FILE_NAME
from tests.service.deployment import until
from tests.service.migration import FIRST_STAGE, ONE_EDIT, UNSTAGED
from tests.service.scenario import MAINTAINER, STRANGER, Scene, holding_of


@pytest.fixture
def traces(tmp_path):
    """Whatever bears a holding's name, in any collection or on disk."""

    def traces(holding):
        query = "SELECT DISTINCT collection FROM entries WHERE collection LIKE ? OR key = ?"
        with closing(sqlite3.connect(tmp_path / "data" / SQLITE_FILE_NAME)) as database:
            rows = database.execute(query, [f"%{holding.name}", holding.name]).fetchall()
        clones = list(tmp_path.glob(f"data/clones/{holding.name}*"))
        return {name.partition(":")[0] for [name] in rows} | ({"clone"} if clones else set())

    return traces


@pytest.fixture
async def taught(scene):
    scene.land(UNSTAGED)
    await scene.propose(FIRST_STAGE)
    await scene.merge()
    return scene


async def test_a_removal_erases_that_repository_and_an_uninstall_the_rest(taught, github, traces):
    other = Scene(taught.app, github.create_repository("acme", "other"))
    await other.reviewed()
    await taught.say(STRANGER, "fix")
    await taught.say(MAINTAINER, "ignore datetime-utcnow repo")
    removed, left = holding_of(taught.hosted), holding_of(other.hosted)
    kinds = {"patterns", "deferred", "lineages", "mined-commits", "ignores", "allowance", "clone"}
    assert traces(removed) > kinds

    github.site.repositories.remove(taught.hosted)
    await taught.tell_of_installation("removed", taught.hosted)
    assert traces(removed) == set()
    assert traces(left) > {"reported", "clone"}

    github.site.repositories.remove(other.hosted)
    await other.tell_of_installation("deleted")
    assert traces(left) == set()


async def refuse_for_another_cause(request, handler):
    raise unprocessable("The endpoint has been spammed.")


async def test_data_outlasts_a_suspension_and_a_rename_but_not_a_transfer(taught, github, traces):
    holding = holding_of(taught.hosted)
    before = traces(holding)
    github.site.app.suspended.add(holding.installation_id)
    await taught.tell_of_installation("suspend")
    await taught.propose(ONE_EDIT)
    github.site.app.suspended.clear()
    await taught.tell_of_installation("unsuspend")
    await taught.tell_of_installation("removed", taught.hosted)
    github.intercept_next("POST", "/access_tokens", refuse_for_another_cause)
    await taught.announce("synchronize")
    assert traces(holding) == before

    taught.hosted.move_to("acme", "renamed")
    await taught.announce("synchronize")
    assert "2 places left at an earlier merge" in taught.check["output"]["title"]

    hosted = taught.hosted
    hosted.move_to("other", "library")
    hosted.installation_id += 1
    assert (await taught.propose(ONE_EDIT)).reviews == []
    assert taught.check["output"]["title"].startswith("No findings; compared")
    assert traces(holding) == set()

    await taught.app.send("repository", github.webhooks.event(hosted, "transferred", MAINTAINER))
    await taught.propose(ONE_EDIT)
    assert "2 places are left" in taught.summary, "learnt from the history, and nothing is deferred"


@pytest.mark.parametrize("has_event", [True, False])
async def test_a_deleted_repository_is_erased_even_without_an_event(
    scene, github, traces, has_event
):
    await scene.reviewed()
    holding, holdings = holding_of(scene.hosted), HoldingStore(scene.app.service.storage)
    github.site.repositories.remove(scene.hosted)
    if has_event:
        await scene.app.send("repository", github.webhooks.event(scene.hosted, "deleted", "owner"))
    else:
        await holdings.release(holding)
        await holdings.confirm(holding, now=10_000)  # long ago
    await until(lambda: not traces(holding))


async def test_a_clone_goes_when_another_worker_has_erased_its_repository(scene, traces):
    await scene.reviewed()
    holding = holding_of(scene.hosted)
    assert "clone" in traces(holding)
    await HoldingStore(scene.app.service.storage).release(holding)
    await until(lambda: "clone" not in traces(holding))


async def test_what_a_job_writes_during_an_erasure_is_erased_too(scene, github, traces):
    holding = holding_of(scene.hosted)

    async def uninstall(request, handler):
        response = await handler(request)
        installation_id, scene.hosted.installation_id = scene.hosted.installation_id, 0
        await github.webhooks.deliver(
            *github.webhooks.installation_event(installation_id, "deleted")
        )
        await until(lambda: traces(holding) == {"clone"})
        return response

    github.intercept_next("POST", "/reviews", uninstall)
    await scene.reviewed()
    assert scene.hosted.check_runs, "the job went on to its end"
    assert traces(holding) == set()
