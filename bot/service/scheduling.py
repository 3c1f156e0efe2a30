"""Which waiting delivery runs next. Pure: the inbox and the turns in, a choice out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from bot.service.job import Job
from rules_store.inbox import Delivery


def lane_of(delivery: Delivery) -> str:
    """A lane runs its jobs one at a time, in the order in which they arrived."""
    subject = f"{delivery.installation_id}/{delivery.repository_id}/{delivery.pull_number}"
    return f"{subject}/{delivery.pace}"


def rest_of(installation_id: int) -> str:
    """While a turn of this name is held, the installation's jobs wait out a rate limit."""
    return f"rest/{installation_id}"


def next_lane(
    waiting: Iterable[Delivery], turns: Collection[str], served_at: Mapping[int, float], now: float
) -> list[Delivery]:
    """The deliveries of the lane to serve, oldest first; empty if none is ready.

    Installations go in turns: first the one with the fewest jobs running anywhere, then the one
    that this process served longest ago. One that is alone gets every worker. Rechecks,
    which nobody is waiting for, go last.
    """
    lanes: dict[str, list[Delivery]] = {}
    for delivery in waiting:
        lanes.setdefault(lane_of(delivery), []).append(delivery)
    running = Counter(lanes[name][0].installation_id for name in turns if name in lanes)
    ready = (
        lane
        for name, lane in lanes.items()
        if lane[0].due <= now
        and name not in turns
        and rest_of(lane[0].installation_id) not in turns
    )

    def priority(lane: list[Delivery]) -> tuple[bool, int, float]:
        can_wait, id = all(each.job == Job.RECHECK for each in lane), lane[0].installation_id
        return can_wait, running[id], served_at.get(id, 0.0)

    return min(ready, key=priority, default=[])
