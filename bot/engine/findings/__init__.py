"""From candidates to a review."""
