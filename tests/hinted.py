"""A change that is made at so few of its places that the others are only hints."""

from tests.service.scenario import module

LEFT = 10
BASE = {"feeds.py": module(*["fetch"] * 3), "cache.py": module(*["fetch"] * LEFT)}
CHANGE = {"feeds.py": module(*["load"] * 3)}
FIRST = "cache.py:5"
FIRST_FIXED = module("load", *["fetch"] * (LEFT - 1))
