"""One `serve` learns a real repository's history while pull requests keep coming.

python -m tests.benchmarks.soak_learning CLONE [--files N]

With --files, the first 20 pull requests also edit that many of the repository's source files.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pygit2

from bot.git.repository import open_repository
from bot.sandbox.comments import add_comment
from bot.sandbox.stand_in import StandIn
from tests.redis_server import RedisServer
from tests.service.deployment import SERVE, Deployment, environment_for, until
from tests.service.scenario import BASE, CHANGE, MAINTAINER

REVIEWS = 5
LARGE_REVIEWS = 20
SECONDS_BETWEEN_REVIEWS = 2


class Bench:
    def __init__(self, github, server, clone, files):
        self.github, self.server, self.megabytes, self.answer_seconds = github, server, [], []
        source = open_repository(clone)
        self.hosted = github.create_repository("acme", "library")
        self.hosted.borrow_objects(source)
        self.hosted.permissions[MAINTAINER] = "write"
        self.hosted.set_branch("main", self.hosted.commit(BASE, str(source.head.target)))
        (index := pygit2.Index()).read_tree(source.head.peel(pygit2.Tree))
        code = {e.path: source[e.id].data for e in index if e.path.endswith((".py", ".ts", ".tsx"))}
        chosen = random.Random(0).sample(sorted(code), files)
        self.edits = {path: code[path] + b"\nprint(1)\n" for path in chosen}

    async def watch(self):
        while True:
            with suppress(psutil.NoSuchProcess):
                family = [psutil.Process(self.server.process.pid), *self.server.descendants]
                self.megabytes.append(sum(each.memory_full_info().pss for each in family) / 2**20)
            started = time.monotonic()
            await self.github.webhooks.deliver("ping", {})
            self.answer_seconds.append(time.monotonic() - started)
            await asyncio.sleep(0.05)

    async def timed(self, event, payload, count):
        before, started = count(), time.monotonic()
        await self.github.webhooks.deliver(event, payload)
        await until(lambda: count() > before)
        return time.monotonic() - started

    async def announce(self, action, count):
        event = self.github.webhooks.pull_request_event(self.hosted, self.pull, action)
        return await self.timed("pull_request", event, count)

    async def review(self):
        hosted = self.hosted
        files = (
            CHANGE
            | (self.edits if len(hosted.pulls) < LARGE_REVIEWS else {})
            | {"notes.txt": str(len(hosted.pulls))}
        )
        self.pull = hosted.open_pull(hosted.commit(files, hosted.tip("main")))
        seconds = await self.announce("opened", lambda: len(hosted.check_runs))
        await asyncio.sleep(SECONDS_BETWEEN_REVIEWS)
        return seconds

    async def merge(self):
        self.hosted.merge(self.pull, squash=True)
        return await self.announce("closed", lambda: len(self.server.entries("merge learnt")))

    async def status(self):
        comment = add_comment(self.github.site, self.pull, MAINTAINER, "/superpattern status", None)
        event = self.github.webhooks.comment_event(self.hosted, self.pull, comment)
        return await self.timed(*event, lambda: len(self.pull.conversation))


async def measure(bench, redis):
    reviews = {"before": [await bench.review() for _ in range(REVIEWS)]}
    empty = redis.command("INFO")["used_memory"]
    event = bench.github.webhooks.installation_event(77, "created", [bench.hosted])
    learning = asyncio.create_task(
        bench.timed(*event, lambda: len(bench.server.entries("history learnt")))
    )
    reviews["meanwhile"] = []
    while not learning.done():
        reviews["meanwhile"].append(await bench.review())
    reviews["afterwards"] = [await bench.review() for _ in range(REVIEWS)]
    commits = bench.server.entries("history learnt")[0]["commits"]
    stored = (redis.command("INFO")["used_memory"] - empty) / 2**20
    print(f"learnt {commits} commits in {learning.result():.0f} s; {stored:.1f} MB in Redis")
    for when, seconds in reviews.items():
        print(f"review {when}: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f}")
    print(f"status: {await bench.status():.1f} s; learning a merge: {await bench.merge():.1f} s")
    print("check runs:", Counter(run["output"]["title"] for run in bench.hosted.check_runs))
    print(f"peak memory: {max(bench.megabytes):.0f} MB")
    print(f"slowest answer to a webhook: {max(bench.answer_seconds) * 1000:.0f} ms")
    print("failed attempts:", [each["error"][:40] for each in bench.server.entries("job failed")])


async def run(arguments, folder, redis):
    github = StandIn(folder / "github")
    async with github.serving():
        environment = environment_for(github, folder / "data", redis.url)
        async with Deployment(github, environment, module="bot").running() as deployment:
            server = await deployment.start(SERVE)
            await server.logged("caught up")
            bench = Bench(github, server, arguments.clone, arguments.files)
            watching = asyncio.create_task(bench.watch())
            await measure(bench, redis)
            watching.cancel()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--files", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        asyncio.run(run(arguments, Path(folder), redis))


if __name__ == "__main__":
    main()
