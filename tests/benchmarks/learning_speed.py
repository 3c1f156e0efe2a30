"""How long `learn` takes, against `git log -p` over the same commits.

python -m tests.benchmarks.learning_speed CLONE... [--range RANGE]
"""

import argparse
import os
import resource
import shlex
import subprocess
import tempfile
import time


def timed(command):
    """Seconds on the clock, and of CPU in all its processes."""

    def now():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    start = now()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return tuple(end - begin for end, begin in zip(now(), start, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--range", default="HEAD")
    parser.add_argument("--command", default="superpattern")
    args = parser.parse_args()
    os.environ.pop("REDIS_URL", None)
    for clone in args.clones:
        log, _ = min(timed(["git", "-C", clone, "log", "-p", args.range]) for _ in range(3))
        learn = [*shlex.split(args.command), "learn", "--repo", clone, args.range]
        with tempfile.TemporaryDirectory() as data:
            os.environ["SUPERPATTERN_DATA_DIR"] = data
            (first, cpu), (again, _) = timed(learn), timed(learn)
        print(
            f"{clone}: git log -p {log:.2f} s; learn {first:.1f} s ({first / log:.0f}x), "
            f"{cpu:.1f} s of CPU on {os.cpu_count()} cores; again {again:.2f} s"
        )


if __name__ == "__main__":
    main()
