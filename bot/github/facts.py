"""What the App reads from GitHub, as plain values."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Repository:
    id: int
    owner: str
    name: str
    default_branch: str
    html_url: str
    clone_url: str


@dataclass(frozen=True)
class PullRequest:
    number: int
    is_open: bool
    is_draft: bool
    base_branch: str
    head: str


@dataclass(frozen=True)
class PostedReview:
    id: int
    html_url: str
    body: str


@dataclass(frozen=True)
class PullCommits:
    """The two commits of a pull request that one review is about."""

    repository_url: str
    pull_number: int
    merge_base: str
    head: str

    @property
    def blob_url(self) -> str:
        return f"{self.repository_url}/blob/{self.head}"

    @property
    def check_id(self) -> str:
        """Starts with the number because a fork's check run events name no pull request."""
        return f"{self.pull_number}:{self.merge_base}"


@dataclass(frozen=True)
class Posted:
    """What the App itself has already written on a pull request."""

    reviews: tuple[PostedReview, ...] = ()  # oldest first
    check_ids: frozenset[str] = frozenset()  # external ids of the check runs on the head
