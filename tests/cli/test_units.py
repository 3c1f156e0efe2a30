import json

import pytest

from bot.cli.main import main
from tests.repos import as_bytes

PYTHON = '''
    class Cart:
        @property
        def total(self):
            """Not code.

            Nor this.
            """
            # nor this, if or while

            def cents(x):
                return x * 100 if x else 0
            text = """a
            # b"""
            return sorted(self.rows, key=lambda row: row.a or row.b)  # noted
            # after the end
'''
SCRIPT = """
    export const mean = async (rows) => {
      const share = rows.a / rows.b; /* not
      code */
      // half / of a regular expression
      rows.forEach(function () {
        if (share) go();
      });
      return rows.map((row) => row.x ?? 0);
    };
    class Cart { add = (row) => row && 1 }
"""


@pytest.fixture
def units(tmp_path, capsys):
    def measure(name, code):
        (tmp_path / name).write_bytes(as_bytes(code))
        assert main(["units", str(tmp_path / name), "--format", "json"]) == 0
        return [tuple(unit.values())[1:] for unit in json.loads(capsys.readouterr().out)["units"]]

    return measure


@pytest.mark.parametrize(
    "saved",
    [bytes, lambda code: b"\xef\xbb\xbf" + code.replace(b"\n", b"\r\n").replace(b"    ", b"\t")],
)
def test_each_unit_has_its_range_its_own_lines_and_its_own_decisions(units, saved):
    assert units("a.py", saved(as_bytes(PYTHON))) == [
        ("Cart.total", 3, 14, 5, 2),
        ("Cart.total.cents", 10, 11, 2, 2),
    ]
    assert units("a.js", saved(as_bytes(SCRIPT))) == [
        ("mean", 1, 9, 6, 2),
        ("mean.(anonymous)", 5, 7, 3, 2),
        ("Cart.add", 10, 10, 1, 2),
    ]


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        ("if a: pass\n elif b and c or d: pass\n else: pass", 4),
        ("for a in b: pass\n while c: pass", 2),
        ("try: pass\n except A: pass\n except B: pass\n finally: pass", 2),
        ("return [a for a in b if c for d in e]", 3),
        ("match a:\n  case 1: pass\n  case _ if b: pass\n  case _: pass", 2),
        ("with a: assert not b", 0),
    ],
)
def test_pythons_decisions(units, body, decisions):
    assert units("a.py", f"def f():\n {body}\n")[0][-1] == 1 + decisions


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        ("if (a) {} else if (b && c || d) {} else {}", 4),
        ("for (;;) {} for (a of b) {} while (c) {} do {} while (d)", 4),
        ("switch (a) { case 1: case 2: default: }", 2),
        ("try {} catch {} finally {} p.catch(f)", 1),
        ("a ??= b ? c?.d : e & f", 2),
        ("let g: (a?: number) => A | B", 0),
    ],
)
def test_typescripts_decisions(units, body, decisions):
    code = f"function f(x?: number): void;\nfunction f(x?: number) {{ {body} }}"
    assert units("a.ts", code) == [("f", 2, 2, 1, 1 + decisions)]


def test_a_folder_is_walked_and_a_bad_file_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "node_modules").mkdir()
    files = {"a.py": "def a(): pass", "b.js": "function b() { x || y }", "bad.py": "def ("}
    for name, code in {**files, "node_modules/c.js": "function c() {}"}.items():
        (tmp_path / name).write_text(code)
    assert main(["units", ".", "--sort", "mccabe"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[1:] == [
        "    1       2  b  b.js:1-1",
        "    1       1  a  a.py:1-1",
        "2 units in 2 files.",
    ]
    assert err == "Skipped bad.py: syntax error.\n"
    assert [main(["units", name]) for name in ("bad.py", "missing.py")] == [2, 2]
