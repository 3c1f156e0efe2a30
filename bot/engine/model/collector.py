"""Python's collector walks every syntax node again and again, and a review frees next to none."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")


@contextmanager
def paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def swept_after_each(items: Iterable[_Item]) -> Iterator[_Item]:
    """Frees what each step leaves, such as a fixed file's tree, without a look at older objects."""
    gc.freeze()
    try:
        for item in items:
            yield item
            gc.collect(0)
    finally:
        gc.unfreeze()
