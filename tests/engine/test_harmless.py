"""A fix makes the author's change, whole, and alters nothing besides."""

import pytest

from bot.engine.detectors.sweep import leftovers
from bot.engine.model import limits
from bot.pipeline import review_commits, scan_commit
from rules_store.record import PatternRecord
from tests.engine.sweeps import POWER, RENAME, Sweep
from tests.repos import fixed, places, reasons

HELPER = "import yaml\ndef settings_in(file):\n    return {}\n"
WITH_HELPER = Sweep(
    "return yaml.load(%.text())",
    "return settings_in(%)",
    "import yaml",
    "from shop.files import settings_in",
    files={"shop/files.py": HELPER.format("yaml.load(file.text())")},
)


def why_no_fix(request):
    review = request.review()
    assert review.fixed_files == ()
    return " | ".join(each.no_fix for each in (*review.findings, *review.hints))


def test_half_of_a_change_is_not_made(pull):
    left = "import yaml\ndef f(a, settings_in):\n    return yaml.load(a.text()), settings_in\n"
    assert "is taken" in why_no_fix(WITH_HELPER.leaving(pull, left))


def test_what_the_helper_calls_does_not_come_to_call_the_helper(pull):
    inner = "def _read(file):\n    return yaml.load(file.text())\n"
    request = WITH_HELPER.leaving(pull, HELPER.format("_read(file)") + inner, "shop/files.py")
    assert "body of the replacement" in reasons(request)


def renamed_function(pull):
    user = "from tax import add_tax\nadd_tax(1)\nadd_tax(2)\n"
    base = {"tax.py": "def add_tax(price):\n    return price\n", "a.py": user, "b.py": user}
    return pull(base, {"tax.py": "def with_tax(price):\n    return price\n"}), user


@pytest.mark.parametrize("index", [0, 1])
def test_one_id_brings_what_its_fix_needs(pull, index):
    request, user = renamed_function(pull)
    only = frozenset({request.review().findings[index].id})
    assert fixed(request.review(only=only)) == {"a.py": user.replace("add_tax", "with_tax")}


@pytest.mark.parametrize("index", [0, 1])
def test_an_ignored_place_holds_back_what_needs_it(pull, index):
    request, user = renamed_function(pull)
    review = request.review(ignored=frozenset({request.review().findings[index].id}))
    assert fixed(review) == {"b.py": user.replace("add_tax", "with_tax")}
    assert len(review.findings) == 5


def test_an_override_is_renamed_only_with_its_callers_in_other_files(pull):
    cart = "class Cart:\n    def {}(self):\n        return sum(self.rows)\n"
    base = {
        "cart.py": cart.format("total"),
        "gift.py": "from cart import Cart\nclass Gift(Cart):\n    def total(self): ...\n",
        "till.py": "from gift import Gift\nGift().total()\n",
    }
    request = pull(base, {"cart.py": cart.format("amount")})
    assert list(fixed(request.review())) == ["gift.py", "till.py"]
    for finding in request.review().findings:
        assert fixed(request.review(ignored=frozenset({finding.id}))) == {}


def coroutines(names, is_done):
    old = "@task\ndef {0}():\n    yield sleep('{0}')\n\n\n"
    new = "async def {0}():\n    await sleep('{0}')\n\n\n"
    return "from loop import sleep, task\n" + "".join(
        (new if is_done else old).format(n) for n in names
    )


def test_a_function_changes_only_with_its_body_and_leaves_the_next_one_whole(pull):
    left = "from loop import task\n@task\ndef first():\n    pass\n\n\n"
    left += "@task\ndef second():\n    yield 1\n"
    review = pull(
        {"a.py": coroutines("abcd", False), "b.py": left}, {"a.py": coroutines("abcd", True)}
    ).review()
    assert "@task\ndef second():\n    yield 1\n" in fixed(review).get("b.py", left)
    assert "its body would have to change too" in [each.no_fix for each in review.hints]


@pytest.mark.parametrize("default", ["ask()", "rows[0]"])
def test_what_ran_on_one_branch_does_not_come_to_run_always(pull, default):
    page = "def f{0}(table, key):\n    return {1}\n"
    values = list(enumerate(["0", "None", "BLANK"]))
    old = "".join(page.format(n, f"table[key] if key in table else {v}") for n, v in values)
    new = "".join(page.format(n, f"table.get(key, {v})") for n, v in values)

    def leaving(value):
        left = page.format(9, f"table[key] if key in table else {value}")
        return pull({"a.py": old + left}, {"a.py": new + left})

    assert "table.get(key, 7)" in fixed(leaving("7").review())["a.py"]
    assert "at another time" in why_no_fix(leaving(default))


def test_an_optional_chain_keeps_its_result(pull):
    sweep = Sweep("return %.findAll('a') > 0;", "return %.hasAny('a');", suffix=".js")
    assert sweep.fix_of(pull, "a.b.findAll('a') > 0;\n") == "a.b.hasAny('a');\n"
    assert "is missing" in why_no_fix(sweep.leaving(pull, "a?.b.findAll('a') > 0;\n"))


