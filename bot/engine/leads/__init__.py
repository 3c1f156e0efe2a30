"""The ways to a suspect. Each module follows one kind of evidence."""
