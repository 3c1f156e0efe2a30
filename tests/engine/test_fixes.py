"""A fix keeps the code's meaning and its look, or is not offered."""

import pytest

from tests.engine.sweeps import POWER, RENAME, Sweep
from tests.repos import fixed, places


def reason_for_no_fix(request):
    review = request.review()
    (finding,) = review.findings
    assert (finding.fixed_code, review.fixed_files) == (None, ())
    return finding.reason


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("maths.square(a + b)", "(a + b) ** 2"),
        ("maths.square(-a)", "(-a) ** 2"),
        ("maths.square(a).real", "(a ** 2).real"),
        ("1 + maths.square(a)", "1 + a ** 2"),
        ("maths.square(maths.square(a))", "(a ** 2) ** 2"),
        ("[maths.square(a), maths.square(b)]", "[a ** 2, b ** 2]"),
    ],
)
def test_brackets_go_by_precedence(pull, left, right):
    assert POWER.fix_of(pull, f"import maths\nx = {left}\n") == f"x = {right}\n"


def test_brackets_that_only_the_old_form_needed_go(pull):
    sweep = Sweep("return paths.ROOT / %", "return paths.inside(%)", "import paths")
    assert (
        sweep.fix_of(pull, "import paths\n(paths.ROOT / a).open()\n")
        == "import paths\npaths.inside(a).open()\n"
    )


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfimport units\nunits.convert(1)\n",
        b"import units\r\nif a:\r\n\tunits.convert(1)\r\n",
        b"# coding: latin-1\nimport units\nname = 'caf\xe9'; units.convert(1)",
        "import units\nname = '\u00e9\U0001f600'; units.convert(  # why\n    1,\n)\n".encode(),
    ],
)
def test_every_other_byte_stays(pull, content):
    (file,) = RENAME.leaving(pull, content).review().fixed_files
    assert file.after == content.replace(b"convert", b"to_metric")


def test_new_lines_take_the_files_indentation_quotes_and_line_ends(pull):
    sweep = Sweep("post.deliver(%)", 'post.stamp(%)\npost.flush("now")', "import post")
    left = b"import post\r\nif a == 'x':\r\n\tpost.deliver(a)\r\n"
    assert (
        sweep.fix_of(pull, left)
        == "import post\r\nif a == 'x':\r\n\tpost.stamp(a)\r\n\tpost.flush('now')\r\n"
    )


def test_a_block_is_never_left_empty(pull):
    sweep = Sweep("post.warm_up(%)\npost.go(%)", "post.go(%)", "import post")
    left = "import post\nif a:\n    post.warm_up(a)\npost.go(a)\n"
    assert sweep.fix_of(pull, left) == "import post\nif a:\n    pass\npost.go(a)\n"


def test_a_call_is_never_run_twice(pull):
    sweep = Sweep("return maths.square(%)", "return % * %", "import maths", "")
    assert "repeated" in reason_for_no_fix(
        sweep.leaving(pull, "import maths\nmaths.square(next(rows))\n")
    )


def test_a_comment_is_never_lost(pull):
    left = "import maths\nx = maths.square(  # why\n    a\n)\n"
    assert "comment" in reason_for_no_fix(POWER.leaving(pull, left))


def test_a_name_is_never_captured(pull):
    sweep = Sweep("return old.total(%)", "return sums.add_up(%)", "import old", "import sums")
    left = "import old\ndef f(sums):\n    return old.total(sums)\n"
    assert "is taken" in reason_for_no_fix(sweep.leaving(pull, left))


def test_a_quoted_type_never_becomes_an_operand(pull):
    sweep = Sweep("return t.Optional[%]", "return % | None", "import typing as t", "")
    review = sweep.leaving(pull, "import typing as t\nx = t.Optional['Box']\n").review(explain=True)
    assert review.findings == ()
    assert "a string would become an operand" in [each.reason for each in review.dropped]


def test_arguments_that_no_example_had_are_not_passed_to_the_new_callee(pull):
    sweep = Sweep("%.spy = old.make_spy()", "%.spy = new.stub()", "import new, old")
    request = sweep.leaving(pull, "import old\nold.make_spy(a, 'b')\n")
    assert request.review().fixed_files == ()


def test_a_variable_is_renamed_everywhere_or_nowhere(pull):
    page = "def {0}({1}=None):\n    if {1} is None:\n        {1} = load()\n    return {1}\n"
    base = {f"{name}.py": page.format(name, "define_net") for name in ("aa", "bb", "cc")}
    base["use.py"] = "import cc\ncc.cc(define_net=1)\n"
    head = {f"{name}.py": page.format(name, "net_builder") for name in ("aa", "bb")}
    review = pull(base, head).review(explain=True)
    assert {each.no_fix for each in review.hints} == {"it needs another change first"}
    assert "cc.py" not in fixed(review)


def test_a_fix_never_writes_a_name_that_nothing_defines(pull):
    sweep = Sweep("return units.convert(%)", "return converted(%)", "import units", "")
    assert "would not be valid" in reason_for_no_fix(
        sweep.leaving(pull, "import units\nunits.convert(1)\n")
    )


def test_a_parameter_that_is_still_read_before_it_is_stored_stays(pull):
    page = "class {0}:\n    def observe(self, {1}):\n        {2}\n"
    heir = page.format("B(A)", "state, reward", "state = [state] if reward else state")
    base = {"a.py": page.format("A", "state, reward", "pass"), "b.py": "from a import A\n" + heir}
    review = pull(base, {"a.py": page.format("A", "reward", "pass")}).review()
    assert (places(review), fixed(review)) == ([("b.py", 3)], {})


def test_a_counter_that_is_added_to_keeps_its_start(pull):
    page = "".join(f"def f{n}(rows):\n{{0}}    return rows[{n}]\n\n" for n in range(3))
    page += "def g(rows):\n    seen = 0\n    for row in rows:\n        seen += row\n"
    request = pull({"a.py": page.format("    seen = 0\n")}, {"a.py": page.format("")})
    assert request.review().fixed_files == ()


def test_an_argument_is_given_its_own_name(pull):
    page = "def socket(scope, send): ...\n" + "".join(
        f"def f{n}(scope, send):\n    return socket(scope, {{{n // 3}}})\n" for n in range(4)
    )
    review = pull({"a.py": page.format("send", "send")}, {"a.py": page.format("send=send", "send")})
    assert review.review().fixed_files[0].after.decode() == page.format("send=send", "send=send")
