"""What one process counts for Prometheus. No label names a repository or a person."""

from __future__ import annotations

from prometheus_client import Counter, Gauge, Histogram

WEBHOOKS = Counter("superpattern_webhooks", "Webhook requests answered", ["status"])
WEBHOOK_SECONDS = Histogram("superpattern_webhook_seconds", "Time to answer a webhook")
JOBS = Counter("superpattern_jobs", "Attempts at jobs", ["job", "outcome"])
JOB_SECONDS = Histogram(
    "superpattern_job_seconds", "Time of an attempt", ["job"], buckets=(1, 2, 5, 10, 30, 60, 180)
)
RECOVERED = Counter("superpattern_recovered_deliveries", "Events fetched from GitHub's log")
GITHUB_CALLS = Counter("superpattern_github_calls", "API requests answered", ["status"])
WAITING = Gauge("superpattern_waiting_jobs", "Jobs in the inbox, which all processes share")
OLDEST_SECONDS = Gauge("superpattern_oldest_job_seconds", "Age of the oldest job, learning aside")
