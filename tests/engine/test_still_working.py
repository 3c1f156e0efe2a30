"""Definitions that seem to have gone or changed, while their uses go on working."""

import pytest

from tests.repos import reasons

CALLS = "".join(f"  step{n}() {{ this.on('e{n}'); }}\n" for n in range(8))
CASES = {
    "a type alias in the newer syntax": (
        "still has it",
        {"a.py": "Row = list[int]\ndef f(row: Row): ...\n", "b.py": "from a import Row\n"},
        {"a.py": "type Row = list[int]\ndef f(row: Row): ...\n"},
    ),
    "type variables that became type parameters": (
        "still has it",
        {"a.py": "T = make('T')\ndef f(x: T) -> T: ...\nclass Box(Base[T]):\n    item: T\n"},
        {"a.py": "def f[T](x: T) -> T: ...\nclass Box[T: int](Base[T]):\n    item: T\n"},
    ),
    "a name that a plugin now sets": (
        "sets it while",
        {"shop/__init__.py": "class OldCart: ...\n", "use.py": "import shop\nshop.OldCart()\n"},
        {"shop/__init__.py": "x = 1\n", "plugin.py": "import shop\nshop.OldCart = dict\n"},
    ),
    "a method that is now patched in": (
        "sets it while",
        {
            "cache.py": "class Cache:\n    size = 1\n    def make_dir(self): ...\n",
            "use.py": "from cache import Cache\nCache().make_dir()\n",
        },
        {
            "cache.py": "class Cache:\n    size = 1\n",
            "plugin.py": "from cache import Cache\nsetattr(Cache, 'make_dir', print)\n",
        },
    ),
    "a much used method that a mixin now gives": (
        "must give it now",
        {"a.js": f"class Widget {{\n  on(name) {{ listen(name); }}\n{CALLS}}}\n"},
        {"a.js": f"class Widget {{\n{CALLS}}}\nevented(Widget);\n"},
    ),
    "an override that the pull request writes to keep the old order": (
        "no use of it is left",
        {"a.py": "class A:\n    def put(self, key, age): ...\nclass B(A):\n    x = 1\n"},
        {
            "a.py": "class A:\n    def put(self, age, key): ...\n"
            "class B(A):\n    x = 1\n    def put(self, key, age): ...\n"
        },
    ),
    "a parameter's new name, which no caller spells": (
        "no use of it is left",
        {
            "a.py": "class A:\n    def check(self, request): ...\n",
            "b.py": "from a import A\nclass B(A):\n    def check(self, request): ...\n",
        },
        {"a.py": "class A:\n    def check(self, connection): ...\n"},
    ),
    "a function that sorts out its arguments": (
        "several ways",
        {"a.js": "function log(out, opts) { return out; }\nlog(file);\n"},
        {"a.js": "function log(opts, out) { if (!out) { out = opts; } return out; }\nlog(file);\n"},
    ),
    "a function that reads `arguments`": (
        "several ways",
        {"a.js": "function h(tag, child) { return [tag, child]; }\nh('a', 1);\n"},
        {"a.js": "function h(tag) { return [...arguments]; }\nh('a', 1);\n"},
    ),
    "an ambient class in the place of a constant": (
        "still has it",
        {"a.d.ts": "export const Plot: Maker;\n", "b.ts": "import { Plot } from './a';\n"},
        {"a.d.ts": "export declare class Plot {}\n"},
    ),
    "a global that the test runner has": (
        "a global of that name",
        {
            "a.js": "window.setUp = function (runner) { runner.add(); };\n",
            "b.js": "runner.start();\n",
        },
        {"a.js": "(function () { runner.add(); })();\n"},
    ),
    "a member of the instance that a script exports": (
        "still has it",
        {
            "a.js": "const app = new App();\nmodule.exports = app;\nexports.start = app.start;\n",
            "b.js": "const { start } = require('./a');\n",
        },
        {"a.js": "const app = new App();\nmodule.exports = app;\n"},
    ),
    "a new keyword that the override passes on unseen": (
        "no use of it is left",
        {
            "a.py": "class A:\n    def drop(self, *, schema=None, **kw): ...\n",
            "b.py": "from a import A\nclass B(A):\n    def drop(self, *, schema=None, **kw): ...\n",
        },
        {"a.py": "class A:\n    def drop(self, *, if_exists=None, schema=None, **kw): ...\n"},
    ),
    "a field that only took another's place": (
        "no use of it is left",
        {"a.ts": "interface A { first?: Id; z: 1 }\ninterface B extends A { first?: Id }\n"},
        {"a.ts": "interface A { other?: Id; z: 1 }\ninterface B extends A { first?: Id }\n"},
    ),
    "a method that only passes the deprecated one on": (
        "passes the deprecated thing on",
        {
            "a.py": "def on_start():\n    return 1\n",
            "b.py": "import a\nclass App:\n    def on_start(self):\n        return a.on_start()\n",
        },
        {"a.py": "def on_start():\n    warn('old', DeprecationWarning)\n    return 1\n"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_nothing_is_broken_by(pull, name):
    why, base, head = CASES[name]
    assert why in reasons(pull(base, head))


def test_the_neighbour_of_a_deprecated_method_is_not_deprecated(pull):
    page = "class A {{\n  {}merge() {{}}\n  draw() {{ {}(); }}\n"
    page += "}}\nnew A().draw();\nnew A().merge();\n"
    head = {"a.js": page.format("/** @deprecated */\n  ", "b")}
    (finding,) = pull({"a.js": page.format("", "a")}, head).review().findings
    assert (finding.code, finding.is_broken) == ("new A().merge();", False)
