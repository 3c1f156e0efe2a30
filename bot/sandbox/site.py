"""The stand-in's state, and how GitHub would describe it in JSON."""

from __future__ import annotations

import itertools
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pygit2
from aiohttp import web

from bot.sandbox.access import Grant, RegisteredApp
from bot.sandbox.hosting import (
    DEFAULT_BRANCH,
    HostedPull,
    HostedRepository,
    JsonObject,
)
from bot.sandbox.refusals import not_found

API_PREFIX = "/api/v3"  # as on Enterprise Server, which a client is likelier to get wrong
REPOSITORY_ROUTE = API_PREFIX + "/repos/{owner}/{name}"
PULL_ROUTE = REPOSITORY_ROUTE + r"/pulls/{number:\d+}"
_TRIAL_MERGE = "f" * 40  # an open pull request has a `merge_commit_sha` too


def user_json(login: str) -> JsonObject:
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def commit_json(commit: pygit2.Commit) -> JsonObject:
    parents = [{"sha": str(id)} for id in commit.parent_ids]
    message = commit.raw_message.decode(errors="replace")
    return {"sha": str(commit.id), "commit": {"message": message}, "parents": parents}


def iso_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%FT%TZ}"


@dataclass
class Site:
    url: str = ""  # known once the server listens
    app: RegisteredApp = field(default_factory=RegisteredApp)
    repositories: list[HostedRepository] = field(default_factory=list)
    # Who reacted with what, by the node id of the comment or review.
    reactions: dict[str, set[tuple[str, str]]] = field(default_factory=lambda: defaultdict(set))
    ids: itertools.count[int] = field(default_factory=lambda: itertools.count(1001))
    read_lag: float = 0.0  # how many seconds old a list, or a pull request, is when it is read
    _versions: dict[int, list[tuple[float, JsonObject]]] = field(default_factory=dict)  # by id

    @property
    def api_url(self) -> str:
        return self.url + API_PREFIX

    def repository_in(self, request: web.Request, grant: Grant) -> HostedRepository:
        """One that the token does not cover does not exist."""
        full_name = "{owner}/{name}".format_map(request.match_info)
        for repository in (each for each in self.repositories if each.id in grant.repository_ids):
            if full_name == repository.full_name:
                return repository
            if full_name in repository.former_names:
                moved = (
                    web.HTTPMovedPermanently
                    if request.method == "GET"
                    else web.HTTPTemporaryRedirect
                )
                raise moved(request.raw_path.replace(full_name, repository.full_name, 1))
        raise not_found()

    def repository_for(self, request: web.Request, permission: str, level: str) -> HostedRepository:
        grant = self.app.require_token(request)
        repository = self.repository_in(request, grant)
        grant.require(permission, level)
        return repository

    def pull_for(self, request: web.Request, level: str) -> tuple[HostedRepository, HostedPull]:
        repository = self.repository_for(request, "pull_requests", level)
        if (pull := repository.pulls.get(int(request.match_info["number"]))) is None:
            raise not_found()
        return repository, pull

    def new_post(self, author: str, body: str, **fields: object) -> JsonObject:
        """What a review and both kinds of comment have in common."""
        id = next(self.ids)
        post = {"id": id, "node_id": f"N_{id}", "user": user_json(author), "body": body, **fields}
        self.note_write(post)
        return post

    def note_write(self, item: JsonObject) -> None:
        self._versions.setdefault(item["id"], []).append((time.time(), dict(item)))

    def as_listed(self, items: Iterable[JsonObject]) -> list[JsonObject]:
        """Without the writes that the lists do not show yet."""
        listed, moment = [], time.time() - self.read_lag
        for item in items:
            versions = self._versions.get(item["id"], [])
            old_enough = [version for at, version in versions if at <= moment]
            listed += (
                [item]
                if old_enough == [each for _, each in versions]
                else [item | each for each in old_enough[-1:]]
            )
        return listed

    def pull_as_read(self, repository: HostedRepository, pull: HostedPull) -> JsonObject:
        moment = time.time() - self.read_lag
        if not pull.announced or pull.announced[-1][0] <= moment:
            return self.pull_json(repository, pull)
        old_enough = [state for at, state in pull.announced if at <= moment]
        return old_enough[-1] if old_enough else pull.announced[0][1]

    def new_comment(self, author: str, body: str, **fields: object) -> JsonObject:
        return self.new_post(author, body, created_at=iso_time(time.time()), **fields)

    def repository_json(self, repository: HostedRepository) -> JsonObject:
        return {
            "id": repository.id,
            "node_id": repository.node_id,
            "name": repository.name,
            "full_name": repository.full_name,
            "owner": {"login": repository.owner, "type": "Organization"},
            "private": not repository.is_public,
            "default_branch": DEFAULT_BRANCH,
            "html_url": f"{self.url}/{repository.full_name}",
            "clone_url": f"{self.url}/{repository.full_name}.git",
        }

    def pull_json(self, repository: HostedRepository, pull: HostedPull) -> JsonObject:
        home = self.repository_json(repository)
        return {
            "number": pull.number,
            "state": pull.state,
            "draft": pull.draft,
            "title": pull.title,
            "body": pull.body or None,
            "html_url": f"{home['html_url']}/pull/{pull.number}",
            "user": user_json(pull.author),
            "merged": pull.merge_commit is not None,
            "merge_commit_sha": pull.merge_commit or _TRIAL_MERGE,
            "base": {"ref": pull.base_branch, "sha": pull.base_sha, "repo": home},
            # A fork is shown as deleted, the hardest case: only the base repository has its code.
            "head": {
                "ref": pull.head_branch,
                "sha": pull.head,
                "repo": None if pull.from_fork else home,
            },
        }
