"""A new helper that is used at so few of the old call's places that the others are only hints."""

LEFT = 10
FIRST, SECOND = "cache.py:6", "cache.py:9"


def calling(changed, left):
    calls = ["store.load"] * changed + ["paths.fetch"] * left
    functions = (f"def read_{n}(path):\n    return {call}(path)\n" for n, call in enumerate(calls))
    return "import paths\nimport store\nROOT = paths.ROOT\n\n" + "\n".join(functions)


BASE = {
    "feeds.py": calling(0, 3),
    "cache.py": calling(0, LEFT),
    "store.py": "SIZE = 1\nUNIT = 'kB'\nSHARED = True\n",
}
# With other edits: a pull request that did nothing else would be taken for a migration.
CHANGE = {
    "feeds.py": calling(3, 0),
    "store.py": "SIZE = 2\nUNIT = 'MB'\nSHARED = False\n\n\ndef load(path):\n    return path\n",
}
INTENT = "Replace paths.fetch with store.load"  # with this, they are findings
FIRST_FIXED = calling(1, LEFT - 1)
