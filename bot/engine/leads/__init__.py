"""The three ways to a suspect: a repeated change, a changed definition, and copied code."""
