"""From edits to patterns and records, and whether code matches one."""
