"""JavaScript and TypeScript on the same engine."""

import pytest

from tests.engine.sweeps import SCRIPT_RENAME, Sweep
from tests.repos import fixed, places, reasons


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
    assert "left nowhere" in reasons(SCRIPT_RENAME.leaving(pull, code))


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
    assert "cannot have such a statement" in reasons(pull(old, new))
    is_module = {"D.js": "import './A.js';\n" + old["D.js"]}
    assert "export { D };" in fixed(pull({**old, **is_module}, new).review())["D.js"]
    renamed = {**dict.fromkeys(new), **{path.replace(".js", ".mjs"): new[path] for path in new}}
    assert "cannot have such a statement" in reasons(pull(old, renamed))


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.jsx", '<label class="big" for={id} default />;'),
        ("a.jsx", '<a href="?a=1&b=2">you & me</a>;'),
        ("a.js", "export { remove as delete };"),
        ("a.js", 'import data from "./a.json" assert { type: "json" };'),
        ("a.ts", 'export type * from "./b";'),
        ("a.ts", 'let rows: import("./b").Row[];'),
        ("a.ts", "interface A {\n  out?: Size\n  in2?: Size\n}"),
    ],
)
def test_valid_code_that_the_grammar_refuses(pull, path, line):
    code = f"import units from 'units';\n{line}\nunits.convert(1);\n"
    assert SCRIPT_RENAME.fix_of(pull, code, path) == code.replace("convert", "toMetric")


def test_a_type_argument_is_added_inside_the_brackets(pull):
    sweep = Sweep(
        "const s: Socket<In, Out> = %;", "const s: Socket<In, Out, Own> = %;", suffix=".ts"
    )
    code = "function f(x) {\n  const s: Socket<In, Out> = x;\n}\n"
    assert sweep.fix_of(pull, code) == code.replace("Out", "Out, Own")


def test_a_new_attribute_does_not_replace_the_one_after_it(pull):
    page = "".join(f'const B{n} = () => <button {{0}}className="big" />;\n' for n in range(3))
    review = pull({"a.jsx": page.format("")}, {"a.jsx": page.format('type="button" ')}).review()
    assert places(review) == []


def test_a_new_callbacks_parameter_may_share_a_name_with_an_outer_one(pull):
    sweep = Sweep("app.use(%);", "app.use((req) => handle(%, req));", suffix=".js")
    code = "function f(mw) {\n  app.use(mw);\n  app.get((req) => req);\n}\n"
    assert sweep.fix_of(pull, code) == code.replace("use(mw)", "use((req) => handle(mw, req))")
    captured = sweep.leaving(pull, "function f(req) {\n  app.use(req);\n}\n").review()
    assert captured.fixed_files == ()
