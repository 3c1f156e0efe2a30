"""GitHub's GraphQL endpoint. As there, a refusal is a 200 with `errors`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aiohttp import web
from graphql import build_schema, graphql

from bot.sandbox import bodies
from bot.sandbox.access import Grant
from bot.sandbox.graphql_nodes import graphql_error, repository_node, thread_id, thread_openers
from bot.sandbox.hosting import HostedPull, HostedRepository, JsonObject
from bot.sandbox.site import Site
from bot.sandbox.webhooks import Webhooks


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
            "node": root.node,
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

    def node(self, _: Any, id: str) -> JsonObject:
        self._require("pull_requests", "read")
        self._require("contents", "read")
        return repository_node(self._site, self._repository(id))

    def resolve_thread(self, _: Any, input: JsonObject) -> JsonObject:
        self._require("contents", "write")
        for pull in self._pulls():
            for first in thread_openers(pull):
                if thread_id(first) == input["threadId"]:
                    pull.resolved_threads.add(first["id"])
                    return {}
        raise graphql_error("NOT_FOUND", "Could not resolve to a thread")

    async def update_refs(self, _: Any, input: JsonObject) -> JsonObject:
        self._require("contents", "write")
        repository = self._repository(input["repositoryId"])
        [update] = input["refUpdates"]
        branch, after = update["name"].removeprefix("refs/heads/"), update["afterOid"]
        tip = repository.resolve(update["name"])
        if branch == update["name"] or tip is None or update.get("beforeOid", tip) != tip:
            raise graphql_error("STALE_DATA", "The ref is not at the expected commit")
        if branch in repository.protected_branches:
            raise graphql_error("FORBIDDEN", "The branch is protected")
        if not update["force"] and repository.merge_base(tip, after) != tip:
            raise graphql_error("UNPROCESSABLE", "Update is not a fast forward")
        repository.set_branch(branch, after)
        for pull in list(repository.pulls.values()):
            if (pull.head_branch, pull.from_fork, pull.state) == (branch, False, "open"):
                repository.push(pull, after)
                event = self._webhooks.pull_request_event(repository, pull, "synchronize")
                await self._webhooks.echo("pull_request", event)
        return {}

    def _repository(self, node_id: str) -> HostedRepository:
        for repository in self._repositories:
            if repository.node_id == node_id:
                return repository
        raise graphql_error("NOT_FOUND", "Could not resolve to a Repository")

    def _pulls(self) -> Iterator[HostedPull]:
        return (pull for repository in self._repositories for pull in repository.pulls.values())

    def _require(self, permission: str, level: str) -> None:
        try:
            self._grant.require(permission, level)
        except web.HTTPForbidden:
            raise graphql_error("FORBIDDEN", "Resource not accessible by integration") from None
