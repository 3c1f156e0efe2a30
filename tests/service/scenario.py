"""A pull request that renames a library call three times and misses two places."""

DEADLINE_SECONDS = 120  # only so that a hang ends as a failure


def module(*calls):
    functions = (
        f"def step_{number}(path):\n    return paths.{call}(path)\n"
        for number, call in enumerate(calls)
    )
    return "import paths\n\n\n" + "\n".join(functions)


BASE = {"jobs.py": module(*["old_name"] * 4), "reports.py": module("old_name")}
# The last call in jobs.py is within three lines of an edit, so it lies inside the hunk.
CHANGE = {"jobs.py": module("new_name", "new_name", "new_name", "old_name")}


def open_pull(hosted, **options):
    base = hosted.commit(BASE)
    hosted.set_branch("main", base)
    return hosted.open_pull(hosted.commit(CHANGE, base), **options)
