"""What names are bound to."""
