"""Where GitHub is less kind than one would think."""

import asyncio
import ssl
import subprocess
from contextlib import suppress

import pytest

from bot.sandbox.refusals import not_found
from bot.sandbox.stand_in import LOOPBACK, StandIn
from tests.service.deployment import SERVE, Deployment, environment_for
from tests.service.migration import FIRST_STAGE, UNSTAGED
from tests.service.scenario import MAINTAINER, module
from tests.service.stories import ReviewStory


async def answer_404(_request, _handler):
    raise not_found()


async def test_a_public_repository_is_fetched_with_the_token(scene):
    scene.hosted.is_public = True
    await scene.reviewed()
    assert "2 places are left" in scene.summary


async def test_a_new_token_that_is_refused_at_first_is_kept(scene):
    scene.github.site.app.token_lag = 0.3
    scene.github.intercept_next("GET", "/info/refs", answer_404)
    await scene.reviewed()
    assert "2 places are left" in scene.summary
    assert len(scene.github.site.app.grants) == 1


@pytest.mark.parametrize("call", [("GET", "/branches/main"), ("POST", "/access_tokens")])
async def test_one_404_does_not_mean_that_the_repository_is_empty_or_gone(scene, call):
    scene.land(UNSTAGED)
    scene.land(FIRST_STAGE)
    scene.github.intercept_next(*call, answer_404)
    await scene.tell_of_installation("created", scene.hosted)
    assert await scene.learnt()


async def test_a_merge_queue_gets_the_verdict_of_the_pull_request(scene):
    async def queued():
        commit = scene.hosted.commit({"queued.txt": ""}, scene.pull.head)
        event = scene.github.webhooks.merge_group_event(scene.hosted, scene.pull, commit)
        for _ in range(2):
            await scene.app.send("merge_group", event)
        return [run["conclusion"] for run in scene.hosted.check_runs if run["head_sha"] == commit]

    await scene.reviewed("fail_check: true")
    assert await queued() == ["failure"]
    await scene.say(MAINTAINER, "fix")
    assert await queued() == ["success"]
    scene.open()
    assert await queued() == ["skipped"]


async def test_a_ruleset_is_no_obstacle_to_a_fix(scene):
    scene.hosted.has_ruleset = True
    pull = scene.open()
    assert await scene.say(MAINTAINER, "fix") == f"Fixed 2 places in {pull.head}."


async def test_a_diff_that_github_cannot_make_costs_only_the_suggestions(scene):
    hosted, pull = scene.hosted, scene.open()
    hosted.is_diff_too_large = True
    merged_in = scene.land({"audit.py": module("old_name")})
    tree = hosted.git.merge_commits(pull.head, merged_in).write_tree(hosted.git)
    hosted.push(pull, hosted.commit_tree(str(tree), [pull.head, merged_in]))
    for number in range(101):
        scene.land({"notes.txt": str(number)})
    await scene.announce("opened")
    assert "3 places are left" in scene.summary
    assert pull.comments == []
    assert f":{merged_in}:" in scene.check["external_id"]
    await scene.merge()
    assert await scene.learnt()


def tls_for_loopback(folder):
    request = f"req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN={LOOPBACK}"
    command = ["openssl", *request.split(), "-addext", f"subjectAltName=IP:{LOOPBACK}"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert", folder / "key")
    return context


@pytest.mark.parametrize("no_proxy", ["", f"example.com, {LOOPBACK}"])
async def test_calls_and_fetches_go_through_the_proxy_unless_exempt(tmp_path, no_proxy):
    github, tunnel_ports, were_tunnelled = StandIn(tmp_path / "github"), set(), set()

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        port = int(github.site.url.rpartition(":")[2])
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
        tunnel_ports.add(far_writer.get_extra_info("sockname")[1])
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    async def note(request, handler):
        were_tunnelled.add(request.transport.get_extra_info("peername")[1] in tunnel_ports)
        return await handler(request)

    github.around_every_request.append(note)
    tls = tls_for_loopback(tmp_path)
    async with github.serving(tls), await asyncio.start_server(tunnel, LOOPBACK) as proxy:
        environment = environment_for(github, tmp_path / "data") | {
            "SSL_CERT_FILE": str(tmp_path / "cert"),
            **dict.fromkeys(
                ["HTTPS_PROXY", "https_proxy"], f"{LOOPBACK}:{proxy.sockets[0].getsockname()[1]}"
            ),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], no_proxy),
        }
        async with Deployment(github, environment).running() as deployment:
            server, story = await deployment.start(SERVE), ReviewStory(github)
            await story.begin()
            await server.logged("reviewed")
    story.assert_ended_well()
    assert were_tunnelled == {not no_proxy}
