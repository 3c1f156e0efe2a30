"""What the App reads from GitHub, as plain values."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.git.authorship import Authorship
from bot.github.actions import Conclusion
from bot.github.links import Links


@dataclass(frozen=True)
class Repository:
    id: int
    node_id: str
    owner: str
    name: str
    default_branch: str
    html_url: str
    clone_url: str

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def api_path(self) -> str:
        return f"/repos/{self.full_name}"


@dataclass(frozen=True)
class PullRequest:
    number: int
    is_open: bool
    is_draft: bool
    base_branch: str
    head: str
    head_branch: str
    is_from_fork: bool
    author: str
    author_is_bot: bool
    merge_commit: str | None  # None until it is merged
    stale_base: str = field(compare=False)  # `base.sha`, which moves with no event
    title: str = field(repr=False)
    description: str = field(repr=False)

    @property
    def digest(self) -> str:
        return pull_digest(
            self.head, self.base_branch, self.is_open, self.is_draft, self.title, self.description
        )


def pull_digest(
    head: str, base_branch: str, is_open: bool, is_draft: bool, title: str, description: str
) -> str:
    """Of all that an event can announce, to tell whether a read shows it yet."""
    state = head, base_branch, is_open, is_draft, title, description
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class OwnComment:
    """One of the App's, in the conversation or in a thread."""

    id: int
    node_id: str
    body: str


@dataclass(frozen=True)
class Thread:
    node_id: str
    first_comment_id: int
    first_comment_node_id: str
    is_resolved: bool
    has_replies: bool


@dataclass(frozen=True)
class PostedReview:
    id: int
    html_url: str
    body: str
    node_id: str = ""


class PostedCheck(NamedTuple):
    id: int
    head: str
    external_id: str
    conclusion: Conclusion


@dataclass(frozen=True)
class PullCommits:
    """The two commits of a pull request that one review is about."""

    repository_url: str
    pull_number: int
    merge_base: str
    head: str
    base_tip: str = ""  # of the base branch; once merged, where that was before
    authorship: Authorship = field(default_factory=Authorship)
    inputs: str = ""  # a digest of all else that the review depends on
    occasion: str = ""  # the request that asked for a new check run, if one did

    @property
    def links(self) -> Links:
        blobs = f"{self.repository_url}/blob"
        return Links(head=f"{blobs}/{self.head}", base=f"{blobs}/{self.merge_base}")

    @property
    def check_id(self) -> str:
        return check_id(self.pull_number, f"{self.merge_base}:{self.inputs}:{self.occasion}")

    def has_check_run(self, posted: Posted) -> bool:
        own = posted.check_ids
        if self.occasion:
            return any(id.endswith(f":{self.occasion}") for id in own)
        return any(id.startswith(self.check_id) for id in own[-1:])  # GitHub shows the latest


def check_id(pull_number: int, subject: str) -> str:
    """Starts with the number because a fork's check run events name no pull request."""
    return f"{pull_number}:{subject}"


def pull_number_in(external_id: str) -> int | None:
    number, colon, _ = external_id.partition(":")
    return int(number) if colon and number.isdecimal() else None


@dataclass(frozen=True)
class Posted:
    """What the App itself has already written on a pull request."""

    reviews: tuple[PostedReview, ...] = ()  # oldest first
    check_ids: tuple[str, ...] = ()  # external ids of its check runs on the head, oldest first
