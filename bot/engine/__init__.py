"""Edits to patterns to findings to fixes. Bytes in, values out; no language is named here."""
