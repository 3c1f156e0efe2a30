"""How fast webhooks are answered while reviews run, and how much memory all processes take.

    python -m tests.benchmarks.webhooks [--repo DIR --base REV --head REV] [--seconds 20]

An empty aiohttp handler gets the same requests in the same seconds, from a third process.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import socket
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import aiohttp
import psutil
import pygit2
from aiohttp import web

from bot.sandbox.stand_in import LOOPBACK, StandIn
from tests.redis_server import PERSISTENT, RedisServer
from tests.service.deployment import SERVE, Deployment, environment_for, until
from tests.service.scenario import BASE, CHANGE, module

PER_SECOND = 200
PULL_REQUESTS = 100
PAYLOAD_BYTES = 25_000  # about what GitHub sends for a pull request
SPAWN = multiprocessing.get_context("spawn")


def serve_nothing(listener):
    async def empty(_):
        return web.Response(status=202)

    application = web.Application()
    application.router.add_post("/webhook", empty)
    web.run_app(application, sock=listener, print=None)


def send_evenly(urls, requests):
    """The seconds that each request took, for each URL. It never waits for an answer to go on."""

    async def send(session, url, headers, body, at):
        await asyncio.sleep(at - time.monotonic())
        started = time.perf_counter()
        async with session.post(url, data=body, headers=headers) as response:
            is_accepted = response.status == 202
        return time.perf_counter() - started if is_accepted else math.inf

    async def stream(url, start):
        async with aiohttp.ClientSession() as session:
            sending = []
            for number, request in enumerate(requests):
                at = start + number / PER_SECOND
                await asyncio.sleep(at - 0.01 - time.monotonic())
                sending.append(asyncio.create_task(send(session, url, *request, at)))
            return [await each for each in sending]

    async def streams():
        now, gap = time.monotonic(), 1 / PER_SECOND / len(urls)
        return await asyncio.gather(*(stream(url, now + n * gap) for n, url in enumerate(urls)))

    return asyncio.run(streams())


def open_pulls(hosted, arguments):
    if arguments.repo:
        source = pygit2.Repository(arguments.repo)
        base, head = (str(source.revparse_single(r).id) for r in (arguments.base, arguments.head))
        hosted.borrow_objects(source)
    else:
        base = hosted.commit(BASE | {f"m{n}.py": module(*["old_name"] * 5) for n in range(100)})
        head = hosted.commit(CHANGE, base)
    hosted.set_branch("main", base)
    tree = str(hosted.git[head].tree_id)
    return [
        hosted.open_pull(hosted.commit_tree(tree, [base], str(n))) for n in range(PULL_REQUESTS)
    ]


def signed_requests(github, hosted, pulls, count):
    bodies = []
    for pull in pulls:
        event = github.webhooks.pull_request_event(hosted, pull, "synchronize")
        event["filler"] = {f"field_{n}": "x" * 60 for n in range(PAYLOAD_BYTES // 78)}
        bodies.append(json.dumps(event).encode())
    chosen = (bodies[number % len(bodies)] for number in range(count))
    return [(github.webhooks.headers("pull_request", body), body) for body in chosen]


async def watch_memory(server, peaks):
    """Proportional set size, which counts a page that processes share once."""
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [psutil.Process(server.process.pid), *server.descendants]
            peaks.append(sum(each.memory_full_info().pss for each in family) / 2**20)
        await asyncio.sleep(0.25)


async def measure(arguments, folder, redis_url, empty_url):
    github, memory = StandIn(folder / "github"), []
    hosted = github.create_repository("acme", "library")
    pulls = open_pulls(hosted, arguments)
    async with github.serving():
        environment = environment_for(github, folder / "data", redis_url)
        async with Deployment(github, environment, module="bot").running() as deployment:
            server = await deployment.start(SERVE)
            watching = asyncio.create_task(watch_memory(server, memory))
            first = github.webhooks.pull_request_event(hosted, pulls[0], "opened")
            await github.webhooks.deliver("pull_request", first)
            await until(lambda: hosted.check_runs)
            requests = signed_requests(github, hosted, pulls, arguments.seconds * PER_SECOND)
            with ProcessPoolExecutor(1, SPAWN) as pool:
                sending = pool.submit(send_evenly, (github.webhooks.url, empty_url), requests)
                ours, empty = await asyncio.wrap_future(sending)
            watching.cancel()
    print(
        f"{'Redis' if redis_url else 'embedded'}: {len(hosted.check_runs)} reviews, the last",
        end=" ",
    )
    print(f"{hosted.check_runs[-1]['output']['title']!r}; peak memory {max(memory):.0f} MB")
    cuts = [statistics.quantiles(times, n=100) for times in (ours, empty)]
    for name, times, cut in zip(("service", "empty"), (ours, empty), cuts, strict=True):
        median, high, most = (1000 * each for each in (cut[49], cut[98], max(times)))
        print(f"  {name:8} median {median:5.1f}, 99% {high:5.1f}, most {most:5.1f} ms")
    print(f"  99th percentile: {cuts[0][98] / cuts[1][98]:.1f} times the empty handler's")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", help="review these commits instead of a small made-up change")
    parser.add_argument("--base", default="HEAD^")
    parser.add_argument("--head", default="HEAD")
    parser.add_argument("--seconds", type=int, default=20)
    arguments = parser.parse_args()
    listener = socket.create_server((LOOPBACK, 0))
    SPAWN.Process(target=serve_nothing, args=(listener,), daemon=True).start()
    empty_url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/webhook"
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder, *PERSISTENT) as redis:
        for name, redis_url in (("redis", redis.url), ("embedded", None)):
            asyncio.run(measure(arguments, Path(folder, name), redis_url, empty_url))


if __name__ == "__main__":
    main()
