"""Anyone can open a pull request, and an installation's neighbours are strangers."""

import os

import pygit2
import pytest
from markdown_it import MarkdownIt
from pygit2.enums import FileMode

from bot.github.api import ForeignHost
from bot.service.assembly import open_app
from tests.service.scenario import MAINTAINER, Scene, holding_of, module

OLD, NEW = module("old_name"), module("new_name")


async def test_links_submodules_and_odd_names_are_reviewed_and_fixed_safely(scene, tmp_path):
    names = ["a\nb.py", "`@octocat` <img src=x>.py", "{x} #1 %2F?.py", "-rf/é.py"]
    hosted, pull = scene.hosted, scene.open(extra=dict.fromkeys(names, OLD))
    (tmp_path / "outside.py").write_text(OLD)
    linked = hosted.commit({"link.py": str(tmp_path / "outside.py")}, pull.head, FileMode.LINK)
    submodule = pygit2.IndexEntry("vendor.py", pygit2.Oid(hex="1" * 40), FileMode.COMMIT)
    hosted.push(pull, hosted.commit_tree(hosted.tree_with([submodule], linked), [linked]))
    await scene.announce("opened")
    assert "6 places are left" in scene.summary
    assert "<img" not in MarkdownIt().render(scene.summary)

    expected = dict.fromkeys([*names, "reports.py"], NEW) | {"jobs.py": module(*["new_name"] * 4)}
    expected_tree = hosted.git[hosted.commit(expected, pull.head)].tree_id
    await scene.say(MAINTAINER, "fix")
    assert hosted.git[pull.head].tree_id == expected_tree
    assert (tmp_path / "outside.py").read_text() == OLD


async def test_a_name_that_is_not_utf8_is_listed_and_gets_the_patch(scene):
    pull = await scene.reviewed(extra={os.fsdecode(b"caf\xe9.py"): OLD})
    assert "/caf%E9.py#L5" in scene.summary
    assert [each["path"] for each in scene.check["output"]["annotations"]] == ["reports.py"]
    before = pull.head
    assert "git apply" in await scene.say(MAINTAINER, "fix")
    assert pull.head == before


async def test_five_thousand_changed_files_get_a_review_that_says_it_is_partial(scene):
    scene.open()
    await scene.push({f"new/{number}.py": "x = 1\n" for number in range(5000)})
    assert scene.check["conclusion"] == "neutral"
    assert "Partial review" in scene.check["output"]["summary"]
    assert "3,000" in scene.check["output"]["summary"]


@pytest.mark.parametrize(
    "settings",
    [
        "include: &a0 [x]\n" + "".join(f"k{n}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)),
        "exclude: " + "[" * 30_000,
        "#" * 2_000_000,
        "exclude: [a]".encode("utf-16"),
    ],
    ids=["aliases", "nesting", "size", "UTF-16"],
)
async def test_a_hostile_settings_file_is_a_mistake_like_any_other(scene, settings):
    await scene.reviewed(settings)
    assert scene.check["output"]["title"] == "Not reviewed: the settings file has a mistake"


async def test_installations_share_no_pattern_ignore_or_clone(github, scene, tmp_path):
    await scene.reviewed(extra={"private.txt": "ours alone"})
    id = scene.id_of("All of")
    await scene.say(MAINTAINER, f"remember {id}\n/superpattern ignore {id} repo")
    private_blob = scene.hosted.git[scene.pull.head].tree["private.txt"].id

    neighbour = Scene(scene.app, github.create_repository("rival", "library"))
    neighbour.hosted.installation_id += 1
    neighbour.hosted.permissions[MAINTAINER] = "write"
    await neighbour.reviewed()
    assert "2 places are left" in neighbour.summary
    answer = await neighbour.say(MAINTAINER, "status\n/superpattern ignored")
    assert "No known migrations" in answer
    assert "Nothing is ignored" in answer
    names = [holding_of(each.hosted).name for each in (scene, neighbour)]
    clones = [tmp_path / "data/clones" / name / "clone.git" for name in names]
    assert [private_blob in pygit2.Repository(each) for each in clones] == [True, False]

    event = github.webhooks.pull_request_event(scene.hosted, scene.open(), "opened")
    await scene.app.send(
        "pull_request", event | {"installation": {"id": neighbour.hosted.installation_id}}
    )
    assert scene.check["head_sha"] != scene.pull.head


async def test_a_clone_url_on_another_host_is_refused(github, hosted, app, monkeypatch):
    described = github.site.repository_json(hosted) | {"clone_url": "https://host.invalid/a/b.git"}
    monkeypatch.setattr(github.site, "repository_json", lambda _: described)
    async with open_app(app.service.settings) as client:
        with pytest.raises(ForeignHost):
            await client.client_for(hosted.installation_id, hosted.id)
