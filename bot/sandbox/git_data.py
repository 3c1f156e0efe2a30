"""The REST calls that read and write a repository's files, commits and branches."""

from __future__ import annotations

import base64

import pygit2
from aiohttp import web
from pygit2.enums import FileMode, SortMode

from bot.sandbox import bodies
from bot.sandbox.hosting import DEFAULT_BRANCH, HostedRepository
from bot.sandbox.paging import page_of
from bot.sandbox.refusals import not_found, unprocessable
from bot.sandbox.site import REPOSITORY_ROUTE, Site, commit_json
from bot.sandbox.webhooks import Webhooks


class GitDataApi:
    def __init__(self, site: Site, webhooks: Webhooks) -> None:
        self._site = site
        self._webhooks = webhooks

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(REPOSITORY_ROUTE + "/branches/{branch:.+}", self._get_branch),
            web.get(REPOSITORY_ROUTE + "/commits", self._list_commits),
            web.get(REPOSITORY_ROUTE + "/git/commits/{sha}", self._get_commit),
            web.post(REPOSITORY_ROUTE + "/git/blobs", self._create_blob),
            web.post(REPOSITORY_ROUTE + "/git/trees", self._create_tree),
            web.post(REPOSITORY_ROUTE + "/git/commits", self._create_commit),
            web.post(REPOSITORY_ROUTE + "/git/refs", self._create_ref),
            web.post(REPOSITORY_ROUTE + "/pulls", self._create_pull),
        ]

    async def _get_branch(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "read")
        name = request.match_info["branch"]
        if not (tip := repository.tip(name)):
            raise not_found()
        protected = repository.has_ruleset or name in repository.protected_branches
        return web.json_response({"name": name, "commit": {"sha": tip}, "protected": protected})

    async def _list_commits(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "read")
        if not (tip := repository.resolve(request.query.get("sha", DEFAULT_BRANCH))):
            raise not_found()
        commits = repository.git.walk(tip, SortMode.TOPOLOGICAL | SortMode.TIME)
        return page_of(request, list(map(commit_json, commits)))

    async def _get_commit(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "read")
        if not (sha := repository.resolve(request.match_info["sha"])):
            raise not_found()
        parents = repository.git[sha].peel(pygit2.Commit).parent_ids
        return web.json_response({"sha": sha, "parents": [{"sha": str(id)} for id in parents]})

    async def _create_blob(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "write")
        new = await bodies.read_body(request, bodies.NewBlob)
        content = (
            base64.b64decode(new.content) if new.encoding == "base64" else new.content.encode()
        )
        return _created(str(repository.git.create_blob(content)))

    async def _create_tree(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "write")
        new = await bodies.read_body(request, bodies.NewTree)
        _require_objects(repository, new.base_tree, *(item.sha for item in new.tree))
        if any(item.path.startswith(".github/workflows/") for item in new.tree):
            self._site.repository_for(request, "workflows", "write")
        entries = [
            pygit2.IndexEntry(
                item.path,
                pygit2.Oid(hex=item.sha)
                if item.sha
                else repository.git.create_blob((item.content or "").encode()),
                FileMode(int(item.mode, 8)),
            )
            for item in new.tree
        ]
        return _created(repository.tree_with(entries, new.base_tree))

    async def _create_commit(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "write")
        new = await bodies.read_body(request, bodies.NewCommit)
        _require_objects(repository, new.tree, *new.parents)
        author = pygit2.Signature(self._site.app.login, "app@example.com")
        return _created(repository.commit_tree(new.tree, new.parents, new.message, author))

    async def _create_ref(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "write")
        new = await bodies.read_body(request, bodies.NewRef)
        _require_objects(repository, new.sha)
        if new.ref in repository.git.references:
            raise unprocessable("Reference already exists")
        repository.git.references.create(new.ref, new.sha)
        return web.json_response({"ref": new.ref, "object": {"sha": new.sha}}, status=201)

    async def _create_pull(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "pull_requests", "write")
        new = await bodies.read_body(request, bodies.NewPull)
        head, base = repository.tip(new.head), repository.tip(new.base)
        if not (head and base) or repository.merge_base(head, base) == head:
            raise unprocessable(f"No commits between {new.base} and {new.head}")
        for other in repository.pulls.values():
            if (other.state, other.head_branch, other.base_branch) == ("open", new.head, new.base):
                raise unprocessable(f"A pull request already exists for {new.head}")
        pull = repository.open_pull(
            head, new.base, head_branch=new.head, author=self._site.app.login
        )
        pull.title, pull.body = new.title, new.body
        event = self._webhooks.pull_request_event(repository, pull, "opened")
        await self._webhooks.echo("pull_request", event)
        return web.json_response(event["pull_request"], status=201)


def _require_objects(repository: HostedRepository, *ids: str | None) -> None:
    for id in filter(None, ids):
        if id not in repository.git:
            raise unprocessable(f"{id} is not a valid object")


def _created(sha: str) -> web.Response:
    return web.json_response({"sha": sha}, status=201)
