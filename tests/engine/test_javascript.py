"""JavaScript and TypeScript on the same engine."""

import pytest

from tests.engine.sweeps import SCRIPT_RENAME, Sweep
from tests.repos import fixed, places


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.cjs", "const u = require('units')\nu.convert(1)\n"),
        ("a.mjs", 'import * as units from "units";\nunits.convert(1);\n'),
        ("a.ts", "import units from 'units';\nconst x: number = units.convert(1)!;\n"),
        ("a.tsx", "import units from 'units';\nconst x = <b>{units.convert(1)}</b>;\n"),
        ("a.jsx", "import units from 'units';\nconst x = <b of={`${units.convert(1)}`} />;\n"),
    ],
)
def test_a_pattern_crosses_dialects_and_kinds_of_import(pull, path, code):
    assert SCRIPT_RENAME.fix_of(pull, code, path) == code.replace("convert", "toMetric")


def test_a_named_import_is_replaced(pull):
    sweep = Sweep(
        "return convert(%);",
        "return toMetric(%);",
        "import { convert } from 'units';",
        "import { toMetric } from 'units';",
        ".js",
    )
    left = "const { convert, round } = require('units')\nround(convert(1))\n"
    assert sweep.fix_of(pull, left) == left.replace("convert", "toMetric")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("kit.orZero(a + b) * 2", "(a + b ?? 0) * 2"),
        ("kit.orZero(a || b)", "(a || b) ?? 0"),
        ("a && kit.orZero(b)", "a && (b ?? 0)"),
    ],
)
def test_brackets(pull, left, right):
    sweep = Sweep("return kit.orZero(%);", "return % ?? 0;", "import kit from 'kit';", suffix=".js")
    page = "import kit from 'kit';\nkit.use({});\n"
    assert sweep.fix_of(pull, page.format(left)) == page.format(right)


def test_a_renamed_export_keeps_the_key_of_a_shorthand(pull):
    page = "export function {}(price) {{\n  return price * 1.2;\n}}\n"
    base = {
        "tax.ts": page.format("addTax"),
        "a.ts": "import { addTax } from './tax';\nuse({ addTax });\n",
    }
    review = pull(base, {"tax.ts": page.format("withTax")}).review()
    assert fixed(review) == {
        "a.ts": "import { withTax } from './tax';\nuse({ addTax: withTax });\n"
    }


def test_a_renamed_field_in_a_subclass(pull):
    page = "export class Cart {{\n  constructor() {{\n    this.{} = [];\n  }}\n}}\n"
    heir = (
        "import {{ Cart }} from './cart';\n"
        "class Gift extends Cart {{\n  size() {{\n    return this.{}.length;\n  }}\n}}\n"
    )
    request = pull(
        {"cart.js": page.format("rows"), "gift.js": heir.format("rows")},
        {"cart.js": page.format("lines")},
    )
    assert fixed(request.review()) == {"gift.js": heir.format("lines")}


def test_minified_code_is_left_out(pull):
    code = "import units from 'units';" + "units.convert(1);" * 200
    assert places(SCRIPT_RENAME.leaving(pull, code).review()) == []


@pytest.mark.parametrize(
    "declaration",
    [
        "interface Box<in out A, out B> { a: A }",
        "interface Pack {\n  <A>(a: A): Box<A>\n  /** Two. */\n  <A, B>(a: A, b: B): B\n}",
    ],
)
def test_typescript_that_the_grammar_refuses_is_still_reviewed(pull, declaration):
    code = f"import units from 'units'\n{declaration}\nunits.convert(1)\n"
    assert SCRIPT_RENAME.fix_of(pull, code, "a.ts") == code.replace("convert", "toMetric")


def test_an_export_is_never_written_into_a_commonjs_file(pull):
    page = "class {0} {{\n  run() {{\n    return [1, 2, 3].map(String);\n  }}\n}}\n{1}\n"
    old = {f"{name}.js": page.format(name, f"module.exports = {name};") for name in "ABCD"}
    new = {f"{name}.js": page.format(name, f"export {{ {name} }};") for name in "ABC"}
    review = pull(old, new).review()
    assert (places(review), fixed(review)) == ([("D.js", 6)], {})
    renamed = {**dict.fromkeys(new), **{path.replace(".js", ".mjs"): new[path] for path in new}}
    assert places(pull(old, renamed).review()) == []
