"""A repository as GraphQL shows it. A resolver's first argument is graphql-core's `info`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from graphql import GraphQLError

from bot.sandbox.hosting import DEFAULT_BRANCH, HostedPull, HostedRepository, JsonObject
from bot.sandbox.site import Site

_MOST_NODES = 100
_REACTIONS = {"THUMBS_UP": "+1", "THUMBS_DOWN": "-1", "EYES": "eyes"}


def repository_node(site: Site, repository: HostedRepository) -> JsonObject:
    def object_at(_: Any, expression: str) -> JsonObject | None:
        if (found := repository.entry(*expression.split(":", 1))) is None:
            return None
        if found.type_str == "tree":
            return {"__typename": "Tree", "oid": str(found.id)}
        content = found.read_raw()
        text = None if b"\0" in content else content.decode(errors="replace")
        return {"__typename": "Blob", "oid": str(found.id), "text": text}

    tip = {"__typename": "Commit", "oid": repository.tip(DEFAULT_BRANCH)}
    return {
        "__typename": "Repository",
        "defaultBranchRef": {"target": tip},
        "object": object_at,
        "pullRequest": lambda _, number: _pull_node(site, repository.pulls[number]),
    }


def thread_openers(pull: HostedPull) -> list[JsonObject]:
    return [comment for comment in pull.comments if "in_reply_to_id" not in comment]


def thread_id(first_comment: JsonObject) -> str:
    return f"T_{first_comment['id']}"


def graphql_error(kind: str, message: str) -> GraphQLError:
    return GraphQLError(message, extensions={"type": kind})


def _pull_node(site: Site, pull: HostedPull) -> JsonObject:
    pull = replace(
        pull,
        reviews=site.as_listed(pull.reviews),
        comments=site.as_listed(pull.comments),
        conversation=site.as_listed(pull.conversation),
    )

    def inline(key: str, id: int) -> partial[JsonObject]:
        chosen = (each for each in pull.comments if each.get(key, each["id"]) == id)
        return _connection([_post_node(site, each) for each in chosen])

    # GitHub wraps an inline comment that stands alone, such as a reply, in an empty review.
    wrappers = [
        {**each, "node_id": f"W_{each['id']}", "body": "", "html_url": site.url}
        for each in pull.comments
        if "pull_request_review_id" not in each
    ]
    reviews = [
        _post_node(site, each)
        | {"url": each["html_url"], "comments": inline("pull_request_review_id", each["id"])}
        for each in sorted([*pull.reviews, *wrappers], key=lambda each: each["id"])
    ]
    threads = [
        {
            "id": thread_id(first),
            "isResolved": first["id"] in pull.resolved_threads,
            "comments": inline("in_reply_to_id", first["id"]),
        }
        for first in thread_openers(pull)
    ]
    return {
        "comments": _connection([_post_node(site, each) for each in pull.conversation]),
        "reviews": _connection(reviews),
        "reviewThreads": _connection(threads),
    }


def _post_node(site: Site, post: JsonObject) -> JsonObject:
    def reactions(info: Any, content: str, first: int = 0) -> JsonObject:
        given = sorted(site.reactions[post["node_id"]])
        users = [{"user": {"login": who}} for who, what in given if what == _REACTIONS[content]]
        return _page(users, info, first)

    user = post["user"]
    return {
        "id": post["node_id"],
        "fullDatabaseId": str(post["id"]),
        "author": user
        and {"__typename": user["type"], "login": user["login"].removesuffix("[bot]")},
        "body": post["body"],
        "reactions": reactions,
    }


def _connection(nodes: list[JsonObject]) -> partial[JsonObject]:
    return partial(_page, nodes)


def _page(nodes: list[JsonObject], _: Any, first: int = 0, after: str | None = None) -> JsonObject:
    if not 1 <= first <= _MOST_NODES:
        raise graphql_error("EXCESSIVE_PAGINATION", "`first` must be between 1 and 100")
    start = int(after or 0)
    page = nodes[start : start + first]
    end = start + len(page)
    more = {"hasNextPage": end < len(nodes), "endCursor": str(end) if page else None}
    return {"nodes": page, "totalCount": len(nodes), "pageInfo": more}
