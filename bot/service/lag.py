"""GitHub's reads can be seconds behind its events and writes, and a failed write can land late."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from rules_store.inbox import Delivery

LAG_SECONDS = 15.0  # the most that is allowed for; GitHub cuts a request off after 10
_SEVERAL = "several"


class TooSoon(Exception):
    """No fault: the job is to run again when GitHub's answers can be trusted."""

    def __init__(self, until: float) -> None:
        self.until = until


def require_lag_over(since: float) -> None:
    if (until := since + LAG_SECONDS) > time.time():
        raise TooSoon(until)


def second_look(delivery: Delivery, read_at: float, found: str) -> Delivery | None:
    """If a read does not show what the event announced, either of them may be the older one."""
    since = delivery.announced_at
    if delivery.announced in ("", found) or read_at >= since + LAG_SECONDS:
        return None
    due = min(read_at + max(LAG_SECONDS / 9, 2 * (read_at - since)), since + LAG_SECONDS)
    # As if received then, so that the jobs that come meanwhile do not wait behind it.
    return replace(delivery.next_round(), received=due, due=due)


def standing_for(delivery: Delivery, repeats: Sequence[Delivery]) -> Delivery:
    """Events come in any order, so of several states none can be taken for the latest."""
    states = {each.announced for each in (delivery, *repeats)} - {""}
    return replace(
        delivery,
        announced=_SEVERAL if len(states) > 1 else "".join(states),
        announced_at=max(each.announced_at for each in (delivery, *repeats)),
    )
