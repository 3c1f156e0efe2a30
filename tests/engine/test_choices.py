"""Edits that are repeated, and still do not belong at the place that was left."""

import pytest

from tests.engine.sweeps import SCRIPT_RENAME, Sweep
from tests.repos import doubts, fixed, places, reasons

ARROWS = Sweep(
    "return run(function (x) { return x + %; });",
    "return run((x) => { return x + %; });",
    suffix=".js",
)


@pytest.mark.parametrize("own", ["this.size", "arguments[1]", "(() => this)()"])
def test_a_function_with_its_own_this_never_becomes_an_arrow(pull, own):
    code = f"run(function (x) {{ return x + {own}; }});\n"
    assert "something else" in reasons(ARROWS.leaving(pull, code))


def test_the_this_of_an_inner_function_is_no_obstacle(pull):
    code = "run(function (x) { return x + function () { return this; }; });\n"
    assert ARROWS.fix_of(pull, code) == code.replace("function (x)", "(x) =>")


def three_and(line, old, new, path="a.js"):
    """Three functions change from `old` to `new`, and a fourth has `line`."""
    body = "function f{0}(a) {{\n  {1} v{0} = a.x{0};\n  return v{0};\n}}\n"
    rest = f"function g(a) {{\n  {line}\n}}\n"
    return tuple(
        {path: "".join(body.format(n, word) for n in range(3)) + rest} for word in (old, new)
    )


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("var n = a.x; n += 1; return n;", "assigned again"),
        ("var n = a.x; n++; return n;", "assigned again"),
        ("var n = a.x; [n] = a; return n;", "assigned again"),
        ("if (a) { var n = a.x; } return n;", "outside its block"),
    ],
)
def test_a_variable_that_cannot_be_constant(pull, line, why):
    assert why in reasons(pull(*three_and(line, "var", "const")))


def test_a_variable_that_can(pull):
    review = pull(*three_and("var n = a.x;\n  return n;", "var", "const")).review()
    assert "const n = a.x;" in fixed(review)["a.js"]


def test_a_class_that_is_not_called_does_not_become_a_function(pull):
    sweep = Sweep("return arrays.Block(%)", "return arrays.empty(%)", "import arrays")
    code = "import arrays\ndef f(x: arrays.Block):\n    return isinstance(x, arrays.Block)\n"
    assert "is not called" in reasons(sweep.leaving(pull, code))


def test_each_file_spells_a_library_in_its_own_way(pull):
    sweep = Sweep(
        "return os.path.join(%)", "return op.join(%)", "import os", "import os.path as op"
    )
    assert "own affair" in reasons(sweep.leaving(pull, "import os\nos.path.join(1)\n"))


def test_the_module_that_wraps_a_library_keeps_using_it(pull):
    sweep = Sweep(
        "return functools.wraps(%)",
        "return compat.wraps(%)",
        "import functools",
        "from shop import compat",
    )
    code = "import functools\nwraps = functools.wraps\n"
    assert "replacement itself" in reasons(sweep.leaving(pull, code, "shop/compat.py"))


def test_a_new_keyword_goes_only_to_what_takes_it(pull):
    tools = "def draw(x, padding=1): ...\ndef fill(x, padding=1): ...\ndef wipe(x): ...\n"
    calls = "draw(1{0})\nfill(2{0})\ndraw(dict(a=3){0})\ndraw(wipe(4){0})\n"
    page = "from tools import draw, fill, wipe\n" + calls
    request = pull(
        {"tools.py": tools, "a.py": page.format("")}, {"a.py": page.format(", padding=0")}
    )
    assert "has no such parameter" in reasons(request)


def test_a_new_entry_goes_only_into_a_table_with_the_same_keys(pull):
    line = "def f{0}():\n    return {{'outer': {{'name': {0}, 'kind': 1{1}}}}}\n"

    def page(done):
        return "".join(line.format(n, ", 'size': 0" * (n < done)) for n in range(5))

    assert fixed(pull({"a.py": page(0)}, {"a.py": page(4)}).review()) == {"a.py": page(5)}


def test_an_argument_is_dropped_only_once(pull):
    page = "".join(f"def f{n}(a, b):\n    return open_port({{}}a, b{n})\n" for n in range(3))
    request = pull({"a.py": page.format(*["x, "] * 3)}, {"a.py": page.format("", "", "")})
    assert "left nowhere" in reasons(request)


