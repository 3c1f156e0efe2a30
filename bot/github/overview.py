"""One GraphQL query for all that a job reads besides the pull request itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.config.lookup import SETTINGS_PATHS
from bot.github.api import Api
from bot.github.facts import OwnComment, PostedReview, Repository, Thread
from bot.knowledge.pattern_files import FOLDER

_LISTS = ("comments", "reviews", "reviewThreads")
_SETTINGS = """
fragment Settings on Repository {
  file0: object(expression: $file0) { ... on Blob { text } }
  file1: object(expression: $file1) { ... on Blob { text } }
}"""
_SETTINGS_FILES = {f"file{n}": f"HEAD:{path}" for n, path in enumerate(SETTINGS_PATHS)}
_SETTINGS_QUERY = """
query($repository: ID!, $file0: String!, $file1: String!) {
  node(id: $repository) { ...Settings }
}"""
# Each inline comment belongs to a review, a reply too, and the App puts at most ten in one.
QUERY = """
query(
  $repository: ID!, $number: Int!, $file0: String!, $file1: String!, $folder: String!,
  $comments: String, $reviews: String, $reviewThreads: String
) {
  node(id: $repository) { ... on Repository {
    defaultBranchRef { target { oid } }
    ...Settings
    folder: object(expression: $folder) { oid }
    pullRequest(number: $number) {
      comments(first: 100, after: $comments) {
        nodes { id fullDatabaseId body ...Author }
        pageInfo { hasNextPage endCursor }
      }
      reviews(first: 100, after: $reviews) {
        nodes {
          id fullDatabaseId url body ...Author ...Thumbs
          comments(first: 10) { nodes { id fullDatabaseId body } }
        }
        pageInfo { hasNextPage endCursor }
      }
      reviewThreads(first: 100, after: $reviewThreads) {
        nodes {
          id isResolved
          comments(first: 1) { totalCount nodes { id fullDatabaseId ...Thumbs } }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  } }
}
fragment Author on Comment { author { __typename login } }
fragment Thumbs on Reactable {
  reactions(content: THUMBS_DOWN, first: 10) { nodes { user { login } } }
}"""


@dataclass(frozen=True)
class Overview:
    """Comments and reviews are only the App's own: anyone can copy a marker into theirs."""

    default_branch_tip: str
    settings_files: dict[str, bytes | None]  # by path, on the default branch
    pattern_folder: str | None  # the id of its tree there
    comments: list[OwnComment]
    reviews: tuple[PostedReview, ...]
    threads: list[Thread]
    thumbs_down: dict[str, list[str]]  # who gave one, by node id; reactions have no webhook


async def read_overview(api: Api, repository: Repository, number: int, app_slug: str) -> Overview:
    found, lists = await _every_page(api, repository, number)
    reviews = [each for each in lists["reviews"] if _is_by(each, app_slug)]
    comments = [each for each in lists["comments"] if _is_by(each, app_slug)]
    comments += [each for review in reviews for each in _nodes(review["comments"])]
    openers = [
        (each, first) for each in lists["reviewThreads"] for first in _nodes(each["comments"])
    ]
    return Overview(
        default_branch_tip=found["defaultBranchRef"]["target"]["oid"],
        settings_files=_settings_files(found),
        pattern_folder=found["folder"] and found["folder"]["oid"],
        comments=[OwnComment(int(c["fullDatabaseId"]), c["id"], c["body"]) for c in comments],
        reviews=tuple(
            PostedReview(int(r["fullDatabaseId"]), r["url"], r["body"], r["id"]) for r in reviews
        ),
        threads=[
            Thread(
                each["id"],
                int(first["fullDatabaseId"]),
                first["id"],
                each["isResolved"],
                each["comments"]["totalCount"] > 1,
            )
            for each, first in openers
        ],
        thumbs_down={
            post["id"]: [
                each["user"]["login"] for each in _nodes(post["reactions"]) if each["user"]
            ]
            for post in (*reviews, *(first for _, first in openers))
        },
    )


async def read_settings_files(api: Api, repository: Repository) -> dict[str, bytes | None]:
    query = _SETTINGS_QUERY + _SETTINGS
    data = await api.query(query, repository=repository.node_id, **_SETTINGS_FILES)
    return _settings_files(data["node"])


def _settings_files(found: Any) -> dict[str, bytes | None]:
    return {path: _content(found[f"file{n}"]) for n, path in enumerate(SETTINGS_PATHS)}


async def _every_page(
    api: Api, repository: Repository, number: int
) -> tuple[Any, dict[str, list[Any]]]:
    files = _SETTINGS_FILES | {"folder": f"HEAD:{FOLDER}"}
    lists: dict[str, list[Any]] = {name: [] for name in _LISTS}
    cursors: dict[str, str | None] = dict.fromkeys(_LISTS)
    while True:
        data = await api.query(
            QUERY + _SETTINGS, repository=repository.node_id, number=number, **files, **cursors
        )
        pull = data["node"]["pullRequest"]
        for name in _LISTS:
            lists[name] += _nodes(pull[name])
            cursors[name] = pull[name]["pageInfo"]["endCursor"] or cursors[name]
        if not any(pull[name]["pageInfo"]["hasNextPage"] for name in _LISTS):
            return data["node"], lists


def _nodes(connection: Any) -> Iterator[Any]:
    return filter(None, connection["nodes"] or ())


def _is_by(post: Any, app_slug: str) -> bool:
    """GraphQL gives an App's login without `[bot]`, and a person may have the same one."""
    return bool(post["author"] == {"__typename": "Bot", "login": app_slug})


def _content(blob: Any) -> bytes | None:
    if not blob:  # no such path, or a folder
        return None
    # A binary file has no text. The parser refuses a NUL as it would the file itself.
    return b"\0" if blob["text"] is None else str(blob["text"]).encode()
