"""The exit statuses of a review. Every command shares the one for an error."""

EXIT_CLEAN = 0
EXIT_FINDINGS = 1
EXIT_ERROR = 2
EXIT_PARTIAL = 3  # no findings, but a limit cut the review short
