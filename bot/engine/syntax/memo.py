"""Keeps what has been worked out about a file or a tree, for as long as that lives."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

Memo = dict[object, object]


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


_Query = TypeVar("_Query", bound=Callable[..., Any])


def remembered(query: _Query) -> _Query:
    """For a function whose first argument is a node, a source or a project."""

    @wraps(query)
    def answer(owner: _HasMemo, *arguments: Hashable) -> object:
        memo, key = owner.memo, (query, owner, arguments)
        if key not in memo:
            memo[key] = query(owner, *arguments)
        return memo[key]

    return cast(_Query, answer)
