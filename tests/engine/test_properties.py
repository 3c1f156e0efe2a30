"""What holds for any file: checked on generated ones, against Python's own parser."""

import ast
import re
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pipeline import scan_commit
from rules_store.record import PatternRecord
from tests.engine.sweeps import POWER, RENAME, Sweep
from tests.repos import Pull, fixed

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
FORMS = [
    "({}) + ({})",
    "({}) if b else ({})",
    "-({}) * ({})",
    "({}).real or ({})",
    "f({}, key={})",
    "({})[{}]",
    "({}) ** ({})",
]


def expressions(call):
    def grow(inner):
        pairs = st.builds(str.format, st.sampled_from(FORMS), inner, inner)
        return pairs | inner.map(call.format)

    tree = st.recursive(st.sampled_from(["a", "b", "7", "a.size"]), grow, max_leaves=6)
    return tree.map(lambda code: ast.unparse(ast.parse(f"{call.format('a')}, {code}")))


def review_of(sweep, code, then=None):
    with tempfile.TemporaryDirectory() as folder:
        request = sweep.leaving(lambda base, head: Pull(Path(folder), base, head), code)
        review = request.review()
        if then:
            request.push(then(review))
            return request.review()
        return review


class SquareToPower(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        is_old = ast.unparse(node.func) == "maths.square"
        return ast.BinOp(node.args[0], ast.Pow(), ast.Constant(2)) if is_old else node


@quick
@given(expressions("maths.square({})"))
def test_a_fix_parses_to_the_tree_that_was_meant(expression):
    code = f"import maths\nmaths.start()\nx = {expression}\n"
    (result,) = fixed(review_of(POWER, code)).values()
    assert ast.dump(ast.parse(result)) == ast.dump(SquareToPower().visit(ast.parse(code)))


class MethodsToPrefixes(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        operator = {"negated": ast.USub, "is_falsy": ast.Not}.get(getattr(node.func, "attr", ""))
        return ast.UnaryOp(operator(), node.func.value) if operator else node


@quick
@given(st.lists(st.sampled_from([".negated()", ".is_falsy()", ".real"]), min_size=2, max_size=5))
def test_fixes_that_start_at_the_same_byte_keep_their_order(steps):
    code = f"x = a.negated(){''.join(steps)}\n"
    known = [
        PatternRecord("minus", "python", "$A.negated()", "-$A", words=("negated",)),
        PatternRecord("not", "python", "$A.is_falsy()", "not $A", words=("is_falsy",)),
    ]
    with tempfile.TemporaryDirectory() as folder:
        Pull(Path(folder), {"a.py": code}, {})
        (result,) = fixed(scan_commit(Path(folder), "main", known)).values()
    assert ast.dump(ast.parse(result)) == ast.dump(MethodsToPrefixes().visit(ast.parse(code)))


@quick
@given(expressions("maths.square({})"))
def test_a_second_run_finds_nothing(expression):
    assert review_of(POWER, f"import maths\nx = {expression}\n", then=fixed).findings == ()


@quick
@given(
    expressions("units.convert({})"),
    st.sampled_from(["\n", "\r\n"]),
    st.text(st.characters(categories=["L", "P", "S"]), max_size=8),
)
def test_bytes_outside_a_fix_are_unchanged(expression, newline, note):
    code = f"import units\n# a {note}\nif a :\n\tx  =  {expression}\n\n".replace("\n", newline)
    (file,) = review_of(RENAME, code.encode()).fixed_files
    assert file.after == code.replace("units.convert", "units.to_metric").encode()


@quick
@given(expressions("units.convert({})"), st.sampled_from(["row", "units_of", "convert"]))
def test_layout_and_the_names_of_locals_change_nothing(expression, name):
    plain = f"import units\ndef f(a, b):\n    return {expression}\n"
    relaid = re.sub(r"\ba\b", name, plain).replace("(", "(\n      ").replace(",", " ,")
    first, second = (review_of(RENAME, code).findings for code in (plain, relaid))
    assert [each.pattern_id for each in first] == [each.pattern_id for each in second]
    assert len(first) == expression.count("convert")


@quick
@given(
    st.sampled_from(["kit.old(%, 1)", "kit.old(of=%)", "kit.old(%).value", "kit.old[%]"]),
    st.sampled_from(["kit.new(%)", "%.new()", "not %", "kit.new(1, of=[%])"]),
)
def test_a_pattern_reproduces_its_examples(before, after):
    sweep = Sweep(f"return {before}", f"return {after}", "import kit\nkit.start()")
    page = "import kit\nkit.start()\n\ndef step(price):\n    return {}\n"
    left, right = (page.format(side.replace("%", "price")) for side in (before, after))
    assert fixed(review_of(sweep, left)) == {"shop/left.py": right}
