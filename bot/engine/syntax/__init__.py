"""Trees, sources and the contract that a language fills in."""
