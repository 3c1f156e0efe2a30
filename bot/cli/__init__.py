"""The `superpattern` command."""
