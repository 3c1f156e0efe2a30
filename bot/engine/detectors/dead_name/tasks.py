"""Commands that run a script or a target which its file no longer has."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine.detectors.dead_name.losses import Leftover
from bot.engine.detectors.dead_name.removals import Removals
from bot.engine.detectors.dead_name.sites import Use, sites_at
from bot.engine.search.words import contents, holders


@dataclass(frozen=True)
class _Runner:
    file: str  # these are regular expressions
    task: bytes
    command: str


_RUNNERS = (
    _Runner(
        r"package\.json",
        rb'"([\w:.-]+)"\s*:\s*"(?![~^<>=*]|\d|workspace:|npm:|catalog:)',
        r"\b(npm|pnpm|yarn|bun) run(-script)?( -s| --silent)?",
    ),
    _Runner(r"(GNU)?[Mm]akefile|.*\.mk", rb"(?m)^([\w.-]+) *:(?!=)", r"(^|[`$;&>:]) *make"),
    _Runner(r"Taskfile.*\.ya?ml", rb"(?m)^  ([\w:.-]+):\s", r"(^|[`$;&>:]) *task:?"),
    _Runner(r"\.?[Jj]ustfile", rb"(?m)^@?([\w-]+)[^:\n]*:(?!=)", r"(^|[`$;&>:]) *just"),
)


def leftovers(removals: Removals) -> Iterator[Leftover]:
    for diff in removals.pull.line_diffs:
        for runner in (each for each in _RUNNERS if _is_file_of(each, diff.old_path)):
            before, after = (
                set(re.findall(runner.task, t)) for t in (diff.old_text, diff.new_text)
            )
            has_any_target = re.search(rb"(?m)^%:", diff.new_text)
            for name in () if has_any_target else sorted(before - after):
                yield from _calls(name.decode(), diff.old_path, runner, removals)


def _is_file_of(runner: _Runner, path: str) -> bool:
    return re.fullmatch(runner.file, posixpath.basename(path)) is not None


def _calls(name: str, home: str, runner: _Runner, removals: Removals) -> Iterator[Leftover]:
    pull, removal = removals.pull, removals.named(name)
    witness = next((s for s in removal.sites if s.file.path == home and s.use is Use.KEY), None)
    paths = holders(pull.head, [name])[name] if witness else []
    files = (contents(pull.head)[path] for path in paths if _is_file_of(runner, path))
    if witness is None or any(name.encode() in re.findall(runner.task, text) for text in files):
        return
    loss = removal.loss(witness)
    called = re.compile(f"{runner.command} {re.escape(name)}".encode(), re.MULTILINE)
    calling = (
        p for p in paths if called.search(contents(pull.head)[p]) and pull.files.is_reviewed(p)
    )
    for site in sites_at(calling, name, pull.head):
        if re.search(f"{runner.command} $", site.before) and not re.match(r"[:.]\w", site.after):
            fix = loss.new if removal.is_surely_renamed else ""
            yield Leftover(loss, site, fix, is_broken=site.use is not Use.PROSE)
