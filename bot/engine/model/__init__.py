"""Plain values in and out of a review."""
