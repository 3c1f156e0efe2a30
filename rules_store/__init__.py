"""The pattern record and its storage. Nothing here parses code."""
