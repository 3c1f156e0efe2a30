"""What follows a job's failure: another try, a longer wait, or giving up and saying so."""

from __future__ import annotations

from dataclasses import replace

from bot.git.fetch import FetchError, FetchTooLarge
from bot.github.api import is_passing, rate_limit_wait
from bot.service.children import GaveWay, LimitExceeded
from rules_store.inbox import Delivery
from rules_store.record import NewerFormatError
from rules_store.storage import StorageError
from rules_store.turns import TurnLost

RETRY_WAITS = (2.0, 15.0, 60.0, 300.0, 900.0)  # seconds; the last one repeats
MOST_ATTEMPTS = 4  # that crash, or that kill their process
MOST_SETBACKS = 100  # about a day of an outage


def after_failure(started: Delivery, error: Exception, now: float) -> Delivery:
    """`started` has this attempt counted. What is no fault of the job gives that attempt back."""
    if isinstance(error, LimitExceeded | FetchTooLarge):
        return replace(started, failure=str(error))
    # During a deploy, a newer process may have written what only its own kind can read.
    blameless = (StorageError, TurnLost, FetchError, NewerFormatError, GaveWay)
    if isinstance(error, blameless) or is_passing(error):
        started = replace(started, attempts=started.attempts - 1, setbacks=started.setbacks + 1)
    failures = min(started.attempts + started.setbacks, len(RETRY_WAITS))
    return replace(started, due=now + max(RETRY_WAITS[failures - 1], rate_limit_wait(error, now)))


def reason_to_give_up(delivery: Delivery) -> str:
    """A clause for the pull request's readers; empty while the job is worth another try."""
    if delivery.failure:
        return delivery.failure
    if delivery.attempts >= MOST_ATTEMPTS:
        return f"it crashed {MOST_ATTEMPTS} times"
    return "GitHub or the store kept failing" if delivery.setbacks >= MOST_SETBACKS else ""


def is_hopeless(delivery: Delivery) -> bool:
    """Even saying that it was given up has failed as often again."""
    return delivery.attempts >= 2 * MOST_ATTEMPTS or delivery.setbacks >= 2 * MOST_SETBACKS
