"""What a changed definition leaves behind is a finding, even from one example."""

import pytest

from tests.repos import fixed, places, reasons

OLD = {"shop/tax.py": "def add_tax(price):\n    return price * 1.2\n"}
NEW = {"shop/tax.py": "def with_tax(price):\n    return price * 1.2\n"}


@pytest.mark.parametrize(
    "use",
    [
        "from shop.tax import add_tax\nadd_tax(1)\n",
        "from .tax import add_tax as plus\nplus(1)\n",
        "from shop import tax\ntax.add_tax(1)\n",
        "from unittest import mock\nmock.patch('shop.tax.add_tax')\n",
    ],
)
def test_a_renamed_function(pull, use):
    review = pull({**OLD, "shop/__init__.py": "", "shop/cart.py": use}, NEW).review()
    assert fixed(review) == {"shop/cart.py": use.replace("add_tax", "with_tax")}


def test_a_re_export_and_its_list_of_names(pull):
    front = "from shop.tax import add_tax\n__all__ = ['add_tax']\n"
    review = pull({**OLD, "shop/__init__.py": front}, NEW).review()
    assert fixed(review) == {"shop/__init__.py": front.replace("add_tax", "with_tax")}


def test_a_fix_never_points_at_a_private_name(pull):
    hidden = {"shop/tax.py": OLD["shop/tax.py"].replace("add_tax", "_add_tax")}
    review = pull(
        {**OLD, "shop/cart.py": "from shop import tax\ntax.add_tax(1)\n"}, hidden
    ).review()
    assert (places(review), fixed(review)) == ([("shop/cart.py", 2)], {})


def test_a_renamed_method_in_overrides_and_known_receivers_only(pull):
    base = "class Cart:\n    def {}(self):\n        return sum(self.rows)\n"
    others = (
        "from cart import Cart\n"
        "class Gift(Cart):\n    def {0}(self):\n        return 0\n"
        "class Score:\n    def total(self):\n        return 1\n"
        "def pay(cart: Cart):\n    return cart.{0}() + Score().total()\n"
    )
    request = pull(
        {"cart.py": base.format("total"), "pay.py": others.format("total")},
        {"cart.py": base.format("amount")},
    )
    assert fixed(request.review()) == {"pay.py": others.format("amount")}


def test_a_renamed_parameter(pull):
    page = "def ship(box, {0}=1):\n    return box * {0}\n"
    use = "from post import ship\nship(1, {}=2)\nship(1, 2)\n"
    request = pull(
        {"post.py": page.format("n"), "a.py": use.format("n")}, {"post.py": page.format("count")}
    )
    assert fixed(request.review()) == {"a.py": use.format("count")}


def test_a_call_that_no_longer_fits(pull):
    base = {"post.py": "def ship(box):\n    pass\n", "a.py": "import post\npost.ship(1)\n"}
    assert places(pull(base, {"post.py": "def ship(box, to):\n    pass\n"}).review()) == [
        ("a.py", 2)
    ]
    assert "no use of it is left" in reasons(
        pull(base, {"post.py": "def ship(box, to=None):\n    pass\n"})
    )


def test_one_changed_overload_does_not_speak_for_the_others(pull):
    page = "@overload\ndef ship({}): ...\n@overload\ndef ship(box, to): ...\ndef ship(*all): ...\n"
    base = {"post.py": page.format("box, to=None"), "a.py": "import post\npost.ship(1, 2)\n"}
    assert "in several ways" in reasons(pull(base, {"post.py": page.format("box")}))


def test_a_method_that_a_library_class_may_have_too(pull):
    page = """
        import tool
        class App(tool.Group):
            def {}(self, args):
                setup(args, self.name)
        App().main([])
    """
    assert "may inherit it" in reasons(
        pull({"a.py": page.format("main")}, {"a.py": page.format("prepare")})
    )


def test_a_module_that_node_no_longer_finds(pull):
    code = "export const pack = (box) => JSON.stringify({ box, sealed: true });\n"
    base = {"lib/pack.js": code, "lib/a.js": "const { pack } = require('./pack');\n"}
    review = pull(base, {"lib/pack.js": None, "lib/pack.mjs": code}).review()
    assert fixed(review) == {"lib/a.js": "const { pack } = require('./pack.mjs');\n"}


@pytest.mark.parametrize(
    ("old", "new"), [(".lintrc.js", None), ("tool.txt", "tool.js"), ("tool.js", "tool.txt")]
)
def test_files_with_odd_names_come_and_go(pull, old, new):
    code = "module.exports = { rules: [1, 2, 3] };\n"
    head = {old: None, **({new: code} if new else {})}
    assert reasons(pull({old: code, "a.js": "run();\n"}, head)) == (
        "no use of it is left behind" if old.endswith(".js") else ""
    )


def test_names_that_only_label_are_not_uses(pull):
    base = {"a.ts": "const first = 1;\nlet f: (payload?: string) => void;\n"}
    head = {"a.ts": "export * as first from './b';\nlet f: (...all: [payload: string]) => void;\n"}
    assert "still has it" in reasons(pull(base, head))


def test_a_name_that_is_no_longer_exported_still_works_in_its_own_file(pull):
    page = "type Rate = number;\ntype Plan = {{ rate: Rate }};\nexport {{ {} }};\n"
    base = {"a.ts": page.format("Plan, Rate"), "b.ts": "import { Rate } from './a';\n"}
    assert places(pull(base, {"a.ts": page.format("Plan")}).review()) == [("b.ts", 1)]


def test_a_module_that_is_now_made_by_the_build(pull):
    base = {"shop/_version.py": "number = 1\n", "shop/a.py": "from ._version import number\n"}
    assert places(pull(base, {"shop/_version.py": None}).review()) == [("shop/a.py", 1)]
    head = {"shop/_version.py": None, ".gitignore": "shop/_version.py\n"}
    assert "now made by the build" in reasons(pull(base, head))


@pytest.mark.parametrize(
    "code",
    [
        "import Box = kit.Box;\nlet a: Box;\n",
        "export { kit as Box };\n",
        "type A<T> = T extends (infer Box)[] ? Box : 1;\n",
    ],
)
def test_other_ways_for_typescript_to_have_a_name(pull, code):
    start = "import kit from 'kit';\n"
    assert "still has it" in reasons(
        pull({"a.ts": start + "type Box = 1;\n"}, {"a.ts": start + code})
    )


@pytest.mark.parametrize(
    ("page", "call"),
    [
        ("def build(cls, {}): ...\n", "build(int, {})"),
        ("class A:\n    def build(this, {}): ...\n", "A().build({})"),
        ("class A:\n    @staticmethod\n    def build(self, {}): ...\n", "A.build(int, {})"),
    ],
)
def test_only_a_method_has_its_first_parameter_filled_for_it(pull, page, call):
    calls = f"{call.format('1')}\n{call.format('1, 2')}\n"
    request = pull({"a.py": page.format("a, b") + calls}, {"a.py": page.format("a") + calls})
    assert places(request.review()) == [("a.py", page.count("\n") + 2)]
