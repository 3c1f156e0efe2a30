"""Changes that were made at one end and not at the other."""

import pytest

from tests.repos import fixed, places, reasons

CART = """
class Cart:
    def {0}(self):
        return sum(self.rows)

    def pay(self):
        return self.{1}()

    def show(self):
        return str(self.{1}())

    def log(self):
        print(self.{2}())
"""


def test_a_method_whose_callers_were_renamed(pull):
    old, new = "add_rows", "row_total"
    review = pull(
        {"cart.py": CART.format(old, old, old)}, {"cart.py": CART.format(old, new, old)}
    ).review()
    assert fixed(review) == {"cart.py": CART.format(new, new, new).lstrip()}
    assert not any(finding.fix_stands_alone for finding in review.findings)


def test_callers_that_moved_to_a_method_which_is_inherited(pull):
    page = "from base import Base\n" + CART.replace("Cart", "Cart(Base)")
    base = {"base.py": "class Base:\n    def row_total(self):\n        return 0\n"}
    old, new = "add_rows", "row_total"
    review = pull(
        {**base, "cart.py": page.format(old, old, new)}, {"cart.py": page.format(old, new, new)}
    ).review()
    assert places(review) == []


def test_a_class_whose_users_in_another_module_were_renamed(pull):
    user = "from shop import errors\ndef a():\n    raise errors.{0}\n"
    user += "def b():\n    raise errors.{0}\n"
    base = {"shop/__init__.py": "", "shop/errors.py": "class CartError(Exception):\n    pass\n"}
    review = pull(
        {**base, "use.py": user.format("CartError")}, {"use.py": user.format("BasketError")}
    ).review()
    assert fixed(review) == {"shop/errors.py": "class BasketError(Exception):\n    pass\n"}


def test_a_parameter_whose_readers_were_renamed(pull):
    page = "def send({0}):\n    check({1})\n    return post({1})\n"
    review = pull(
        {"a.py": page.format("text", "text")}, {"a.py": page.format("text", "body")}
    ).review()
    assert fixed(review) == {"a.py": page.format("body", "body")}


def test_a_definition_that_its_edited_calls_have_outgrown(pull):
    page = "def send(to):\n    return to\n\ndef greet():\n    send('a'{})\n"
    review = pull({"a.py": page.format("")}, {"a.py": page.format(", urgent=True")}).review()
    assert places(review) == [("a.py", 1)]
    assert review.findings[0].is_broken


CHAIN = """
def render(page{0}):
    return str(page){1}

def export(page{2}):
    return render(page{3})

def publish(page{4}):
    return export(page{5})
"""
GAINS, READS, PASSES = ", locale=None", " + locale", ", locale=locale"
BEFORE = {"site.py": CHAIN.format(*[""] * 6)}
WHOLE = CHAIN.format(GAINS, READS, GAINS, PASSES, GAINS, PASSES).lstrip()


def test_a_new_parameter_that_is_not_passed_on(pull):
    head = {"site.py": CHAIN.format(GAINS, READS, GAINS, "", GAINS, PASSES)}
    assert fixed(pull(BEFORE, head).review()) == {"site.py": WHOLE}


def test_a_new_parameter_that_one_function_reads_and_lacks(pull):
    head = {"site.py": CHAIN.format(GAINS, READS, GAINS, PASSES, "", PASSES)}
    assert fixed(pull(BEFORE, head).review()) == {"site.py": WHOLE}


def test_a_new_parameter_that_is_handed_all_the_way_down(pull):
    assert "already there" in reasons(pull(BEFORE, {"site.py": WHOLE}))


def test_a_call_that_is_made_only_without_the_new_parameter(pull):
    branches = "    if locale is None:\n        return render(page)\n    return render(page, locale"
    head = WHOLE.replace("    return render(page, locale", branches)
    assert "wrote it" in reasons(pull(BEFORE, {"site.py": head}))


@pytest.mark.parametrize(
    ("old_import", "new_import", "old_use", "new_use"),
    [
        ("import datetime", "import datetime as dt", "datetime.time()", "dt.time()"),
        ("import os", "from os import getcwd", "os.getcwd()", "getcwd()"),
        ("from os import getcwd", "import os", "getcwd()", "os.getcwd()"),
        ("import six", "from compat import iteritems", "six.iteritems(a)", "iteritems(a)"),
    ],
)
def test_a_use_follows_its_import(pull, old_import, new_import, old_use, new_use):
    review = pull(
        {"a.py": f"{old_import}\nx = {old_use}\n"}, {"a.py": f"{new_import}\nx = {old_use}\n"}
    ).review()
    assert fixed(review) == {"a.py": f"{new_import}\nx = {new_use}\n"}


def test_an_override_with_keywords_of_its_own_loses_the_parameter_too(pull):
    base = "class Level:\n    def load(self, name{}, **more):\n        return name\n"
    heir = (
        "from base import Level\nclass Boss(Level):\n    def load(self, name, tags, **more): ...\n"
    )
    request = pull(
        {"base.py": base.format(", tags"), "boss.py": heir}, {"base.py": base.format("")}
    )
    assert places(request.review()) == [("boss.py", 3)]


def test_uses_that_moved_to_members_which_are_unpacked(pull):
    page = (
        "class Box:\n    def __init__(self, lines):\n"
        "        self.row_left, self.row_right = lines\n"
        "{0}    def top(self):\n        return self.{1}row_left + self.{1}row_left\n"
    )
    new = page.format("        self.head_row_left, self.head_row_right = lines\n", "head_")
    assert "has the new one beside it" in reasons(
        pull({"a.py": page.format("", "")}, {"a.py": new})
    )
