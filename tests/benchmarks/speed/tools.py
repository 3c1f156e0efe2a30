"""How each tool is asked for the places and their fixes, and how its answer is read."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes


def timed(command, folder):
    """The whole process, from start to exit."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise SystemExit(f"{command} ended with status {process.returncode}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read())


def superpattern(*arguments):
    return [BIN / "superpattern", *arguments, "--format", "json"]


def superpattern_places(output):
    said = json.loads(output)
    return [(f["path"], f["start_line"], f["end_line"]) for f in said["findings"] + said["hints"]]


def ast_grep(change):
    rule = ["--lang", change.language, "--pattern", change.before, "--rewrite", change.after]
    return [BIN / "ast-grep", "run", *rule]


def ast_grep_places(output):
    spans = ((each["file"], each["range"]) for each in json.loads(output))
    return [(path, at["start"]["line"] + 1, at["end"]["line"] + 1) for path, at in spans]


def semgrep(program, change, work):
    before, after = (side.replace("$$$", "$...") for side in (change.before, change.after))
    rule = {"id": "rule", "languages": [change.language], "severity": "INFO", "message": "old"}
    file = work / "semgrep-rule.json"
    file.write_text(json.dumps({"rules": [{**rule, "pattern": before, "fix": after}]}))
    quiet = ["--metrics=off", "--disable-version-check", "--quiet"]
    return [program, "scan", *quiet, "--jobs", "2", "--json", "--config", file]


def semgrep_places(output):
    return [
        (r["path"], r["start"]["line"], r["end"]["line"]) for r in json.loads(output)["results"]
    ]


def not_among(places, others):
    """The tools disagree on where a place starts, so those that share a line are the same."""
    lines = {(path, line) for path, first, last in others for line in range(first, last + 1)}
    return [
        (path, first)
        for path, first, last in places
        if lines.isdisjoint((path, line) for line in range(first, last + 1))
    ]
