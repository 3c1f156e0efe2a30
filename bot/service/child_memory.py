"""The memory that all of a process's children share."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from bot.service.children import Child


class ChildMemory:
    """What a resting child has cached goes first, and then the work in the background."""

    def __init__(self, megabytes: int) -> None:
        self._most_bytes = megabytes * 2**20
        self._children = WeakKeyDictionary[Child, None]()  # the oldest first

    def make_room(self, child: Child) -> bool:
        """For one that is at work. False if those at work take too much by themselves."""
        self._children[child] = None
        sizes = {each: each.size for each in self._children}
        for resting in [each for each in sizes if not each.is_working]:
            if sum(sizes.values()) > self._most_bytes:
                resting.close()
                del sizes[resting]
        return sum(sizes.values()) <= self._most_bytes
