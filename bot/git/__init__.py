"""Git repositories, read through pygit2."""
