import json
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from bot.knowledge.ast_grep import ast_grep_rules
from rules_store.record import Example, PatternRecord

NUMPY = "import numpy as np"


def record(before, after, **more):
    return PatternRecord("change", more.pop("language", "python"), before, after, **more)


def test_a_rule_finds_the_imported_name_in_its_paths_and_fixes_it(tmp_path):
    rules = ast_grep_rules([record("np.alen($A)", "len($A)", imports=NUMPY, paths=("shop/",))])
    (tmp_path / "rules.yml").write_text(rules.text)
    files = {
        "shop/a.py": f"{NUMPY}\nnp.alen(rows)\nnp.alen(*rows)\n",
        "shop/b.py": "import cupy as np\nnp.alen(rows)\n",
        "tools/c.py": f"{NUMPY}\nnp.alen(rows)\n",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    command = [Path(sysconfig.get_path("scripts"), "ast-grep"), "scan", "-r", "rules.yml", "--json"]
    found = json.loads(subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL))
    assert [(each["file"], each["replacement"]) for each in found] == [("shop/a.py", "len(rows)")]


def test_javascript_has_a_rule_for_each_dialect():
    rules = ast_grep_rules([record("$A.trimLeft()", "$A.trimStart()", language="javascript")])
    found = [(rule["language"], rule["fix"]) for rule in yaml.safe_load_all(rules.text)]
    assert found == [(name, "$A.trimStart()") for name in ("JavaScript", "TypeScript", "Tsx")]


@pytest.mark.parametrize(
    ("after", "imports", "why"),
    [
        ("math.prod($A)", "import math", "cannot add the import"),
        ("$A.prod()", "", "brackets"),
        ("1 * np.prod($A)", "", "brackets"),
        ("$A", "", "brackets"),
        ("own.prod($A)", "own = ...", "variables"),
    ],
)
def test_a_fix_that_could_break_code_is_left_out(after, imports, why):
    rules = ast_grep_rules([record("np.product($A)", after, imports=f"{NUMPY}\n{imports}")])
    rule = yaml.safe_load(rules.text)
    assert "fix" not in rule and why in rule["note"] and rules.without_fix == 1


@pytest.mark.parametrize(
    ("refused", "reason"),
    [
        (record("$A.lock()\n$A.go()", "$A.run()"), "spans several statements"),
        (
            record(
                "np.alen",
                "len",
                imports=NUMPY,
                examples=(Example("import numpy\nnumpy.alen(a)", "len(a)"),),
            ),
            "does not match example 1",
        ),
        (
            record("unicode($A)", "str($A)", counter_examples=("def f(unicode): unicode(1)",)),
            "also matches counter-example 1",
        ),
        (
            record("old($A)", "new($A)", examples=(Example("old(1)", "new(2)"),)),
            "rewrites example 1 in another way",
        ),
        (record("import os\nos.go()", "go()"), "several statements"),
    ],
)
def test_what_ast_grep_gets_wrong_is_refused_and_the_rest_is_kept(refused, reason):
    rules = ast_grep_rules([refused, PatternRecord("good", "python", "xrange", "range")])
    assert reason in rules.refused["change"]
    assert [rule["id"] for rule in yaml.safe_load_all(rules.text)] == ["good"]
