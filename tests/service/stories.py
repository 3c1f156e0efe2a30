"""One pull request in a repository of its own, and the state that it must end in."""

import base64
import json

from bot.sandbox.comments import add_comment
from tests.service.scenario import MAINTAINER, module, open_pull


class Story:
    def __init__(self, github):
        self.github = github
        self.hosted = github.create_repository("acme", f"library-{len(github.site.repositories)}")
        self.hosted.permissions[MAINTAINER] = "write"
        self.pull = open_pull(self.hosted)
        self.first_head = self.pull.head

    async def announce(self, action, guid=None):
        event = self.github.webhooks.pull_request_event(self.hosted, self.pull, action)
        return await self.github.webhooks.deliver("pull_request", event, guid)

    def write(self, command):
        """Returns the comment's event, not yet sent."""
        text = f"/superpattern {command}"
        comment = add_comment(self.github.site, self.pull, MAINTAINER, text, None)
        return self.github.webhooks.comment_event(self.hosted, self.pull, comment)

    @property
    def answers(self):
        return [each["body"] for each in self.pull.conversation if each["user"]["type"] == "Bot"]

    @property
    def checks(self):
        return [(run["head_sha"], run["conclusion"]) for run in self.hosted.check_runs]

    async def is_subject_of(self, request):
        if request.path.endswith("/access_tokens"):
            return json.loads(await request.read())["repository_ids"] == [self.hosted.id]
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme == "Basic":
            token = base64.b64decode(token).decode().partition(":")[2]
        grant = self.github.site.app.grants.get(token)
        return grant is not None and self.hosted.id in grant.repository_ids


class ReviewStory(Story):
    async def begin(self):
        return await self.announce("opened")

    def assert_ended_well(self, suggestions=1):
        assert (len(self.pull.reviews), len(self.pull.comments)) == (1, suggestions)
        assert "2 places are left" in self.pull.reviews[0]["body"]
        assert self.checks == [(self.pull.head, "neutral")]


class FixStory(Story):
    async def begin(self):
        return await self.github.webhooks.deliver(*self.write("fix"))

    def assert_ended_well(self):
        head = self.hosted.tip(self.pull.head_branch)
        assert [str(id) for id in self.hosted.git[head].parent_ids] == [self.first_head]
        assert self.hosted.read(head, "reports.py") == module("new_name").encode()
        [answer] = self.answers
        assert f" in {head}." in answer
        assert self.checks == [(head, "success")]
