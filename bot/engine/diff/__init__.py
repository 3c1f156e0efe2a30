"""From two trees to edits."""
