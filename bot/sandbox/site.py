"""The stand-in's state, and how GitHub would describe it in JSON."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

from aiohttp import web

from bot.sandbox.access import Grant, RegisteredApp
from bot.sandbox.hosting import (
    DEFAULT_BRANCH,
    HostedPull,
    HostedRepository,
    JsonObject,
    head_branch,
)
from bot.sandbox.refusals import not_found

API_PREFIX = "/api/v3"  # as on Enterprise Server, which a client is likelier to get wrong


@dataclass
class Site:
    url: str = ""  # known once the server listens
    app: RegisteredApp = field(default_factory=RegisteredApp)
    repositories: list[HostedRepository] = field(default_factory=list)
    ids: itertools.count[int] = field(default_factory=lambda: itertools.count(1001))

    @property
    def api_url(self) -> str:
        return self.url + API_PREFIX

    def repository_in(self, request: web.Request, grant: Grant) -> HostedRepository:
        """Every repository is private: one that the token does not cover does not exist."""
        full_name = "{owner}/{name}".format_map(request.match_info)
        for repository in self.repositories:
            if repository.full_name == full_name and repository.id in grant.repository_ids:
                return repository
        raise not_found()

    def app_user_json(self) -> JsonObject:
        return {"login": f"{self.app.slug}[bot]", "type": "Bot"}

    def repository_json(self, repository: HostedRepository) -> JsonObject:
        return {
            "id": repository.id,
            "name": repository.name,
            "full_name": repository.full_name,
            "owner": {"login": repository.owner, "type": "Organization"},
            "private": True,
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
            "html_url": f"{home['html_url']}/pull/{pull.number}",
            "user": {"login": "contributor", "type": "User"},
            "base": {"ref": pull.base_branch, "sha": pull.base_sha, "repo": home},
            # A fork is shown as deleted, the hardest case: only the base repository has its code.
            "head": {
                "ref": head_branch(pull),
                "sha": pull.head,
                "repo": None if pull.from_fork else home,
            },
        }
