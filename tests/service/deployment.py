"""The service as real processes, for the tests of faults and for the benchmarks."""

import asyncio
import json
import os
import signal
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import psutil

from bot.sandbox.stand_in import LOOPBACK
from rules_store.catch_up import CatchUpStore
from rules_store.inbox import Inbox
from rules_store.storage import open_storage

SERVE, WEB, WORKER = ("serve",), ("serve", "--no-worker"), ("worker",)
ROOT = Path(__file__).parents[2]


def environment_for(github, data_dir, redis_url=None):
    """What an operator would set."""
    app = github.site.app
    return {
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_PRIVATE_KEY": app.private_key,
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
        "GITHUB_API_URL": github.site.api_url,
        "REDIS_URL": redis_url or "",
        "PORT": "0",
        "SUPERPATTERN_DATA_DIR": str(data_dir),
    }


async def until(condition):
    while not (result := condition()):  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    return result


class Process:
    def __init__(self, role, process):
        self.role, self.process, self.lines, self.log = role, process, [], []
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self.process.stderr:
            self.lines.append(line.decode())
            with suppress(ValueError):
                self.log.append(json.loads(line))

    def entries(self, event):
        return [entry for entry in self.log if entry["event"] == event]

    async def logged(self, event):
        await until(lambda: self.entries(event) or self._reading.done())
        assert self.entries(event), f"it ended without logging {event!r}: {self.lines}"
        return self.entries(event)[-1]

    @property
    def descendants(self):
        try:
            return psutil.Process(self.process.pid).children(recursive=True)
        except psutil.NoSuchProcess:
            return []

    def signal_descendants(self, number):
        for each in self.descendants:
            with suppress(psutil.NoSuchProcess):
                each.send_signal(number)

    async def kill(self):
        """Only the process itself. Its log ends once its children have gone too."""
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.ended()

    async def terminate(self):
        """As on Heroku, every process of the dyno gets the signal."""
        self.process.terminate()
        self.signal_descendants(signal.SIGTERM)
        return await self.ended()

    async def ended(self):
        await asyncio.shield(self._reading)
        return await self.process.wait()


class Deployment:
    def __init__(self, github, environment, module="tests.service.hurried"):
        self.github, self.environment, self.module = github, environment, module
        self.processes = []

    async def launch(self, role, **changes):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", self.module, *role, "--host", LOOPBACK),
            env={**os.environ, **self.environment, **changes},
            cwd=ROOT,
            stderr=PIPE,
        )
        self.processes.append(Process(role, process))
        return self.processes[-1]

    async def start(self, role, **changes):
        process = await self.launch(role, **changes)
        process.url = f"http://{LOOPBACK}:{(await process.logged('started'))['port']}"
        if role != WORKER:
            self.github.webhooks.url = f"{process.url}/webhook"
        return process

    async def start_all(self):
        """The one that receives, and the one that works: the same on the embedded store."""
        if self.environment["REDIS_URL"]:
            return await asyncio.gather(self.start(WEB), self.start(WORKER))
        return [await self.start(SERVE)] * 2

    async def settle(self):
        """Until every event so far has been caught up with and worked off."""
        redis_url, folder = self.environment["REDIS_URL"], self.environment["SUPERPATTERN_DATA_DIR"]
        async with open_storage(redis_url, Path(folder)) as storage:
            events, since = -1, 0.0
            while True:
                if events != len(self.github.webhooks.log):
                    events, since = len(self.github.webhooks.log), time.time()
                mark = await CatchUpStore(storage).mark()
                is_idle = not await Inbox(storage).all_waiting()
                is_caught_up = mark.checked_at > since
                if is_idle and is_caught_up and events == len(self.github.webhooks.log):
                    return
                await asyncio.sleep(0.1)

    def entries(self, event):
        return [entry for process in self.processes for entry in process.entries(event)]

    @asynccontextmanager
    async def running(self):
        try:
            yield self
        finally:
            await asyncio.gather(*(process.kill() for process in self.processes))
