"""What people do to pull requests during the soak, and the state that must follow from it."""

import uuid
from collections import Counter
from dataclasses import dataclass, field

from bot.github.decisions import Receipt
from bot.sandbox.comments import add_comment
from rules_store.ancestry import AncestryStore
from rules_store.history import HistoryStore
from tests.service.scenario import BASE, CHANGE, MAINTAINER, holding_of

INSTALLATIONS = 5
SHARE_SENT_TWICE = SHARE_SENT_LATE = 0.08
COMMANDS = ("fix", "fix", "help", "status", "review", "pause", "resume", "resume")


@dataclass
class Watched:
    hosted: object
    pull: object
    is_quiet: bool
    commands: dict = field(default_factory=dict)  # by the comment's id

    @property
    def is_paused(self):
        return [each for each in self.commands.values() if each in ("pause", "resume")][-1:] == [
            "pause"
        ]

    def problems(self):
        pull, name = self.pull, f"{self.hosted.full_name}#{self.pull.number}"
        answers = Counter(r.cause for c in pull.conversation if (r := Receipt.read(c["body"])))
        for id, command in self.commands.items():
            if (count := answers[f"conversation-{id}"]) != 1:
                yield "twice" if count else "lost", f"{name}: {count} answers to {command}"
        runs = [r for r in self.hosted.check_runs if r["external_id"].startswith(f"{pull.number}:")]
        messages = [each.message for each in self.hosted.git.walk(pull.head)]
        for what, items in {
            "review": [None for _ in pull.reviews],
            "suggestion": [None for _ in pull.comments],
            "check run": [(run["head_sha"], run["external_id"]) for run in runs],
            "fix": [each for each in messages if "Superpattern-Request" in each],
        }.items():
            if len(items) != len(set(items)):
                yield "twice", f"{name}: a {what}"
        if pull.state == "open" and not self.is_paused and (wrong := self._wrong_review(runs)):
            yield "lost", f"{name}: {wrong}"

    def _wrong_review(self, runs):
        pull = self.pull
        has_missed = not self.is_quiet and b"old_name" in self.hosted.read(pull.head, "reports.py")
        outcomes = [run["output"]["title"] for run in runs if run["head_sha"] == pull.head]
        expected = "This pull request leaves 2 places unfinished" if has_missed else "No findings"
        if not "".join(outcomes[-1:]).startswith(expected):
            return f"the head's check runs are {outcomes}"
        summary = pull.reviews[0]["body"] if pull.reviews else ""
        if has_missed != (f"{pull.head}/reports.py" in summary) or has_missed != ("[ ]" in summary):
            return "the review is not about the head"
        return None


