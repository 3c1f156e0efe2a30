"""Reads and writes one pull request's comments, threads and reactions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from bot.github.api import Api, Refused, raising_refusals
from bot.github.facts import OwnComment, Repository, Thread

_MOST_NODES = 100

THREADS_QUERY = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved comments(first: 1) { totalCount nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}"""
THUMBS_QUERY = """
query($ids: [ID!]!) {
  nodes(ids: $ids) {
    id
    ... on Reactable { reactions(content: THUMBS_DOWN, first: 10) { nodes { user { login } } } }
  }
}"""
RESOLVE_MUTATION = """
mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { clientMutationId } }"""


class Conversation:
    def __init__(self, api: Api, repository: Repository, number: int, app_login: str) -> None:
        self._api = api
        self._repository = repository
        self._number = number
        self._app_login = app_login
        self._comments_url = f"{repository.api_path}/issues/{number}/comments"
        self._inline_url = f"{repository.api_path}/pulls/{number}/comments"

    async def own_comments(self) -> list[OwnComment]:
        return [
            OwnComment(comment["id"], comment["node_id"], comment["body"])
            for url in (self._comments_url, self._inline_url)
            async for comment in self._api.getiter(f"{url}?per_page=100")
            if comment["user"] and comment["user"]["login"] == self._app_login
        ]

    async def say(self, body: str, thread_id: int = 0) -> None:
        """In the thread if one is given and still takes replies; otherwise in the conversation."""
        if thread_id:
            with suppress(Refused), raising_refusals():
                await self._api.post(f"{self._inline_url}/{thread_id}/replies", data={"body": body})
                return
        await self._api.post(self._comments_url, data={"body": body})

    async def acknowledge(self, comment_id: int, *, is_inline: bool) -> None:
        kind = "pulls" if is_inline else "issues"
        url = f"{self._repository.api_path}/{kind}/comments/{comment_id}/reactions"
        # The comment may be gone, and GitHub may want Issues: write for this.
        with suppress(Refused), raising_refusals():
            await self._api.post(url, data={"content": "eyes"})

    async def threads(self) -> list[Thread]:
        threads: list[Thread] = []
        cursor = None
        while True:
            data = await self._api.run_graphql(
                THREADS_QUERY,
                owner=self._repository.owner,
                name=self._repository.name,
                number=self._number,
                after=cursor,
            )
            page = data["repository"]["pullRequest"]["reviewThreads"]
            threads += [
                Thread(
                    each["id"], first["id"], each["isResolved"], each["comments"]["totalCount"] > 1
                )
                for each in page["nodes"]
                for first in each["comments"]["nodes"]
            ]
            if not page["pageInfo"]["hasNextPage"]:
                return threads
            cursor = page["pageInfo"]["endCursor"]

    async def resolve(self, thread: Thread) -> None:
        await self._api.run_graphql(RESOLVE_MUTATION, id=thread.node_id)

    async def thumbs_down(self, node_ids: Sequence[str]) -> dict[str, list[str]]:
        """Who gave one, by review or comment. Reactions have no webhook."""
        if not node_ids:
            return {}
        data = await self._api.run_graphql(THUMBS_QUERY, ids=node_ids[:_MOST_NODES])
        return {
            node["id"]: [
                each["user"]["login"] for each in node["reactions"]["nodes"] if each["user"]
            ]
            for node in data["nodes"]
        }
