"""What the pull request did."""
