"""A repository's settings file, for the App and the command line."""