class Traffic:
    def __init__(self, github, repositories, chance):
        self.github, self.chance = github, chance
        self.sent, self.actions, self.pulls, self._late = 0, Counter(), [], []
        self.installed = set()
        for number in range(repositories):
            hosted = github.create_repository("acme", f"library-{number}")
            # Half of the repositories, and so of the events, are one busy installation's.
            hosted.installation_id = 1 if number % 2 else 2 + number // 2 % (INSTALLATIONS - 1)
            hosted.permissions[MAINTAINER] = "write"
            hosted.set_branch("main", hosted.commit(BASE))

    async def act(self):
        weights = {self.open: 20, self.push: 25, self.force_push: 10, self.command: 25}
        weights |= {self.close: 10, self.reopen: 3, self.rename: 2, self.burst: 1}
        weights |= {self.edit: 8, self.merge: 4, self.install: 1}
        [action] = (
            self.chance.choices(list(weights), weights.values()) if self.pulls else [self.open]
        )
        self.actions[action.__name__] += 1
        await action(self.chance.choice(self.pulls[-100:] or [None]))
        if self._late and self.chance.random() < SHARE_SENT_LATE * 2:
            await self._deliver(*self._late.pop(self.chance.randrange(len(self._late))))

    async def open(self, _):
        hosted = self.chance.choice(self.github.site.repositories)
        is_quiet = self.chance.random() < 0.4
        pull = hosted.open_pull(self._first_commit(hosted, is_quiet))
        self.pulls.append(Watched(hosted, pull, is_quiet))
        await self._announce(self.pulls[-1], "opened")

    async def push(self, watched):
        await self._move(watched, watched.hosted.commit(self._filler(), watched.pull.head))

    async def force_push(self, watched):
        await self._move(watched, self._first_commit(watched.hosted, watched.is_quiet))

    async def burst(self, watched):
        for _ in range(20):
            await self.push(watched)

    async def command(self, watched):
        hosted, pull, command = watched.hosted, watched.pull, self.chance.choice(COMMANDS)
        comment = add_comment(self.github.site, pull, MAINTAINER, f"/superpattern {command}", None)
        watched.commands[comment["id"]] = command
        await self._send(*self.github.webhooks.comment_event(hosted, pull, comment))

    async def edit(self, watched):
        """Someone adds a line to one of the App's texts."""
        posts = (*watched.pull.reviews, *watched.pull.conversation)
        if own := [each for each in posts if each["user"]["type"] == "Bot"]:
            post = self.chance.choice(own)
            post["body"] += "\r\n\r\nEdited by a maintainer."
            self.github.site.note_write(post)

    async def merge(self, watched):
        """Only a quiet one, so that the others in its repository keep their findings."""
        if watched.is_quiet and watched.pull.state == "open":
            watched.hosted.merge(watched.pull, squash=True)
            await self._announce(watched, "closed")

    async def install(self, watched):
        hosted = watched.hosted
        self.installed.add(hosted.id)
        await self._send(
            *self.github.webhooks.installation_event(hosted.installation_id, "added", [hosted])
        )

    async def close(self, watched):
        if watched.pull.state == "open":
            watched.pull.state = "closed"
            await self._announce(watched, "closed")

    async def reopen(self, watched):
        if watched.pull.state == "closed" and not watched.pull.merge_commit:
            watched.pull.state = "open"
            await self._announce(watched, "reopened")

    async def rename(self, watched):
        watched.hosted.move_to("acme", f"renamed-{self.actions['rename']}")

    async def send_the_late(self):
        while self._late:
            await self._deliver(*self._late.pop())

    async def problems(self, storage):
        found = [problem for watched in self.pulls for problem in watched.problems()]
        for hosted in self.github.site.repositories:
            key = holding_of(hosted).key
            start = await AncestryStore(storage, key).start()
            if hosted.id in self.installed and not (start and start.is_learnt):
                found.append(("lost", f"{hosted.full_name}: its history was not learnt"))
            merges = {pull.merge_commit for pull in hosted.pulls.values()} - {None}
            if unlearnt := merges - await HistoryStore(storage, key).mined_commits():
                found.append(("lost", f"{hosted.full_name}: {len(unlearnt)} merges not learnt"))
        return found

    def _filler(self):
        return {f"{self.chance.random()}.txt": ""}  # so that merges do not conflict

    def _first_commit(self, hosted, is_quiet):
        return hosted.commit(self._filler() | ({} if is_quiet else CHANGE), hosted.tip("main"))

    async def _move(self, watched, head):
        if watched.pull.state == "open":
            watched.hosted.push(watched.pull, head)
            await self._announce(watched, "synchronize")

    async def _announce(self, watched, action):
        event = self.github.webhooks.pull_request_event(watched.hosted, watched.pull, action)
        await self._send("pull_request", event)

    async def _send(self, name, payload):
        event, luck = (name, payload, str(uuid.uuid4())), self.chance.random()
        if luck < SHARE_SENT_LATE + SHARE_SENT_TWICE:
            self._late.append(event)
        if luck >= SHARE_SENT_LATE:
            await self._deliver(*event)

    async def _deliver(self, *event):
        self.sent += 1
        await self.github.webhooks.deliver(*event)
