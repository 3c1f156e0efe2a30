"""What the stand-in holds: real git repositories, their pull requests and their check runs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pygit2
from pygit2.enums import FileMode

from bot.git.repository import find_commit

JsonObject = dict[str, Any]

DEFAULT_BRANCH = "main"
_AUTHOR = pygit2.Signature("Contributor", "contributor@example.com")


@dataclass
class HostedPull:
    number: int
    base_branch: str
    base_sha: str  # as on GitHub, it does not follow the base branch
    head: str
    draft: bool = False
    from_fork: bool = False
    state: str = "open"
    reviews: list[JsonObject] = field(default_factory=list)
    comments: list[JsonObject] = field(default_factory=list)  # inline ones


@dataclass
class HostedRepository:
    id: int
    owner: str
    name: str
    directory: Path
    pulls: dict[int, HostedPull] = field(default_factory=dict)
    check_runs: list[JsonObject] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.git = pygit2.init_repository(self.directory, bare=True, initial_head=DEFAULT_BRANCH)

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    def borrow_objects(self, source: pygit2.Repository) -> None:
        """Makes a local repository's commits available here, without copying or changing it."""
        common = Path(source.path)
        if (common / "commondir").exists():  # a linked work tree
            common /= (common / "commondir").read_text().strip()
        (self.directory / "objects/info/alternates").write_bytes(bytes(common / "objects") + b"\n")
        if source.is_shallow:
            (self.directory / "shallow").write_bytes((common / "shallow").read_bytes())
        self.git = pygit2.Repository(self.directory)

    def commit(self, files: Mapping[str, str], parent: str | None = None) -> str:
        """The parent's tree with `files` written over it. No branch moves."""
        index = pygit2.Index()
        if parent:
            index.read_tree(self.git[parent].peel(pygit2.Tree))
        for path, text in files.items():
            index.add(pygit2.IndexEntry(path, self.git.create_blob(text.encode()), FileMode.BLOB))
        tree = index.write_tree(self.git)
        parents = [parent] if parent else []
        return str(self.git.create_commit(None, _AUTHOR, _AUTHOR, "Change", tree, parents))

    def set_branch(self, branch: str, commit: str) -> None:
        self.git.references.create(f"refs/heads/{branch}", commit, force=True)

    def resolve(self, revision: str) -> str | None:
        commit = find_commit(self.git, revision)
        return str(commit.id) if commit else None

    def open_pull(
        self, head: str, base_branch: str = DEFAULT_BRANCH, *, from_fork: bool = False
    ) -> HostedPull:
        base_sha = str(self.git.branches[base_branch].target)
        pull = HostedPull(len(self.pulls) + 1, base_branch, base_sha, head, from_fork=from_fork)
        self.pulls[pull.number] = pull
        self.push(pull, head)
        return pull

    def push(self, pull: HostedPull, head: str) -> None:
        pull.head = head
        self.git.references.create(f"refs/pull/{pull.number}/head", head, force=True)
        if not pull.from_fork:
            self.set_branch(head_branch(pull), head)

    def merge_base(self, one: str, other: str) -> str | None:
        found = self.git.merge_base(one, other)
        return str(found) if found else None

    def has_commit(self, pull: HostedPull, commit: str) -> bool:
        walker = self.git.walk(pull.head)
        walker.hide(self.git.branches[pull.base_branch].target)
        return any(str(each.id) == commit for each in walker)

    def patches(self, pull: HostedPull) -> dict[str, pygit2.Patch]:
        base = self.merge_base(str(self.git.branches[pull.base_branch].target), pull.head)
        diff = self.git.diff(base, pull.head)
        diff.find_similar()
        return {patch.delta.new_file.path: patch for patch in diff if patch}


def head_branch(pull: HostedPull) -> str:
    return f"change-{pull.number}"
