"""The REST calls for comments and reactions."""

from __future__ import annotations

from aiohttp import web

from bot.sandbox import bodies
from bot.sandbox.hosting import HostedPull, JsonObject
from bot.sandbox.refusals import not_found, unprocessable
from bot.sandbox.site import PULL_ROUTE, REPOSITORY_ROUTE, Site
from bot.sandbox.webhooks import Webhooks


def add_comment(
    site: Site, pull: HostedPull, author: str, body: str, thread: JsonObject | None
) -> JsonObject:
    comment = site.new_comment(author, body)
    if thread:
        comment |= {"path": thread["path"], "line": thread["line"], "in_reply_to_id": thread["id"]}
    (pull.comments if thread else pull.conversation).append(comment)
    return comment


class CommentsApi:
    def __init__(self, site: Site, webhooks: Webhooks) -> None:
        self._site = site
        self._webhooks = webhooks

    def routes(self) -> list[web.RouteDef]:
        conversation = REPOSITORY_ROUTE + r"/issues/{number:\d+}/comments"
        comment = REPOSITORY_ROUTE + r"/{kind:issues|pulls}/comments/{id:\d+}"
        return [
            web.post(conversation, self._comment),
            web.post(PULL_ROUTE + r"/comments/{id:\d+}/replies", self._comment),
            web.get(comment, self._get_comment),
            web.post(comment + "/reactions", self._react),
        ]

    async def _comment(self, request: web.Request) -> web.Response:
        repository, pull = self._site.pull_for(request, "write")
        text = await bodies.read_body(request, bodies.Text)
        thread = _named_in(request, pull.comments) if "id" in request.match_info else None
        if thread and "in_reply_to_id" in thread:
            raise unprocessable("Replies to replies are not supported")
        comment = add_comment(self._site, pull, self._site.app.login, text.body, thread)
        await self._webhooks.echo(*self._webhooks.comment_event(repository, pull, comment))
        return web.json_response(comment, status=201)

    async def _get_comment(self, request: web.Request) -> web.Response:
        comment = _named_in(request, self._site.as_listed(self._comments(request, "read")))
        return web.json_response({"id": comment["id"], "body": comment["body"]})

    def _comments(self, request: web.Request, level: str) -> list[JsonObject]:
        pulls = self._site.repository_for(request, "pull_requests", level).pulls.values()
        is_inline = request.match_info["kind"] == "pulls"
        return [c for pull in pulls for c in (pull.comments if is_inline else pull.conversation)]

    async def _react(self, request: web.Request) -> web.Response:
        comment = _named_in(request, self._comments(request, "write"))
        reactions = self._site.reactions[comment["node_id"]]
        new = await bodies.read_body(request, bodies.NewReaction)
        status = 200 if (self._site.app.login, new.content) in reactions else 201
        reactions.add((self._site.app.login, new.content))
        return web.json_response({"content": new.content}, status=status)


def _named_in(request: web.Request, comments: list[JsonObject]) -> JsonObject:
    for comment in comments:
        if comment["id"] == int(request.match_info["id"]):
            return comment
    raise not_found()
