"""A repository that renames its own function `total`, and the pull requests around that."""

from tests.service.scenario import module


def sums(*names):
    return "\n\n".join(f"def {name}(items):\n    return sum(items)\n" for name in names)


def user(name, calls=1):
    functions = (f"def part_{n}(items):\n    return sums.{name}(items)\n" for n in range(calls))
    return "import sums\n\n\n" + "\n\n".join(functions)


BEFORE = {"sums.py": sums("total"), "cart.py": user("total", 2), "bill.py": user("total")}
RENAME = {"sums.py": sums("add_up"), "cart.py": user("add_up", 2), "bill.py": user("add_up")}
REVIVAL = {"tax.py": user("total")}

# A library's call, changed in stages. Nothing ends the old form.
UNSTAGED = {
    "jobs.py": module(*["old_name"] * 3),
    **{name: module("old_name") for name in ("audit.py", "mail.py", "reports.py")},
}
FIRST_STAGE = {"jobs.py": module(*["new_name"] * 3)}
ONE_EDIT = {"mail.py": module("new_name")}
