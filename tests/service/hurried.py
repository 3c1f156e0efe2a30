"""The service with its waits cut short. As a module, it runs `superpattern` that way."""

import json
import os
import sys

WAITS = {
    "bot.github.api.SECONDS_BETWEEN_WRITES": 0,
    "bot.github.api.TOKEN_WAITS": (0.01, 0.1, 0.3, 0.6),
    "bot.service.catch_up.LOOK_SECONDS": 0.2,
    "bot.service.custody.ROUND_SECONDS": 0.5,
    "bot.service.lag.LAG_SECONDS": 0.1,
    "bot.service.queue.POLL_SECONDS": 0.05,
    "bot.service.retries.RETRY_WAITS": (0.05, 0.1, 0.5),
}
# Only for processes that get killed. Under load a live job may lose its turn, and then runs again.
PROCESS_WAITS = {
    "bot.service.catch_up.INTERVAL_SECONDS": 1.0,
    "bot.service.queue.STOP_GRACE_SECONDS": 1.0,
    "rules_store.turns.LEASE_SECONDS": 3.0,
}


def hurry(set_value, waits=WAITS):
    for name, value in waits.items():
        set_value(name, value)


if __name__ == "__main__":
    from unittest.mock import patch

    from bot.cli.main import main

    PROCESS_WAITS |= json.loads(os.environ.get("HURRIED_WAITS", "{}"))
    hurry(lambda name, value: patch(name, value).start(), WAITS | PROCESS_WAITS)
    sys.exit(main())
