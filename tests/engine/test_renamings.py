"""A renaming that was left half done is finished whole, or not fixed at all."""

import pytest

from tests.repos import fixed, places


def finished(pull, files, old, new, done):
    """What the fixes make of the files, once those in `done` have the new name."""
    base = {path: text.replace("NAME", old).replace("LEFT", old) for path, text in files.items()}
    head = {path: files[path].replace("NAME", new).replace("LEFT", old) for path in done}
    return base | head | fixed(pull(base, head).review())


def assert_finished(pull, files, old, new):
    done = [path for path, text in files.items() if "NAME" in text]
    whole = {path: text.replace("NAME", new).replace("LEFT", new) for path, text in files.items()}
    assert finished(pull, files, old, new, done) == whole


def test_some_imports_were_renamed_with_the_definition(pull):
    files = {
        "shop/__init__.py": "from .carts import NAME\n",
        "shop/carts.py": "class NAME:\n    size = 3\n",
        "shop/till.py": "from .carts import NAME\n\nfirst = NAME()\nsecond = LEFT()\n",
        "a.py": "from shop.carts import (\n    LEFT,\n)\n\nLEFT()\n",
        "b.py": "import shop\n\nshop.LEFT()\n",
    }
    assert_finished(pull, files, "Basket", "Trolley")


def test_an_export_that_other_files_now_ask_for_by_the_new_name(pull):
    files = {
        "trim.js": "function NAME(s) { return s.trim(); }\nmodule.exports = { LEFT };\n",
        "a.js": "const { NAME } = require('./trim');\nNAME('a');\n",
        "b.js": "const { LEFT } = require('./trim');\nLEFT('b');\n",
    }
    assert_finished(pull, files, "tidy", "neaten")


def test_an_export_that_nobody_asks_for_anew_keeps_its_name(pull):
    code = "function {}(s) {{ return s.trim(); }}\nmodule.exports = {{ {} }};\n"
    request = pull({"a.js": code.format("tidy", "tidy")}, {"a.js": code.format("neaten", "tidy")})
    assert fixed(request.review()) == {"a.js": code.format("neaten", "tidy: neaten")}


@pytest.mark.parametrize(
    ("files", "old"),
    [
        ({"a.js": "class NAME {}\nclass A extends NAME {}\nclass B extends LEFT {}\n"}, "Node"),
        ({"a.py": "def NAME(rows):\n    return rows[:1]\n\n\nx = LEFT([1])\n"}, "filter"),
    ],
)
def test_the_old_name_is_also_built_in(pull, files, old):
    assert_finished(pull, files, old, "Own")


def test_a_type_variable_is_told_its_new_name(pull):
    assert_finished(pull, {"a.py": "import typing\nNAME = typing.TypeVar('LEFT')\n"}, "Row", "Line")


def test_a_keyword_in_a_test_that_expects_another_error(pull):
    files = {
        "oven.py": "def bake(NAME):\n    return 1 / NAME\n",
        "test_oven.py": "from oven import bake\nwith raises(ArithmeticError):\n    bake(LEFT=0)\n",
    }
    assert_finished(pull, files, "heat", "degrees")


def test_a_keyword_of_its_own_on_a_receiver_of_no_known_class(pull):
    files = {
        "oven.py": "class Oven:\n    def set(self, NAME):\n        return NAME\n",
        "a.py": "def warm(oven):\n    oven.set(LEFT=1)\n",
    }
    assert_finished(pull, files, "top_heat", "upper_heat")


KEYS = """\
const oven = {{ {0}: 1, door: 2 }};
warm(oven.{0});
cool(oven.{0});
function fire(kiln) {{ return [oven.{0}, oven.{1}, {2}.{1}]; }}
"""


def test_a_key_whose_other_uses_are_all_on_the_same_object(pull):
    assert_finished(pull, {"a.js": KEYS.format("NAME", "LEFT", "oven")}, "heat", "warmth")


def test_a_key_that_another_object_may_have_is_not_half_fixed(pull):
    old, new = (KEYS.format(key, "heat", "kiln") for key in ("heat", "warmth"))
    assert fixed(pull({"a.js": old}, {"a.js": new}).review()) == {}


def test_a_helper_is_given_the_receiver_and_stays_in_its_file(pull):
    body = "".join(f"    def m{n}(self):\n        return {{0}}, {n}\n" for n in range(4))
    box = "class Box:\n" + body + "    def last(self):\n        return {1}\n"
    helper = "def _is_full(box):\n    return box.is_full()\n"
    old, new = "self.is_full()", "_is_full(self)"
    base = {"box.py": box.format(old, old), "a.py": "def f(crate):\n    return crate.is_full()\n"}
    review = pull(base, {"box.py": helper + box.format(new, old)}).review()
    assert fixed(review) == {"box.py": helper + box.format(new, new)}


def test_text_is_listed_with_the_code_and_not_after_its_fix(pull):
    code = "def {}(rows):\n    return rows[1:]\n\n\n" + "skip_header([])\n" * 9
    base = {"a.py": code.format("skip_header"), "README.md": "Call `skip_header`.\n"}
    assert ("README.md", 1) in places(pull(base, {"a.py": code.format("drop_header")}).review())


def test_a_name_that_another_file_passes_on_by_spreading(pull):
    files = {
        "faults.js": "class NAME {}\nmodule.exports = { NAME };\n",
        "index.js": "const faults = require('./faults');\nmodule.exports = { ...faults };\n",
        "a.js": "const { LEFT } = require('./index');\nthrow new LEFT();\n",
    }
    assert_finished(pull, files, "Burnt", "Scorched")


def test_a_docstring_beside_a_subclass_of_the_renamed_class(pull):
    code = 'class NAME:\n    """Make a `LEFT` first."""\n\n\nclass Rye(LEFT):\n    pass\n'
    assert_finished(pull, {"a.py": code}, "BaseDough", "PlainDough")


def test_a_place_keeps_its_id_when_a_push_writes_the_old_name_again(pull):
    sums, user = "def {}(rows):\n    return sum(rows)\n", "from sums import {0}\n{0}([{1}])\n"

    def files(name, count):
        users = {f"m{n}.py": user.format(name, n) for n in range(count)}
        return {"sums.py": sums.format(name), **users}

    request = pull(files("total", 4), files("add_up", 3))
    before = {each.id for each in request.review().findings}
    request.push({"new.py": user.format("total", 9)})
    assert len(before) == 2 and before < {each.id for each in request.review().findings}


@pytest.mark.parametrize("keyword", ["using", "await using"])
def test_a_resource_is_a_declaration(pull, keyword):
    case = "test('a', async () => {{\n  {}oven.bake();\n}});\n"
    base = {"a.ts": "const oven = make();\n" + case.format("")}
    assert places(pull(base, {"a.ts": case.format(f"{keyword} oven = open();\n")}).review()) == []


def test_a_method_that_another_took_the_place_of_was_not_renamed(pull):
    old = (
        "class Till:\n    def by_user(self, user):\n        self.user = user\n        return self\n"
    )
    new = "class Till:\n    def group_id(self):\n        self.n = 1\n        return self.group\n"
    base = {"till.py": old, "a.py": "from till import Till\nTill().by_user(1)\n"}
    review = pull(base, {"till.py": new}).review()
    assert (places(review), fixed(review)) == ([("a.py", 2)], {})
