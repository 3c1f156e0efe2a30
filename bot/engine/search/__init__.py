"""The one way to find a pattern, a word or a copy."""
