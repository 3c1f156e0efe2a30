"""How a review's time grows when one thing is ten times its usual size."""

import argparse
import re
import tempfile
import time
from pathlib import Path

from rules_store.record import PatternRecord
from tests.repos import Pull


def module(count, name="convert", first=0):
    body = "def step{0}(box):\n    size = units.{1}(box.side{0}, {0})\n    return size + {0}\n\n\n"
    return "import units\n\n\n" + "".join(body.format(first + n, name) for n in range(count))


def modules(folder, count, name="convert"):
    return {f"{folder}/p{n % 50}/m{n}.py": module(3, name, 3 * n) for n in range(count)}


def sweep(files, others):
    return {**modules("edited", files), **others}, modules("edited", files, "to_metric"), []


def unrelated(count):
    return {
        f"other/p{n % 50}/m{n}.py": module(20, first=n).replace("units.convert", "max")
        for n in range(count)
    }


def long_file(count, edited):
    head = module(count).replace("convert", "to_metric", edited)
    return {"a.py": module(count)}, {"a.py": head}, []


def different_edits(count):
    head = re.sub(r"return size \+ (\d+)", r"return adjust\1(size)", module(count))
    return {"a.py": module(count)}, {"a.py": head}, []


def known(count):
    base, head, _ = sweep(3, modules("left", 3))
    before = [f"units.old{n}($A)" for n in range(count)]
    return (
        base,
        head,
        [
            PatternRecord(f"k{n}", "python", each, "$A", "import units", (f"old{n}",))
            for n, each in enumerate(before)
        ],
    )


SIZES = {
    "files": (1_000, lambda n: sweep(3, {**modules("left", 3), **unrelated(n)})),
    "changed files": (250, lambda n: sweep(n, modules("left", 3))),
    "edits in one file": (300, lambda n: long_file(n, n - 3)),
    "different edits": (300, different_edits),
    "lines in one file": (1_000, lambda n: long_file(n, n // 10 * 9)),
    "findings": (100, lambda n: sweep(3, modules("left", n))),
    "findings in one file": (300, lambda n: sweep(3, {"a.py": module(n)})),
    "known patterns": (1_000, known),
}


def seconds_for(base, head, records):
    with tempfile.TemporaryDirectory() as folder:
        request = Pull(Path(folder), base, head)
        started = time.process_time()
        review = request.review(records)
        return time.process_time() - started, len(review.findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="regular expression on the rows' names")
    only = parser.parse_args().only
    seconds_for(*known(1))  # loads what is imported on first use
    for name, (size, build) in SIZES.items():
        if re.search(only, name):
            (usual, _), (large, found) = (seconds_for(*build(n)) for n in (size, 10 * size))
            times = f"{size} take {usual:.2f} s, {10 * size} take {large:.2f} s"
            print(f"{name}: {times} ({large / usual:.0f}x); {found} findings", flush=True)


if __name__ == "__main__":
    main()
