"""The platforms' files agree with the service, and the Procfile really runs."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from bot.sandbox.stand_in import LOOPBACK
from bot.service.queue import STOP_GRACE_SECONDS
from bot.service.settings import Settings
from tests.service.deployment import ROOT, environment_for
from tests.service.stories import FixStory, ReviewStory

VARIABLES = {name.upper(): field for name, field in Settings.model_fields.items()}
REQUIRED = {name for name, field in VARIABLES.items() if field.is_required()}


def pins(name):
    return set(re.findall(r"(?m)^[\w.-]+==\S+", (ROOT / name).read_text()))


def test_a_deployment_gets_the_tested_pins_and_no_tools():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    deployed = {pin.partition("==")[0] for pin in pins("requirements.txt")}
    assert pins("requirements.txt") < pins("requirements-dev.txt")
    assert {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]} <= deployed
    assert not deployed & set(project["optional-dependencies"]["dev"])


def test_each_platform_sets_real_variables_and_waits_for_the_jobs():
    heroku = json.loads((ROOT / "app.json").read_text())
    web, store = yaml.safe_load((ROOT / "deploy/render.yaml").read_text())["services"]
    fly = tomllib.loads((ROOT / "deploy/fly.toml").read_text())
    compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]["worker"]
    for names in (heroku["env"], [each["key"] for each in web["envVars"]]):
        assert REQUIRED <= set(names) <= VARIABLES.keys()
    assert set(heroku["formation"]) == set(yaml.safe_load((ROOT / "Procfile").read_text()))
    assert web["envVars"][-1]["fromService"]["name"] == store["name"]
    assert fly["http_service"]["internal_port"] == VARIABLES["PORT"].default
    waits = (
        web["maxShutdownDelaySeconds"],
        fly["kill_timeout"],
        int(compose["stop_grace_period"][:-1]),
    )
    assert min(waits) > STOP_GRACE_SECONDS


def test_every_variable_is_in_the_manual():
    assert VARIABLES.keys() <= set(
        re.findall(r"\| `(\w+)` \|", (ROOT / "docs/service.md").read_text())
    )


def test_the_compose_file_fits_its_schema():
    command = ["-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([sys.executable, *command, ROOT / "deploy/compose.yaml"], check=True)


async def test_the_procfile_reviews_and_fixes_with_no_git_on_the_path(github, redis_url, tmp_path):
    path = str(Path(sys.executable).parent)
    assert shutil.which("git", path=path) is None
    with socket.create_server(("", 0)) as free:
        port = free.getsockname()[1]
    environment = environment_for(github, tmp_path / "data", redis_url)
    # honcho prints in its signal handler, and dies of that if it was writing to a buffer.
    environment["PYTHONUNBUFFERED"] = "1"
    honcho = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "honcho", "--env", os.devnull, "start"),
        env=environment | {"PATH": path, "PORT": str(port), "DYNO": "web.1"},
        cwd=ROOT,
        stdout=subprocess.PIPE,
    )

    async def lines_with(text, count):
        while count:
            line = await honcho.stdout.readline()
            assert line, "honcho ended"
            count -= text in line

    try:
        await lines_with(b'"started"', 2)
        github.webhooks.url = f"http://{LOOPBACK}:{port}/webhook"
        stories = ReviewStory(github), FixStory(github)
        assert [await story.begin() for story in stories] == [202, 202]
        await lines_with(b'"event": "reviewed"', 2)
        for story in stories:
            story.assert_ended_well()
    finally:
        honcho.terminate()
        await honcho.communicate()


def test_the_buildpack_and_the_image_have_the_same_python():
    version = (ROOT / ".python-version").read_text().strip()
    assert f"FROM python:{version}-" in (ROOT / "deploy/Dockerfile").read_text()
