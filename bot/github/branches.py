"""Makes commits, branches and pull requests. A write that GitHub turns down raises Refused."""

from __future__ import annotations

import base64

from bot.git.trees import FixedTree, TreeEntry
from bot.github.api import Api, Refused, raising_refusals
from bot.github.facts import Repository

# Unlike the REST call, this compares and swaps: it also fails if the branch was moved back.
MOVE_MUTATION = """
mutation($repository: ID!, $name: GitRefname!, $before: GitObjectID!, $after: GitObjectID!) {
  updateRefs(input: {
    repositoryId: $repository
    refUpdates: [{name: $name, beforeOid: $before, afterOid: $after, force: false}]
  }) { clientMutationId }
}"""


class Branches:
    def __init__(self, api: Api, repository: Repository) -> None:
        self._api = api
        self._repository = repository
        self._root = repository.api_path

    async def tip_of(self, name: str) -> str | None:
        found = await self._api.find(self._root + "/branches{/name*}", {"name": name.split("/")})
        # GitHub redirects a renamed branch's old name to its new one.
        if found is None or found["name"] != name:
            return None
        return str(found["commit"]["sha"])

    async def is_a_pull_requests_base(self, name: str) -> bool:
        url = self._root + "/pulls?state=open&per_page=1{&base}"
        return bool(await self._api.getitem(url, {"base": name}))

    async def pull_requests_into(self, name: str) -> list[int]:
        """The numbers of the 100 open ones that were updated last."""
        url = self._root + "/pulls?state=open&sort=updated&direction=desc&per_page=100{&base}"
        return [each["number"] for each in await self._api.getitem(url, {"base": name})]

    async def pull_request_from(self, name: str) -> int | None:
        """Its number, whether it is open or not."""
        url = self._root + "/pulls?state=all&per_page=1{&head}"
        found = await self._api.getitem(url, {"head": f"{self._repository.owner}:{name}"})
        return found[0]["number"] if found else None

    async def recent_commit_with(self, message_line: str, tip: str) -> str | None:
        commits = await self._api.getitem(f"{self._root}/commits?sha={tip}&per_page=100")
        matching = (c["sha"] for c in commits if message_line in c["commit"]["message"].split("\n"))
        return next(matching, None)

    async def create_commit(self, tree: FixedTree, parent: str, message: str) -> str:
        """No branch moves. With no author given, GitHub signs the commit as the App's."""
        with raising_refusals():
            entries = [await self._entry_data(entry) for entry in tree.entries]
            created = await self._api.post(
                f"{self._root}/git/trees", data={"base_tree": tree.base_id, "tree": entries}
            )
            # Equal ids prove that every byte, every mode and every other file is as intended.
            if created["sha"] != tree.id:
                raise Refused("it built other files than were sent")
            commit = await self._api.post(
                f"{self._root}/git/commits",
                data={"message": message, "tree": tree.id, "parents": [parent]},
            )
        return str(commit["sha"])

    async def _entry_data(self, entry: TreeEntry) -> dict[str, str]:
        """Text goes in the tree's own request, since each further write costs a second."""
        data = {"path": entry.path, "mode": f"{entry.mode:o}", "type": "blob"}
        try:
            return data | {"content": entry.content.decode()}
        except UnicodeDecodeError:
            blob = await self._api.post(
                f"{self._root}/git/blobs",
                data={"content": base64.b64encode(entry.content).decode(), "encoding": "base64"},
            )
            return data | {"sha": blob["sha"]}

    async def move(self, name: str, before: str, after: str) -> None:
        await self._api.mutate(
            MOVE_MUTATION,
            repository=self._repository.node_id,
            name=f"refs/heads/{name}",
            before=before,
            after=after,
        )

    async def create(self, name: str, commit: str) -> None:
        with raising_refusals():
            await self._api.post(
                f"{self._root}/git/refs", data={"ref": f"refs/heads/{name}", "sha": commit}
            )

    async def open_pull_request(self, head: str, base: str, title: str, body: str) -> int:
        with raising_refusals():
            pull = await self._api.post(
                f"{self._root}/pulls",
                data={"title": title, "head": head, "base": base, "body": body},
            )
        return int(pull["number"])
