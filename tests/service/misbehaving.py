"""Functions for a child to run. As a module, it logs errors and secrets carelessly."""

import os
import signal
import threading
import warnings

from bot.engine.model.results import Review
from bot.knowledge.learning import mine_commits


def own_pid(*_):
    return os.getpid()


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def die_on_the_second_merge(repo, steps, *others):
    if any(step.pull_number == 2 for step in steps):
        die()
    return mine_commits(repo, steps, *others)


def hang():
    threading.Event().wait()


def hoard(*_):
    _held = b"x" * 200 * 2**20
    hang()


def hoard_for_later(*_):
    threading.current_thread().held = b"x" * 100 * 2**20
    return "done"


def review_in_part(*_):
    return Review(limits_hit=("too many files",))


def fail_on_code(*_):
    warnings.warn("secret_function()", stacklevel=1)
    raise KeyError("secret_function()")


async def log_carelessly():
    import logging

    import structlog

    from bot.service.children import Bounds, Child
    from bot.service.logs import configure_logs

    configure_logs(logging.INFO)
    try:
        await Child(Bounds(100, 1000)).run(fail_on_code)
    except Exception:
        structlog.get_logger("bot").exception("in a child")
    library = logging.getLogger("library")
    library.error("here", exc_info=KeyError("secret_function()"))
    token = "ghs_1_" + "secret-part." * 3
    library.error(f"{token} redis://:secret@host eyJa.secret.c -----BEGIN KEY-----\nsecret")


if __name__ == "__main__":
    import asyncio

    asyncio.run(log_carelessly())
