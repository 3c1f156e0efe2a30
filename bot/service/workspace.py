"""A job's private clone, and the child processes that touch untrusted code in it."""

from __future__ import annotations

import asyncio
import multiprocessing
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from pebble import asynchronous

CHILD_TIMEOUT_SECONDS = 300.0
START_METHOD = "spawn"  # a fork would copy the App's key
_ABANDONED_AFTER_SECONDS = 3600  # longer than any job runs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


async def in_child(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """A crash or a hang fails this call alone."""
    context = multiprocessing.get_context(START_METHOD)
    in_process = asynchronous.process(timeout=CHILD_TIMEOUT_SECONDS, mp_context=context)
    return await in_process(function)(*args, **kwargs)


@asynccontextmanager
async def clone_directory(data_dir: Path) -> AsyncIterator[Path]:
    """Empty, and removed afterwards: no job can see another's code."""
    clones = data_dir / "clones"
    clones.mkdir(mode=0o700, parents=True, exist_ok=True)
    await asyncio.to_thread(_remove_abandoned, clones)
    with tempfile.TemporaryDirectory(dir=clones) as directory:
        yield Path(directory)


def _remove_abandoned(clones: Path) -> None:
    """A worker that is killed leaves its clone behind."""
    for clone in clones.iterdir():
        with suppress(FileNotFoundError):  # another job removed it meanwhile
            if time.time() - clone.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(clone)
