"""Prints where Jedi finds the definition of each name in `places.json`. Offsets count bytes."""

import json
from functools import cache
from pathlib import Path

import jedi


@cache
def script_of(path: str) -> jedi.Script:
    return jedi.Script(path=path, project=jedi.Project(".", added_sys_path=["src"]))


def place_of(name: jedi.api.classes.Name) -> str:
    if not (name.module_path and name.module_path.is_relative_to(Path.cwd())):
        return "elsewhere"
    lines = name.module_path.read_bytes().splitlines(keepends=True)
    start = sum(map(len, lines[: name.line - 1])) + name.column
    return f"{name.module_path.relative_to(Path.cwd())}:{start}"


if __name__ == "__main__":
    for path, start in json.loads(Path("places.json").read_text()):
        lines = Path(path).read_bytes()[:start].decode().split("\n")
        for found in script_of(path).goto(len(lines), len(lines[-1]), follow_imports=True):
            print(f"{path}:{start} {place_of(found)}")
