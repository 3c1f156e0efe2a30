"""Writes a review's fixes to the working tree: all of them, or none."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import stat
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pygit2

from bot.engine.model.results import FixedFile
from bot.errors import UserError
from bot.git.snapshots import WorkingSnapshot

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # no system has them all


@dataclass(frozen=True)
class _Swap:
    """`new` and `old` are beside the file, so that either takes its place by a mere rename."""

    file: Path
    new: Path
    old: Path


def write_fixes(repository: pygit2.Repository, files: Sequence[FixedFile]) -> None:
    _require_as_reviewed(WorkingSnapshot(repository), files)
    with _signals_held() as stop_if_signalled, ExitStack() as scratch:
        swaps, swapped, path = {}, [], ""
        try:
            for file in files:
                path = file.path
                swaps[path] = _prepared(Path(repository.workdir, path), file.after, scratch)
                stop_if_signalled()
            for path in swaps:
                os.replace(swaps[path].new, swaps[path].file)
                swapped.append(path)
                stop_if_signalled()
        except OSError as error:
            cause = error.args[0] if error.errno is None else f"{path!r}: {error.strerror}"
            if stuck := [each for each in swapped if not _put_back(swaps[each])]:
                raise UserError(f"only {', '.join(stuck)} got the fix: {cause}") from error
            raise UserError(f"nothing was fixed: {cause}") from error


def _require_as_reviewed(on_disk: WorkingSnapshot, files: Sequence[FixedFile]) -> None:
    for file in files:
        if file.path in on_disk.not_checked_out:
            raise UserError(f"nothing was fixed: {file.path!r} is outside the sparse checkout")
        if on_disk.read(file.path) != file.before:
            raise UserError(f"nothing was fixed: {file.path!r} on disk is not the reviewed version")


def _prepared(file: Path, content: bytes, scratch: ExitStack) -> _Swap:
    status = file.stat()
    if not (status.st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")  # a rename would not mind
    descriptor, name = tempfile.mkstemp(prefix=".superpattern-", dir=file.parent)
    swap = _Swap(file, Path(name), Path(f"{name}.old"))
    scratch.callback(_remove, swap.new, swap.old)
    with open(descriptor, "wb") as new:
        new.write(content)
        new.flush()
        os.fsync(descriptor)
    if hasattr(os, "chown"):
        with suppress(OSError):  # as root in a container, the file must stay its owner's
            os.chown(swap.new, status.st_uid, status.st_gid)
    shutil.copymode(file, swap.new)
    try:
        os.link(file, swap.old)
    except OSError:  # a file system without hard links
        shutil.copy2(file, swap.old)
    return swap


def _put_back(swap: _Swap) -> bool:
    try:
        os.replace(swap.old, swap.file)
    except OSError:
        return False
    return True


def _remove(*files: Path) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()


@contextmanager
def _signals_held() -> Iterator[Callable[[], None]]:
    """A signal takes effect only where the yielded function is called, and so never mid-step."""
    received: list[int] = []

    def stop_if_signalled() -> None:
        if received:
            raise InterruptedError(f"stopped by {signal.Signals(received[0]).name}")

    with ExitStack() as handlers:
        for number in (getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                earlier = signal.signal(number, lambda number, _: received.append(number))
                handlers.callback(signal.signal, number, earlier)
        yield stop_if_signalled
