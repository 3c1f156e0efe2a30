"""A pull request that renames a library call three times and misses two places."""

import re

from aiohttp import web

from bot.sandbox.hosting import CONTRIBUTOR
from bot.sandbox.rest import check_run_json
from rules_store.holdings import Holding
from rules_store.patterns import PatternStore

MAINTAINER, AUTHOR, STRANGER = "maintainer", CONTRIBUTOR, "stranger"


def module(*calls):
    functions = (
        f"def step_{number}(path):\n    return paths.{call}(path)\n"
        for number, call in enumerate(calls)
    )
    return "import paths\n\n\n" + "\n".join(functions)


BASE = {"jobs.py": module(*["old_name"] * 4), "reports.py": module("old_name")}
# The last call in jobs.py is within three lines of an edit, so it lies inside the hunk.
CHANGE = {"jobs.py": module("new_name", "new_name", "new_name", "old_name")}


def open_pull(hosted, **options):
    base = hosted.commit(BASE)
    hosted.set_branch("main", base)
    return hosted.open_pull(hosted.commit(CHANGE, base), **options)


def holding_of(hosted):
    return Holding(hosted.id, hosted.installation_id)


class Scene:
    """A repository with the App installed, and the latest pull request that was opened on it."""

    def __init__(self, app, hosted):
        self.app, self.hosted, self.github = app, hosted, app.github

    def open(self, settings=None, extra=None, **options):
        """The App is not told. `extra` files are on the base."""
        files = {**BASE, **(extra or {})}
        if settings is not None:
            files[".github/superpattern.yml"] = settings
        base = self.hosted.commit(files)
        self.hosted.set_branch("main", base)
        self.pull = self.hosted.open_pull(self.hosted.commit(CHANGE, base), **options)
        return self.pull

    async def reviewed(self, *arguments, **options):
        self.open(*arguments, **options)
        await self.announce("opened")
        return self.pull

    def land(self, files, branch="main"):
        """A commit that is pushed straight to the branch."""
        commit = self.hosted.commit(files, self.hosted.tip(branch))
        self.hosted.set_branch(branch, commit)
        return commit

    async def propose(self, files, branch="main"):
        head = self.hosted.commit(files, self.hosted.tip(branch))
        self.pull = self.hosted.open_pull(head, branch)
        await self.announce("opened")
        return self.pull

    async def tell_of_installation(self, action, *repositories):
        id = self.hosted.installation_id
        await self.app.send(*self.github.webhooks.installation_event(id, action, repositories))

    async def learnt(self):
        return await PatternStore(self.app.service.storage, holding_of(self.hosted).key).all()

    async def announce(self, action):
        await self.app.announce(self.hosted, self.pull, action)

    async def push(self, files):
        self.hosted.push(self.pull, self.hosted.commit(files, self.pull.head))
        await self.announce("synchronize")

    async def merge(self, **options):
        self.hosted.merge(self.pull, **options)
        await self.announce("closed")

    async def say(self, who, text, thread=None):
        """Returns the App's one answer without its marker, or None."""
        comments = self.pull.comments if thread else self.pull.conversation
        body = text if text[0] in "/@>" else f"/superpattern {text}"
        self.comment = await self.app.comment(self.hosted, self.pull, who, body, thread)
        answers = comments[comments.index(self.comment) + 1 :]
        assert len(answers) <= 1
        return answers[0]["body"].rpartition("\n\n<!--")[0] if answers else None

    async def click(self, who, button=None):
        """A button of the latest check run; with none, its re-run."""
        action = "requested_action" if button else "rerequested"
        event = self.github.webhooks.event(
            self.hosted, action, who, check_run=check_run_json(self.check)
        )
        if button:
            [identifier] = [a["identifier"] for a in self.check["actions"] if a["label"] == button]
            event["requested_action"] = {"identifier": identifier}
        await self.app.send("check_run", event)

    @property
    def check(self):
        return self.hosted.check_runs[-1]

    @property
    def summary(self):
        return self.pull.reviews[0]["body"]

    @property
    def reactions(self):
        """On the last comment that a person made."""
        return {content for _, content in self.github.site.reactions[self.comment["node_id"]]}

    def id_of(self, text, body=None):
        """As a person finds it: in the review's table of ids, in the row that has `text`."""
        row = rf"{re.escape(text)}.*\| `/superpattern ignore (\S+)` \|"
        return re.search(row, body or self.summary)[1]

    def commits_since(self, commit):
        walker = self.hosted.git.walk(self.hosted.tip(self.pull.head_branch))
        walker.hide(commit)
        return list(walker)


async def fail_afterwards(request, handler):
    """An interceptor: the write goes through, and the answer says that it failed."""
    await handler(request)
    raise web.HTTPBadGateway
