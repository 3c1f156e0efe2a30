"""GitHub: its client, and what a review says and posts there."""
