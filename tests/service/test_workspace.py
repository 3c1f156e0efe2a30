import os
import threading

import pytest
from pebble import ProcessExpired

from bot.service import workspace
from bot.service.workspace import clone_directory, in_child


def crash():
    os._exit(9)


def hang():
    threading.Event().wait()


async def test_a_child_that_dies_fails_only_its_call():
    with pytest.raises(ProcessExpired):
        await in_child(crash)


async def test_a_child_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(workspace, "CHILD_TIMEOUT_SECONDS", 0.1)
    with pytest.raises(TimeoutError):
        await in_child(hang)


async def test_a_clone_is_removed_after_its_job_or_once_abandoned(tmp_path):
    abandoned, in_use = tmp_path / "clones/abandoned", tmp_path / "clones/in-use"
    abandoned.mkdir(parents=True)
    in_use.mkdir()
    os.utime(abandoned, (0, 0))
    async with clone_directory(tmp_path) as clone:
        (clone / "file").touch()
    assert list((tmp_path / "clones").iterdir()) == [in_use]