def in_tests(old, new, left):
    def page(body):
        cases = "".join(f"def test_{n}{body.replace('%', str(n))}\n\n" for n in range(3))
        return {"tests/test_shop.py": cases + f"def test_last{left}\n"}

    return page(old), page(new)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("():\n    cart = load(%)", "():\n    cart = load(%)\n    assert cart.owner", "asserts"),
        ("():\n    cart = load(%)\n    assert cart.owner", "():\n    cart = load(%)", "asserts"),
        (
            "(cart):\n    run(%)",
            "(cart, tmp_path):\n    run(%)\n    save(tmp_path)",
            "nothing shows that every place",
        ),
    ],
)
def test_what_is_particular_to_a_test(pull, old, new, why):
    request = pull(*in_tests(old, new, old.replace("%", "9")))
    assert why in reasons(request)


def test_a_tests_use_of_a_form_that_has_just_been_deprecated(pull):
    api = "import warnings\ndef connect(proxies=None, proxy=None):\n    {}\n"
    warning = "if proxies:\n        warnings.warn('proxies is deprecated')"
    call = "from api import connect\n" + "def {0}(p):\n    return connect({1}=p)\n"
    users = ["a.py", "b.py", "tests/test_new.py"]
    old = {path: call.format("f", "proxies") for path in (*users, "tests/test_old.py")}
    new = {path: call.format("f", "proxy") for path in users}
    request = pull({**old, "api.py": api.format("pass")}, {**new, "api.py": api.format(warning)})
    assert "tests the old form" in reasons(request)


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("build/shop.js", "(function webpackUniversalModuleDefinition(root, factory) {})();\n"),
        ("lib/shop.js", "'use strict';\nexports.__esModule = true;\n"),
        ("out/shop.js", "//# sourceMappingURL=shop.js.map\n"),
        ("client-dist/shop.js", ""),
    ],
)
def test_what_a_bundler_or_compiler_wrote(pull, path, opening):
    code = "const units = require('units');\nunits.convert(1);\n"
    assert places(SCRIPT_RENAME.leaving(pull, code, "out/shop.js").review())
    assert "left nowhere" in reasons(SCRIPT_RENAME.leaving(pull, opening + code, path))


COPY = """
class {name}:
    def {method}(self, rows, limit):
        found = [row.strip() for row in rows if row and len(row) < limit]
        found.sort(key=len, reverse=True){more}
        return ", ".join(found[:limit]) + self.suffix
"""


def copies(*shapes, more=""):
    first, *others = ({"name": name, "method": method} for name, method in shapes)
    return COPY.format(**first, more=more) + "".join(COPY.format(**o, more="") for o in others)


def test_a_copy_of_the_same_name_hides_mere_relatives(pull):
    shapes = [("Menu", "titles"), ("Index", "titles"), ("Shelf", "labels")]
    head = copies(*shapes, more="\n        found = found or ['none']")
    review = pull({"a.py": copies(*shapes)}, {"a.py": head}).review()
    assert [finding.place.class_name for finding in review.findings] == ["Index"]


def test_new_state_is_not_a_fix_that_copies_need(pull):
    shapes = [("Menu", "titles"), ("Index", "titles")]
    head = copies(*shapes, more="\n        self.last_limit = limit")
    assert "a new feature" in reasons(pull({"a.py": copies(*shapes)}, {"a.py": head}))


def test_the_case_of_a_text_matters_by_what_it_is_used_with(pull):
    sweep = Sweep("return 'x-trace' in headers, %", "return 'X-Trace' in headers, %")
    assert "particular" in reasons(sweep.leaving(pull, "ok = key.lower() in ('x-trace', 'host')\n"))


def test_a_variable_is_not_made_from_itself(pull):
    page = (
        "def tag(name):\n{0}    a = crc({1})\n    b = size({1})\n    c = kind({1})\n    return a\n"
    )
    made = "    raw = encode(name)\n"
    request = pull({"a.py": page.format(made, "name")}, {"a.py": page.format(made, "raw")})
    assert "is made from it" in reasons(request)


def test_a_text_that_the_new_form_stands_for(pull):
    old = "".join(f"check(a{n}, '{how}', 1);\n" for n, how in enumerate(["is", "be"] * 2))
    new = "".join(f"check(a{n}).equals(1);\n" for n in range(4))
    left = "check(b, 'is not', 1);\n"
    assert "depends on what" in reasons(pull({"a.js": old + left}, {"a.js": new + left}))


def test_a_value_that_is_expected_of_another_function(pull):
    old = "():\n    with raises(BadHost):\n        host_of(%)"
    left = "():\n    with raises(BadHost):\n        bind(9)"
    assert "particular" in reasons(pull(*in_tests(old, "():\n    assert host_of(%) == ''", left)))


