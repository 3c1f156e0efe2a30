"""A module or a small package for each kind of finding, and the exclusions that they share."""
