"""Fetches commits into a bare repository. Nothing is checked out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import pygit2
from pygit2.enums import CredentialType
from pygit2.remotes import TransferProgress

_SILENCE_LIMIT_MILLISECONDS = 60_000  # libgit2 would wait for ever


class FetchError(Exception):
    """The remote refused, or lacks what was asked for."""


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
    pygit2.settings.server_connect_timeout = _SILENCE_LIMIT_MILLISECONDS
    pygit2.settings.server_timeout = _SILENCE_LIMIT_MILLISECONDS
    repository = pygit2.init_repository(directory, bare=True)
    # libgit2 would follow a redirect to another host. It still follows one to another port.
    repository.config["http.followRedirects"] = "false"
    refspecs = [f"+{commit}:{_ref_of(commit)}" for commit in dict.fromkeys(commits)]
    try:
        remote = repository.remotes.create_anonymous(url)
        remote.fetch(refspecs, callbacks=_Guard(url, token, most_megabytes), depth=depth)
    except pygit2.GitError as error:
        raise FetchError(f"cannot fetch from {url}: {error}") from error


def _ref_of(commit: str) -> str:
    return f"refs/fetched/{commit}"


class _Guard(pygit2.RemoteCallbacks):
    """Offers the token once, only to the host that it is meant for, and bounds the download."""

    def __init__(self, url: str, token: str, most_megabytes: int) -> None:
        super().__init__()
        self._origin = urlsplit(url)[:2]
        self._token = token
        self._was_offered = False
        self._most_megabytes = most_megabytes

    def transfer_progress(self, stats: TransferProgress) -> None:
        if stats.received_bytes > self._most_megabytes * 2**20:
            raise FetchTooLarge(f"its files are over {self._most_megabytes} MB, compressed")

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.UserPass:
        if urlsplit(url)[:2] != self._origin:
            raise pygit2.GitError("another host asked for the token")
        if self._was_offered:
            raise pygit2.GitError("the token was refused")
        self._was_offered = True
        return pygit2.UserPass("x-access-token", self._token)