def test_a_plain_keyword_with_another_value_goes_to_something_else(pull):
    left = "page.render(x, encoding=None)\n"
    values = {"quote": "charset", "split": "codec", "join": "charset"}
    line = "def {0}_it(x, charset, codec):\n    return urls.{0}(x{1})\n"
    old = "".join(line.format(name, f", encoding={value}") for name, value in values.items())
    new = "".join(line.format(name, "") for name in values)
    review = pull({"a.py": old + left}, {"a.py": new + left}).review(explain=True)
    assert [change.template for change in review.patterns] == [("encoding=$A", "")]
    assert places(review) == []
    assert review.dropped[0].reason == "the arguments go to something else"


def test_two_expected_values_are_no_pattern(pull):
    def page(*messages):
        cases = (f"def test_{n}():\n    check(run(), {m!r})\n" for n, m in enumerate(messages))
        return {"tests/test_run.py": "".join(cases)}

    old, new = "too many rows", "limit: too many rows"
    assert "2 of 3 places" in reasons(pull(page(old, old, old), page(new, old, new)))


def test_a_common_method_of_other_things(pull):
    sweep = Sweep("return buf.slice(%);", "return buf.subarray(%);", suffix=".js")
    code = "".join(f"function f{n}(header) {{\n  return header.slice({n});\n}}\n" for n in range(3))
    assert "other kinds of thing" in doubts(sweep.leaving(pull, code))


def test_a_function_that_never_waits_stays_synchronous(pull):
    case = "{0}def test_{1}(app):\n    {2}app.run({1})\n\n"
    helper = "def make_request(app):\n    app.run(9)\n"
    old, new = (
        {"a.py": "".join(case.format(a, n, w) for n in range(3)) + helper}
        for a, w in (("", ""), ("async ", "await "))
    )
    assert "async def make_request" not in fixed(pull(old, new).review()).get("a.py", "")


def test_a_variable_that_was_inlined_in_another_file(pull):
    sweep = Sweep("row_kind = 0\nreturn row_kind, %", "row_kind = 0\nreturn rows.kind, %")
    code = "def f(rows):\n    row_kind = load()\n    return row_kind, 1\n"
    assert "another variable with the same name" in reasons(sweep.leaving(pull, code))


def test_where_a_long_string_breaks_is_layout(pull):
    old = "".join(f'x{n} = ("one two " "three {n}")\n' for n in range(3))
    new = "".join(f'x{n} = ("one " "two " "three {n}")\n' for n in range(3))
    assert pull({"a.py": old}, {"a.py": new}).review().patterns == ()


def test_one_more_option_is_not_a_fix_that_copies_need(pull):
    shapes = [("Menu", "titles"), ("Index", "titles")]
    head = copies(*shapes, more="\n        found.append('--force')")
    assert "is not a fix" in reasons(pull({"a.py": copies(*shapes)}, {"a.py": head}))


def test_a_helper_that_is_named_after_what_it_wraps(pull):
    imports = ("import datetime", "from shop.left import now")
    sweep = Sweep("return datetime.now(1), %", "return now(), %", *imports)
    code = "import datetime\ndef now():\n    return datetime.now(1)\n"
    assert "replacement itself" in reasons(sweep.leaving(pull, code))


def test_only_unread_parameters_are_marked_unused(pull):
    def page(name):
        guards = "".join(f"guard{n}((to, {name}) => to.path + {n});\n" for n in range(3))
        return {"a.js": guards + "guard((to, origin) => origin.path);\n"}

    assert "is still read" in reasons(pull(page("origin"), page("_origin")))


def test_a_copy_that_had_kept_its_originals_name(pull):
    def page(name, label):
        code = COPY.format(name=name, method="titles", more=f"\n        log({label}=found)")
        return {f"{name.lower()}.py": code}

    base = {**page("Menu", "menu"), **page("Index", "menu")}
    assert "what it was copied from" in reasons(pull(base, page("Index", "index")))


def test_a_call_that_is_short_already_loses_no_argument(pull):
    page = "".join(f"def f{n}(x, a, b):\n    return open_port({{}}a, b)\n" for n in range(3))
    page += "def g(x, b):\n    return open_port(x, b)\n"
    request = pull({"a.py": page.format(*["x, "] * 3)}, {"a.py": page.format("", "", "")})
    assert "as few arguments" in reasons(request)
