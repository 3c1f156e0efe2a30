"""Writes one pull request's comments and reactions, and resolves its threads."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from bot.github.api import Api, Refused, raising_refusals
from bot.github.facts import Repository, Thread


class Conversation:
    def __init__(self, api: Api, repository: Repository, number: int) -> None:
        self._api = api
        self._root = repository.api_path
        self._number = number

    async def say(self, body: str, thread_id: int = 0) -> None:
        """In the thread if one is given and still takes replies; otherwise in the conversation."""
        if thread_id:
            url = f"{self._root}/pulls/{self._number}/comments/{thread_id}/replies"
            with suppress(Refused), raising_refusals():
                await self._api.post(url, data={"body": body})
                return
        await self._api.post(f"{self._root}/issues/{self._number}/comments", data={"body": body})

    async def acknowledge(self, comment_id: int, *, is_inline: bool) -> None:
        url = f"{self._url_of(comment_id, is_inline)}/reactions"
        # The comment may be gone, and GitHub may want Issues: write for this.
        with suppress(Refused), raising_refusals():
            await self._api.post(url, data={"content": "eyes"})

    async def text_of(self, comment_id: int, *, is_inline: bool) -> str:
        """Empty if the comment is gone."""
        found = await self._api.find(self._url_of(comment_id, is_inline), {})
        return str(found["body"] or "") if found else ""

    def _url_of(self, comment_id: int, is_inline: bool) -> str:
        return f"{self._root}/{'pulls' if is_inline else 'issues'}/comments/{comment_id}"

    async def resolve(self, threads: Sequence[Thread]) -> None:
        """All in one request."""
        ids = {f"t{n}": thread.node_id for n, thread in enumerate(threads)}
        parameters = ", ".join(f"${name}: ID!" for name in ids)
        calls = " ".join(
            f"{name}: resolveReviewThread(input: {{threadId: ${name}}}) {{ clientMutationId }}"
            for name in ids
        )
        await self._api.mutate(f"mutation({parameters}) {{ {calls} }}", **ids)
