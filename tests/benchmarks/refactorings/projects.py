"""The projects, and how they and their tools are downloaded."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, bytes]

PYTHON_TOOLS = (
    "pytest==8.3.4",
    "mypy==1.13.0",
    "freezegun==1.5.1",
    "pyyaml==6.0.2",
    "jedi==0.19.2",
)
NODE_TOOLS = (
    *("typescript@5.6.3", "esbuild@0.24.2", "tape@5.9.0", "dequal@2.0.3", "ist@1.1.7"),
    *("ajv@8.17.1", "uri-js@4.4.1", "rfdc@1.4.1", "proxyquire@2.1.3", "safe-regex2@5.0.0"),
    *("fast-deep-equal@3.1.3", "fast-querystring@1.1.2", "fast-decode-uri-component@1.0.1"),
    *("@lezer/common@1.2.3", "@lezer/highlight@1.2.1", "@lezer/html@1.3.10"),
)


@dataclass(frozen=True)
class Project:
    name: str
    release: str  # as pip or npm takes it
    source: str  # a regular expression for the files whose definitions are refactored
    tests: str  # one for the files that are run
    type_checked: tuple[str, ...] = ()  # the type checker's arguments
    left_out: str = r"dist/|[^/]*\.egg-info/"
    respelled: tuple[tuple[str, str], ...] = ()  # in the tests

    @property
    def is_python(self) -> bool:
        return "==" in self.release


PROJECTS = (
    Project(
        "h11",
        "h11==0.14.0",
        r"h11/_\w+\.py",
        r"h11/tests/test_(?!against_stdlib_http)\w+\.py",  # that one opens sockets
        ("--strict", "--exclude", "tests", "h11"),
    ),
    Project(
        "itsdangerous",
        "itsdangerous==2.2.0",
        r"src/.*\.py",
        r"tests/.*/test_\w+\.py",
        ("--strict", "src/itsdangerous"),
    ),
    Project("pathspec", "pathspec==0.12.1", r"pathspec/.*\.py", r"tests/test_\w+\.py"),
    Project("tinydb", "tinydb==4.8.2", r"tinydb/\w+\.py", r"tests/test_\w+\.py", ("tinydb",)),
    Project("fast-uri", "fast-uri@3.0.3", r"(index|lib/.*)\.js", r"test/.*\.test\.js"),
    Project(
        "find-my-way",
        "find-my-way@9.3.0",
        r"(index|lib/.*)\.js",
        r"test/(?!server)[^/]*\.test\.js",  # that one opens sockets
    ),
    Project(
        "merge-json-schemas",
        "@fastify/merge-json-schemas@0.2.1",
        r"(index|lib/.*)\.js",
        r"test/.*\.test\.js",
    ),
    Project(
        "lezer-markdown",
        "@lezer/markdown@1.3.1",
        r"src/.*\.ts",
        r"test/test-.*\.ts",
        ("--project", ".", "--noEmit", "--skipLibCheck", "--types", "ist"),
        respelled=(('"../dist/index.js"', '"../src/index"'), ('from ".."', 'from "../src/index"')),
    ),
)


def install_tools(folder: Path) -> None:
    """Node finds its packages from any folder below this one."""
    wanted = "\n".join((*PYTHON_TOOLS, *NODE_TOOLS))
    installed = folder / "installed.txt"
    if installed.exists() and installed.read_text() == wanted:
        return
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([python_in(folder), "-m", "pip", "install", "-q", *PYTHON_TOOLS], check=True)
    (folder / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--silent", *NODE_TOOLS], cwd=folder, check=True)
    installed.write_text(wanted)


def python_in(folder: Path) -> str:
    return str(folder / "venv/bin/python")


def files_of(project: Project, folder: Path) -> Files:
    files: Files = {}
    with tarfile.open(_archive_of(project, folder)) as archive:
        for member in archive:
            path = member.name.partition("/")[2]
            content = archive.extractfile(member) if member.isfile() else None
            if content and not re.match(project.left_out, path):
                files[path] = content.read()
    for path in filter(re.compile("tests?/").match, files):
        for old, new in project.respelled:
            files[path] = files[path].replace(old.encode(), new.encode())
    return dict(sorted(files.items()))


def _archive_of(project: Project, folder: Path) -> Path:
    archive = folder / "archives" / (re.sub(r"[^\w.]+", "-", project.release).strip("-") + ".tgz")
    if not archive.exists():
        pip = [python_in(folder), "-m", "pip", "download", "-q", "--no-deps", "--no-binary"]
        command = [*pip, project.name] if project.is_python else ["npm", "pack", "--silent"]
        archive.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            subprocess.run(
                [*command, project.release], cwd=scratch, check=True, stdout=subprocess.DEVNULL
            )
            shutil.move(next(Path(scratch).glob("*gz")), archive)
    return archive


def write_files(files: Files, folder: Path) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
