"""A real Redis of a test's own, on a socket file so that parallel runs cannot collide."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest
import redis

PERSISTENT = ("--appendonly", "yes")


class RedisServer:
    def __init__(self, folder, *options):
        if not shutil.which("redis-server"):
            is_needed = os.environ.get("SUPERPATTERN_TESTS_NEED_REDIS")
            (pytest.fail if is_needed else pytest.skip)("redis-server is not on PATH")
        self.folder, self.options = folder, options
        self.url = f"unix://{folder}/s"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        command = ["redis-server", "--port", "0", "--unixsocket", "s", "--save", "", *self.options]
        self._process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            with suppress(redis.ConnectionError):
                return self.command("PING")
            time.sleep(0.01)
        raise RuntimeError(f"redis-server ended with {self._process.returncode}")

    def command(self, *words):
        with redis.Redis.from_url(self.url, socket_timeout=60) as client:
            return client.execute_command(*words)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def fill(self):
        self.command("CONFIG", "SET", "maxmemory", 1)

    def make_room(self):
        self.command("CONFIG", "SET", "maxmemory", 0)

    def empty(self):
        self.command("FLUSHALL")
