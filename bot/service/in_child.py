"""The part of the service that runs inside a child. It imports little, to keep children small."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import TypeVar

import pygit2

from bot.git.fetch import FetchError, FetchTooLarge
from bot.knowledge.learning import collect_seldom

_NICENESS = 15  # on a shared core, webhooks come first
_BACKGROUND_NICENESS = 19  # and then reviews
_SECONDS_TO_ANSWER = 0.05
_PACK_WINDOW_BYTES = 4 * 2**20
_MAPPED_PACK_BYTES = 16 * 2**20  # mapped packs count as memory, and libgit2 would map 8 GB

Result = TypeVar("Result")


class ChildCrash(Exception):
    """Says where an error arose and of what type. Its message stays behind: it may quote code."""


def prepare(is_background: bool) -> None:
    if hasattr(os, "nice"):  # not on Windows
        os.nice(_BACKGROUND_NICENESS if is_background else _NICENESS)
    if is_background:
        collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C lets the running job finish
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # warnings quote code too
    pygit2.settings.mwindow_size = _PACK_WINDOW_BYTES
    pygit2.settings.mwindow_mapped_limit = _MAPPED_PACK_BYTES
    threading.Thread(target=_end_with_the_service, daemon=True).start()


def call(function: Callable[[], Result]) -> Result:
    try:
        return function()
    except (FetchError, FetchTooLarge):
        raise
    except Exception as error:
        raise ChildCrash(whereabouts(error)) from None
    finally:
        # Syntax trees are cyclic. They are freed once the answer is on its way.
        sweeper = threading.Timer(_SECONDS_TO_ANSWER, gc.collect)
        sweeper.daemon = True
        sweeper.start()


def whereabouts(error: BaseException) -> str:
    """The error's type and its innermost frames, without its message."""
    frames = traceback.extract_tb(error.__traceback__)[-12:]
    trail = " < ".join(f"{each.filename}:{each.lineno} {each.name}" for each in reversed(frames))
    return f"{type(error).__name__} at {trail}"


def _end_with_the_service() -> None:
    service = multiprocessing.parent_process()
    assert service is not None
    service.join()
    os._exit(1)
