"""What the stand-in holds: real git repositories, their pull requests and their check runs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pygit2
from pygit2.enums import FileMode, SortMode

from bot.git.repository import find_commit

JsonObject = dict[str, Any]

DEFAULT_BRANCH = "main"
CONTRIBUTOR = "contributor"
_AUTHOR = pygit2.Signature("Contributor", "contributor@example.com")
_GITHUB = pygit2.Signature("GitHub", "github@example.com")


@dataclass
class HostedPull:
    number: int
    base_branch: str
    base_sha: str  # as on GitHub, it does not follow the base branch
    head: str
    head_branch: str
    author: str = CONTRIBUTOR
    title: str = "Change"
    body: str = ""
    draft: bool = False
    from_fork: bool = False
    state: str = "open"
    merge_commit: str | None = None
    reviews: list[JsonObject] = field(default_factory=list)
    comments: list[JsonObject] = field(default_factory=list)  # inline ones
    conversation: list[JsonObject] = field(default_factory=list)
    resolved_threads: set[int] = field(default_factory=set)  # by the first comment's id
    announced: list[tuple[float, JsonObject]] = field(default_factory=list)  # when, and as what


@dataclass
class HostedRepository:
    id: int
    owner: str
    name: str
    directory: Path
    installation_id: int = 77
    former_names: set[str] = field(default_factory=set)
    pulls: dict[int, HostedPull] = field(default_factory=dict)
    check_runs: list[JsonObject] = field(default_factory=list)
    permissions: dict[str, str] = field(default_factory=dict)  # by login; anyone else may read
    protected_branches: set[str] = field(default_factory=set)
    has_ruleset: bool = False  # every branch is shown as protected, though it takes commits
    is_public: bool = False
    is_diff_too_large: bool = False

    def __post_init__(self) -> None:
        self.git = pygit2.init_repository(self.directory, bare=True, initial_head=DEFAULT_BRANCH)

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def node_id(self) -> str:
        return f"R_{self.id}"

    def move_to(self, owner: str, name: str) -> None:
        """A rename or a transfer."""
        self.former_names.add(self.full_name)
        self.owner, self.name = owner, name

    def borrow_objects(self, source: pygit2.Repository) -> None:
        """Makes a local repository's commits available here, without copying or changing it."""
        common = Path(source.path)
        if (common / "commondir").exists():  # a linked work tree
            common /= (common / "commondir").read_text().strip()
        (self.directory / "objects/info/alternates").write_bytes(bytes(common / "objects") + b"\n")
        if source.is_shallow:
            (self.directory / "shallow").write_bytes((common / "shallow").read_bytes())
        self.git = pygit2.Repository(self.directory)

    def commit(
        self,
        files: Mapping[str, str | bytes],
        parent: str | None = None,
        mode: FileMode = FileMode.BLOB,
    ) -> str:
        """The parent's tree with `files` written over it. No branch moves."""
        entries = [
            pygit2.IndexEntry(
                path, self.git.create_blob(c.encode() if isinstance(c, str) else c), mode
            )
            for path, c in files.items()
        ]
        return self.commit_tree(self.tree_with(entries, parent), [parent] if parent else [])

    def tree_with(self, entries: Iterable[pygit2.IndexEntry], base: str | None) -> str:
        index = pygit2.Index()
        if base:
            index.read_tree(self.git[base].peel(pygit2.Tree))
        for entry in entries:
            index.add(entry)
        return str(index.write_tree(self.git))

    def commit_tree(
        self,
        tree: str,
        parents: Sequence[str],
        message: str = "Change",
        author: pygit2.Signature = _AUTHOR,
    ) -> str:
        return str(self.git.create_commit(None, author, author, message, tree, list(parents)))

    def entry(self, revision: str, path: str) -> pygit2.Object | None:
        tree = self.git.revparse_single(revision).peel(pygit2.Tree)
        return tree[path] if path in tree else None  # noqa: SIM401

    def read(self, revision: str, path: str) -> bytes | None:
        found = self.entry(revision, path)
        return None if found is None else found.read_raw()

    def tip(self, branch: str) -> str | None:
        return self.resolve(f"refs/heads/{branch}")

    def set_branch(self, branch: str, commit: str) -> None:
        self.git.references.create(f"refs/heads/{branch}", commit, force=True)

    def resolve(self, revision: str) -> str | None:
        commit = find_commit(self.git, revision)
        return str(commit.id) if commit else None

    def open_pull(
        self,
        head: str,
        base_branch: str = DEFAULT_BRANCH,
        *,
        from_fork: bool = False,
        head_branch: str = "",
        author: str = CONTRIBUTOR,
    ) -> HostedPull:
        base_sha = str(self.git.branches[base_branch].target)
        number = len(self.pulls) + 1
        branch = head_branch or f"change-{number}"
        pull = HostedPull(number, base_branch, base_sha, head, branch, author, from_fork=from_fork)
        self.pulls[pull.number] = pull
        self.push(pull, head)
        return pull

    def push(self, pull: HostedPull, head: str) -> None:
        pull.head = head
        self.git.references.create(f"refs/pull/{pull.number}/head", head, force=True)
        if not pull.from_fork:
            self.set_branch(pull.head_branch, head)

    def merge(self, pull: HostedPull, *, squash: bool = False) -> None:
        base = str(self.git.branches[pull.base_branch].target)
        tree = str(self.git.merge_commits(base, pull.head).write_tree(self.git))
        if squash:
            self._land(pull, self.commit_tree(tree, [base], f"{pull.title} (#{pull.number})"))
        else:
            message = f"Merge pull request #{pull.number} from {self.owner}/{pull.head_branch}"
            self._land(pull, self.commit_tree(tree, [base, pull.head], message))

    def rebase_and_merge(self, pull: HostedPull) -> None:
        """As on GitHub, every commit gets a new committer and so a new id."""
        tip = str(self.git.branches[pull.base_branch].target)
        for each in self.commits_between(tip, pull.head):
            trees = each.parents[0].tree, self.git[tip].peel(pygit2.Tree), each.tree
            tree = self.git.merge_trees(*trees).write_tree(self.git)
            tip = str(self.git.create_commit(None, each.author, _GITHUB, each.message, tree, [tip]))
        self._land(pull, tip)

    def _land(self, pull: HostedPull, commit: str) -> None:
        pull.merge_commit, pull.state = commit, "closed"
        self.set_branch(pull.base_branch, commit)

    def commits_between(self, base: str, head: str) -> list[pygit2.Commit]:
        """Oldest first."""
        walker = self.git.walk(head, SortMode.TOPOLOGICAL | SortMode.REVERSE)
        walker.hide(base)
        return list(walker)

    def merge_base(self, one: str, other: str) -> str | None:
        found = self.git.merge_base(one, other)
        return str(found) if found else None

    def has_commit(self, pull: HostedPull, commit: str) -> bool:
        base = str(self.git.branches[pull.base_branch].target)
        return any(str(each.id) == commit for each in self.commits_between(base, pull.head))

    def patches(self, pull: HostedPull) -> dict[str, pygit2.Patch]:
        base = self.merge_base(str(self.git.branches[pull.base_branch].target), pull.head)
        diff = self.git.diff(base, pull.head)
        diff.find_similar()
        return {patch.delta.new_file.path: patch for patch in diff if patch}
