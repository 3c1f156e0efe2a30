"""Fetches single commits into a new bare repository. Nothing is checked out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import pygit2
from pygit2.enums import CredentialType

DEFAULT_BRANCH_REF = "refs/fetched/default-branch"
_SILENCE_LIMIT_MILLISECONDS = 60_000  # libgit2 would wait for ever


class FetchError(Exception):
    """The remote refused, or lacks what was asked for."""


def fetch_commits(
    directory: Path, url: str, token: str, commits: Sequence[str], default_branch: str
) -> None:
    """Each commit, and the default branch's tip as DEFAULT_BRANCH_REF, without their history."""
    pygit2.settings.server_connect_timeout = _SILENCE_LIMIT_MILLISECONDS
    pygit2.settings.server_timeout = _SILENCE_LIMIT_MILLISECONDS
    repository = pygit2.init_repository(directory, bare=True)
    # libgit2 would follow a redirect to another host. It still follows one to another port.
    repository.config["http.followRedirects"] = "false"
    refspecs = [f"+{commit}:refs/fetched/{commit}" for commit in dict.fromkeys(commits)]
    refspecs.append(f"+refs/heads/{default_branch}:{DEFAULT_BRANCH_REF}")
    try:
        remote = repository.remotes.create_anonymous(url)
        remote.fetch(refspecs, callbacks=_TokenOffer(url, token), depth=1)
    except pygit2.GitError as error:
        raise FetchError(f"cannot fetch from {url}: {error}") from error


class _TokenOffer(pygit2.RemoteCallbacks):
    """Offers the token once, and only to the host that it is meant for."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__()
        self._origin = urlsplit(url)[:2]
        self._token = token
        self._was_offered = False

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.UserPass:
        if urlsplit(url)[:2] != self._origin:
            raise pygit2.GitError("another host asked for the token")
        if self._was_offered:
            raise pygit2.GitError("the token was refused")
        self._was_offered = True
        return pygit2.UserPass("x-access-token", self._token)
