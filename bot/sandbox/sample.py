"""The demo's project: a lending library, and a pull request whose tests would pass.

It renames a variable of the environment that has a default, so the deployment's own value would be
dropped without a word. It also swaps `time.time()` for `clock.now()` four times and misses three
places: one beside its own edits, one further down a file that it edited, one under another name.
"""

from __future__ import annotations

_CLOCK = '''\
"""The time, in a form that tests can stop."""

import time

stopped_at = None


def now():
    return time.time() if stopped_at is None else stopped_at
'''

_LOANS = """\
import time

from library import clock

LOAN_SECONDS = 21 * 24 * 3600


class Loan:
    def __init__(self, book, member):
        self.book = book
        self.member = member
        self.due_at = NOW + LOAN_SECONDS

    def renew(self):
        self.due_at = NOW + LOAN_SECONDS
        self.renewed_at = time.time()

    def is_overdue(self):
        return NOW > self.due_at

    def reminder(self):
        return f"{self.book.title} is due on {time.ctime(self.due_at)}"
"""

_HOLDS = """\
import time

from library import clock

HOLD_SECONDS = 7 * 24 * 3600


def place_hold(book, member):
    book.holds.append((member, NOW))


def next_in_line(book):
    if not book.holds:
        return None
    member, _ = book.holds[0]
    return member


def drop_expired(book):
    cutoff = time.time() - HOLD_SECONDS
    book.holds = [(member, at) for member, at in book.holds if at > cutoff]
"""

_FINES = """\
from time import time

CENTS_PER_DAY = 25


def fine_for(loan):
    days_late = int((time() - loan.due_at) // (24 * 3600))
    return max(0, days_late) * CENTS_PER_DAY
"""

_SETTINGS = """\
import os

SENDER = os.environ.get("{}", "library@localhost")
"""

_COMPOSE = """\
services:
  web:
    build: .
    environment:
      MAIL_SENDER: desk@example.org
"""


def _before(source: str) -> str:
    return source.replace("from library import clock\n\n", "").replace("NOW", "time.time()")


def _after(source: str) -> str:
    return source.replace("NOW", "clock.now()")


BASE_FILES = {
    "compose.yaml": _COMPOSE,
    "library/__init__.py": "",
    "library/fines.py": _FINES,
    "library/holds.py": _before(_HOLDS),
    "library/loans.py": _before(_LOANS),
    "library/settings.py": _SETTINGS.format("MAIL_SENDER"),
}
CHANGED_FILES = {
    "library/clock.py": _CLOCK,
    "library/holds.py": _after(_HOLDS),
    "library/loans.py": _after(_LOANS),
    "library/settings.py": _SETTINGS.format("REMINDER_SENDER"),
}
