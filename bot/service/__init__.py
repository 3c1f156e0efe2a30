"""The GitHub App: webhooks in, jobs run, reviews out."""
