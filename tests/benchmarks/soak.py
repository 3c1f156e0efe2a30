"""Mixed events and random faults against real processes; then every pull request is checked.

python -m tests.benchmarks.soak [--events 2000] [--repositories 50] [--seed 0]
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from aiohttp import web

from bot.sandbox.refusals import unprocessable
from bot.sandbox.stand_in import StandIn
from rules_store.inbox import Inbox
from rules_store.storage import StorageError, open_storage
from tests.benchmarks.soak_traffic import Traffic
from tests.redis_server import PERSISTENT, RedisServer
from tests.service.deployment import WEB, WORKER, Deployment, environment_for

EVENTS_PER_PROCESS_FAULT = 40
SHARE_OF_FAILING_REQUESTS = 0.01
MOST_BACKLOG = 60
READ_LAG, TOKEN_LAG = 1.0, 0.3  # seconds; each holds for half of the time
WAITS = {
    "bot.service.lag.LAG_SECONDS": 1.5,
    "bot.service.catch_up._OVERLAP_SECONDS": 10.0,  # or each restart of Redis would replay it all
}
CACHE_MB = 4  # less than the clones would take, so that some are dropped


class Chaos:
    def __init__(self, deployment, redis, chance):
        self.deployment, self.redis, self.chance = deployment, redis, chance
        self.struck, self._deck = Counter(), []

    async def start(self):
        """The first worker is never killed, so that a leak would show in it."""
        self.web, self.survivor, *self.workers = await asyncio.gather(
            self.deployment.start(WEB), *(self._start_worker(number) for number in range(3))
        )

    def _start_worker(self, number):
        folder = f"{self.deployment.environment['SUPERPATTERN_DATA_DIR']}/{number}"
        return self.deployment.start(WORKER, SUPERPATTERN_DATA_DIR=folder)

    def draw(self):
        if not self._deck:
            faults = [self.kill_web, self.kill_children, self.kill_redis, self.freeze_redis]
            faults += [self.fill_redis, self.kill_worker, self.deploy]
            self._deck = [*faults * 3, self.empty_redis, self.roll_redis_back]
            self.chance.shuffle(self._deck)
        self.struck[self._deck[-1].__name__] += 1
        return self._deck.pop()

    async def kill_web(self):
        await self.web.kill()
        self.web = await self.deployment.start(WEB)

    async def kill_worker(self):
        number = self.chance.randrange(2)
        await self.workers[number].kill()
        self.workers[number] = await self._start_worker(number + 1)

    async def deploy(self):
        number = self.chance.randrange(2)
        old = self.web, self.workers[number]
        self.web, self.workers[number] = await asyncio.gather(
            self.deployment.start(WEB), self._start_worker(number + 1)
        )
        await asyncio.gather(*(each.terminate() for each in old))

    async def kill_children(self):
        self.chance.choice(self.workers).signal_descendants(signal.SIGKILL)

    async def kill_redis(self):
        await self._for_a_while(self.redis.kill, self.redis.start)

    async def freeze_redis(self):
        await self._for_a_while(self.redis.freeze, self.redis.thaw)

    async def fill_redis(self):
        await self._for_a_while(self.redis.fill, self.redis.make_room)

    async def empty_redis(self):
        self.redis.empty()

    async def roll_redis_back(self):
        """It restarts from its files as they were a few seconds ago."""
        files, copy = Path(self.redis.folder, "appendonlydir"), Path(self.redis.folder, "earlier")
        self.redis.freeze()
        shutil.copytree(files, copy)
        self.redis.thaw()
        await asyncio.sleep(self.chance.uniform(2, 5))
        self.redis.kill()
        shutil.rmtree(files)
        shutil.move(copy, files)
        self.redis.start()

    async def _for_a_while(self, fail, recover):
        fail()
        await asyncio.sleep(self.chance.uniform(0.5, 4))
        recover()

    async def fail_some_requests(self, request, handler):
        is_log = "/hook/" in request.path  # a replay reads it thousands of times in a row
        if self.chance.random() >= SHARE_OF_FAILING_REQUESTS / (10 if is_log else 1):
            return await handler(request)
        kind = self.chance.choice(("500", "502 after", "hang up after", "401", "403", "429"))
        if b'"side"' in await request.read():
            self.struck["GitHub 422"] += 1
            raise unprocessable("Line could not be resolved")
        self.struck[f"GitHub {kind}"] += 1
        if kind.endswith("after"):
            await handler(request)
            if kind == "hang up after" and request.transport:
                request.transport.abort()
            raise web.HTTPBadGateway
        return web.json_response({"message": kind}, status=int(kind), headers={"retry-after": "1"})


def megabytes_in(folder):
    blocks = 0
    for parent, folders, files in os.walk(folder):  # unlike rglob, it bears a folder's removal
        for name in (*folders, *files):
            with suppress(FileNotFoundError):
                blocks += Path(parent, name).stat().st_blocks
    return blocks * 512 / 2**20


def print_sample(events, started, chaos, folder):
    worker = psutil.Process(chaos.survivor.process.pid)
    redis = chaos.redis.command("INFO")
    print(
        f"{events:6} {time.monotonic() - started:7.0f} {worker.memory_info().rss / 2**20:9.1f}"
        f" {worker.num_fds():5} {megabytes_in(folder / 'data/0'):8.1f}"
        f" {redis['used_memory'] / 2**20:8.1f} {redis['connected_clients'] - 2:11}",  # not our two
        flush=True,
    )


async def wait_for_room(inbox):
    with suppress(StorageError):
        while len(await inbox.all_waiting()) > MOST_BACKLOG:  # noqa: ASYNC110
            await asyncio.sleep(0.3)


async def act_until(traffic, events):
    while traffic.sent < events:
        await traffic.act()
        await asyncio.sleep(0.02)


async def soak(arguments, folder, redis):
    chance, github = random.Random(arguments.seed), StandIn(folder / "github")
    async with github.serving(), open_storage(redis.url, folder) as storage:
        environment = environment_for(github, folder / "data", redis.url)
        environment["SUPERPATTERN_CACHE_MB"] = str(CACHE_MB)
        environment["HURRIED_WAITS"] = json.dumps(WAITS)
        async with Deployment(github, environment).running() as deployment:
            traffic = Traffic(github, arguments.repositories, chance)
            chaos, started = Chaos(deployment, redis, chance), time.monotonic()
            github.around_every_request.append(chaos.fail_some_requests)
            await chaos.start()
            print("events seconds worker MB files cache MB Redis MB connections")
            problems = set()

            async def check():
                await traffic.send_the_late()
                await deployment.settle()
                problems.update(await traffic.problems(storage))

            for step in range(1, arguments.events // EVENTS_PER_PROCESS_FAULT + 1):
                github.site.read_lag = READ_LAG * (step // 2 % 2)
                github.site.app.token_lag = TOKEN_LAG * (step % 2)
                if (fault := chaos.draw()) == chaos.empty_redis:
                    await check()  # the replay would cover up what was lost so far
                await act_until(traffic, (step - 0.5) * EVENTS_PER_PROCESS_FAULT)
                await asyncio.gather(fault(), act_until(traffic, step * EVENTS_PER_PROCESS_FAULT))
                await wait_for_room(Inbox(storage))
                if step % 5 == 0:
                    print_sample(traffic.sent, started, chaos, folder)
            await check()
            print_sample(traffic.sent, started, chaos, folder)
    return report(traffic, chaos, sorted(problems))


def report(traffic, chaos, problems):
    log = chaos.deployment.github.webhooks.log
    print("faults:", dict(sorted(chaos.struck.items())))
    print("actions:", dict(sorted(traffic.actions.items())))
    print("answers to deliveries:", dict(Counter(each.summary["status_code"] for each in log)))
    ends = ("reviewed", "job failed", "job abandoned", "job dropped")
    print("jobs:", {event: len(chaos.deployment.entries(event)) for event in ends})
    for kind, text in problems:
        print(kind, text)
    counts = Counter(kind for kind, _ in problems)
    print(
        f"{len(traffic.pulls)} pull requests: {counts['lost']} lost, {counts['twice']} duplicated"
    )
    return bool(problems)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=2000)
    parser.add_argument("--repositories", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder, *PERSISTENT) as redis:
        return asyncio.run(soak(arguments, Path(folder), redis))


if __name__ == "__main__":
    sys.exit(main())
