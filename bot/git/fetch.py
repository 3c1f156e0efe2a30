"""Fetches commits into a bare repository. Nothing is checked out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pygit2
from pygit2.remotes import TransferProgress

from bot.git.relay import relay_to

TOKEN_REFUSALS = (401, 403, 404)  # the statuses with which GitHub answers an unknown token


class FetchError(Exception):
    """The remote refused, or lacks what was asked for."""


class FetchRefused(FetchError):
    """The remote does not take the token, or not yet."""


class FetchTooLarge(Exception):
    """The message is a clause that names the limit."""


def has_fetched(directory: Path, commit: str) -> bool:
    """A commit's ref is written after its objects."""
    return (directory / _ref_of(commit)).exists()


def fetch_commits(
    directory: Path,
    url: str,
    token: str,
    commits: Sequence[str],
    most_megabytes: int,
    depth: int = 1,
) -> None:
    """By default without their history, and never with the files that earlier fetches brought."""
    repository = pygit2.init_repository(directory, bare=True)
    refspecs = [f"+{commit}:{_ref_of(commit)}" for commit in dict.fromkeys(commits)]
    with relay_to(url, token) as relay:
        try:
            remote = repository.remotes.create_anonymous(relay.url)
            remote.fetch(refspecs, callbacks=_SizeGuard(most_megabytes), depth=depth)
        except pygit2.GitError as error:
            if getattr(relay.failure, "status", None) in TOKEN_REFUSALS:
                raise FetchRefused(f"cannot fetch from {url}: the token was refused") from error
            raise FetchError(f"cannot fetch from {url}: {relay.failure or error}") from error


def _ref_of(commit: str) -> str:
    return f"refs/fetched/{commit}"


class _SizeGuard(pygit2.RemoteCallbacks):
    def __init__(self, most_megabytes: int) -> None:
        super().__init__()
        self._most_megabytes = most_megabytes

    def transfer_progress(self, stats: TransferProgress) -> None:
        if stats.received_bytes > self._most_megabytes * 2**20:
            raise FetchTooLarge(f"its files are over {self._most_megabytes} MB, compressed")