def test_a_line_that_opens_with_a_bracket_does_not_go_on_with_the_last(pull):
    sweep = Sweep("kit.each(%, go);", "%.forEach(go);", "import kit from 'kit';", "", ".js")
    left = "import kit from 'kit'\nlet n = size\nkit.each(a || b, go)\n"
    assert sweep.fix_of(pull, left) == "let n = size\n;(a || b).forEach(go)\n"


def test_two_items_do_not_go_where_one_stood(pull):
    sweep = Sweep("return (KeyError, %)", "return (OSError, EOFError, %)")
    left = "try:\n    go()\nexcept KeyError:\n    pass\n"
    assert "room for only one" in why_no_fix(sweep.leaving(pull, left))


@pytest.mark.parametrize(
    ("suffix", "imports", "left"),
    [
        (
            ".py",
            ("import old", "from money import Cents"),
            "import old\nif TYPE_CHECKING:\n    from money import Cents\nx = old.cents(1)\n",
        ),
        (
            ".ts",
            ("import old from 'old';", "import { Cents } from 'money';"),
            "import old from 'old';\nimport type { Cents } from 'money';\nold.cents(1);\n",
        ),
    ],
)
def test_a_name_that_is_imported_only_for_types_is_not_called(pull, suffix, imports, left):
    sweep = Sweep("return old.cents(%)", "return Cents(%)", *imports, suffix)
    assert "is taken" in why_no_fix(sweep.leaving(pull, left))


@pytest.mark.parametrize(("neighbour", "is_fixed"), [("", False), ("if m := go(): pass\n", True)])
def test_new_syntax_goes_only_where_it_is_in_use(pull, neighbour, is_fixed):
    record = PatternRecord("keep", "python", "keep($A)", "print(kept := $A)", words=("keep",))
    request = pull({"a.py": f"{neighbour}keep(1)\n"}, {})
    review = scan_commit(request.folder, "main", [record])
    assert (len(review.findings), bool(review.fixed_files)) == (1, is_fixed)


def test_carried_code_keeps_its_layout(pull):
    sweep = Sweep("return kit.Map[%, int]", "return kit.Table[%, int]", "import kit")
    left = "import kit\nx = kit.Map[\n    list[str],\n    int,\n]\n"
    assert sweep.fix_of(pull, left) == left.replace("Map", "Table")


def test_a_file_does_not_come_to_start_with_a_blank_line(pull):
    assert POWER.fix_of(pull, "import maths\n\n\nx = maths.square(a)\n") == "x = a ** 2\n"


def test_a_pattern_that_fails_costs_only_itself(pull, monkeypatch):
    edited = RENAME.leaving(pull, "import units\nunits.convert(1)\n")
    edited.push({"shop/step0.py": "", "other.py": "from shop.step0 import step0\n"})
    monkeypatch.setattr(leftovers, "Examples", None)
    review = review_commits(edited.folder, str(edited.base), str(edited.head))
    assert places(review) == [("other.py", 1)]
    assert "one step failed and was left out (TypeError" in review.limits_hit[0]


@pytest.mark.parametrize(
    "hiding",
    [
        {".gitattributes": "*.py linguist-generated\n"},
        {"shop/left.py": "# @generated\nimport units\nunits.convert(1)\n"},
    ],
)
def test_a_pull_request_cannot_leave_files_out_of_its_own_review(pull, hiding):
    request = RENAME.leaving(pull, "# A note.\nimport units\nunits.convert(1)\n")
    request.push(hiding)
    assert places(request.review()) == [("shop/left.py", 3)]


def test_a_new_file_that_calls_itself_generated_is_named(pull):
    request = RENAME.leaving(pull, "")
    request.push({"made.py": "# @generated\nimport units\nunits.convert(1)\n"})
    assert request.review().skipped == (("made.py", "it is new, and looks generated"),)


def test_a_file_of_very_many_nodes_costs_only_itself(pull):
    dense = "import units\nunits.convert([\n" + "1,2,3,\n" * (limits.FILE_NODES // 6) + "])\n"
    request = RENAME.leaving(pull, "import units\nunits.convert(1)\n")
    request.push({"dense.py": dense})
    review = request.review()
    assert (places(review), list(dict(review.skipped))) == ([("shop/left.py", 2)], ["dense.py"])


def test_a_module_keeps_its_name_when_its_namesake_function_is_renamed(pull):
    parse = "def {}(text):\n    return text.strip().split(',')\n"
    user = "from shop.parse import {0}\nimport shop.parse\n{0}('a')\nshop.parse.{0}('b')\n"
    base = {"shop/__init__.py": "", "shop/parse.py": parse.format("parse")}
    request = pull(base | {"a.py": user.format("parse")}, {"shop/parse.py": parse.format("split")})
    assert fixed(request.review()) == {"a.py": user.format("split")}
