"""GitHub's GraphQL endpoint. As there, a refusal is a 200 with `errors`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web
from graphql import GraphQLError, build_schema, graphql

from bot.sandbox import bodies
from bot.sandbox.access import Grant
from bot.sandbox.hosting import HostedPull, HostedRepository, JsonObject
from bot.sandbox.site import Site
from bot.sandbox.webhooks import Webhooks

_MOST_NODES = 100
_REACTIONS = {"THUMBS_UP": "+1", "THUMBS_DOWN": "-1", "EYES": "eyes"}


class GraphQLApi:
    def __init__(self, site: Site, webhooks: Webhooks) -> None:
        self._site = site
        self._webhooks = webhooks
        self._schema = build_schema(Path(__file__).with_name("schema.graphql").read_text())

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/graphql", self._execute)]

    async def _execute(self, request: web.Request) -> web.Response:
        root = _Root(self._site, self._webhooks, self._site.app.require_token(request))
        asked = await bodies.read_body(request, bodies.GraphQLRequest)
        fields = {
            "nodes": root.nodes,
            "repository": root.repository,
            "updateRefs": root.update_refs,
            "resolveReviewThread": root.resolve_thread,
        }
        result = await graphql(self._schema, asked.query, fields, variable_values=asked.variables)
        errors = [{"message": e.message, **(e.extensions or {})} for e in result.errors or ()]
        return web.json_response({"data": result.data, **({"errors": errors} if errors else {})})


class _Root:
    """What one token can reach. Each resolver's first argument is graphql-core's `info`."""

    def __init__(self, site: Site, webhooks: Webhooks, grant: Grant) -> None:
        self._site = site
        self._webhooks = webhooks
        self._grant = grant
        self._repositories = [r for r in site.repositories if r.id in grant.repository_ids]

    def nodes(self, _: Any, ids: list[str]) -> list[JsonObject]:
        self._require("pull_requests", "read")
        nodes = {
            post["node_id"]: self._node(kind, post)
            for pull in self._pulls()
            for kind, posts in (
                ("PullRequestReview", pull.reviews),
                ("PullRequestReviewComment", pull.comments),
            )
            for post in posts
        }
        if len(ids) > _MOST_NODES or not nodes.keys() >= set(ids):
            raise _error("NOT_FOUND", "Could not resolve to a node")
        return [nodes[id] for id in ids]

    def repository(self, _: Any, owner: str, name: str) -> JsonObject:
        self._require("pull_requests", "read")
        for repository in self._repositories:
            if (repository.owner, repository.name) == (owner, name):
                return {"pullRequest": partial(self._pull_request, repository)}
        raise _error("NOT_FOUND", "Could not resolve to a Repository")

    def resolve_thread(self, _: Any, input: JsonObject) -> JsonObject:
        self._require("contents", "write")
        for pull in self._pulls():
            for first in _thread_openers(pull):
                if _thread_id(first) == input["threadId"]:
                    pull.resolved_threads.add(first["id"])
                    return {}
        raise _error("NOT_FOUND", "Could not resolve to a thread")

    async def update_refs(self, _: Any, input: JsonObject) -> JsonObject:
        self._require("contents", "write")
        repository = next(
            (r for r in self._repositories if r.node_id == input["repositoryId"]), None
        )
        if repository is None:
            raise _error("NOT_FOUND", "Could not resolve to a Repository")
        [update] = input["refUpdates"]
        branch, after = update["name"].removeprefix("refs/heads/"), update["afterOid"]
        tip = repository.resolve(update["name"])
        if branch == update["name"] or tip is None or update.get("beforeOid", tip) != tip:
            raise _error("STALE_DATA", "The ref is not at the expected commit")
        if branch in repository.protected_branches:
            raise _error("FORBIDDEN", "The branch is protected")
        if not update["force"] and repository.merge_base(tip, after) != tip:
            raise _error("UNPROCESSABLE", "Update is not a fast forward")
        repository.set_branch(branch, after)
        for pull in list(repository.pulls.values()):
            if (pull.head_branch, pull.from_fork, pull.state) == (branch, False, "open"):
                repository.push(pull, after)
                event = self._webhooks.pull_request_event(repository, pull, "synchronize")
                await self._webhooks.echo("pull_request", event)
        return {}

    def _pull_request(self, repository: HostedRepository, _: Any, number: int) -> JsonObject:
        pull = repository.pulls[number]
        threads = [
            {
                "id": _thread_id(first),
                "isResolved": first["id"] in pull.resolved_threads,
                "comments": _connection(
                    [
                        self._node("PullRequestReviewComment", comment)
                        for comment in pull.comments
                        if comment.get("in_reply_to_id", comment["id"]) == first["id"]
                    ]
                ),
            }
            for first in _thread_openers(pull)
        ]
        return {"reviewThreads": _connection(threads)}

    def _node(self, kind: str, post: JsonObject) -> JsonObject:
        def reactions(info: Any, content: str, first: int = 0) -> JsonObject:
            given = sorted(self._site.reactions[post["node_id"]])
            users = [{"user": {"login": who}} for who, what in given if what == _REACTIONS[content]]
            return _page(users, info, first)

        return {"__typename": kind, "id": post["node_id"], "reactions": reactions}

    def _pulls(self) -> Iterator[HostedPull]:
        return (pull for repository in self._repositories for pull in repository.pulls.values())

    def _require(self, permission: str, level: str) -> None:
        try:
            self._grant.require(permission, level)
        except web.HTTPForbidden:
            raise _error("FORBIDDEN", "Resource not accessible by integration") from None


def _thread_openers(pull: HostedPull) -> list[JsonObject]:
    return [comment for comment in pull.comments if "in_reply_to_id" not in comment]


def _thread_id(first_comment: JsonObject) -> str:
    return f"T_{first_comment['id']}"


def _connection(nodes: list[JsonObject]) -> partial[JsonObject]:
    return partial(_page, nodes)


def _page(nodes: list[JsonObject], _: Any, first: int = 0, after: str | None = None) -> JsonObject:
    if not 1 <= first <= _MOST_NODES:
        raise _error("EXCESSIVE_PAGINATION", "`first` must be between 1 and 100")
    end = int(after or 0) + first
    more = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
    return {"nodes": nodes[end - first : end], "totalCount": len(nodes), "pageInfo": more}


def _error(kind: str, message: str) -> GraphQLError:
    return GraphQLError(message, extensions={"type": kind})
