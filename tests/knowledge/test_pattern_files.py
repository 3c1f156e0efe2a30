import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.knowledge.examples import failures_of
from bot.knowledge.pattern_files import FOLDER, pattern_files_in
from bot.knowledge.snippets import MemorySnapshot
from tests.repos import Pull, as_bytes, fixed

PATH = f"{FOLDER}/shop.yml"
GOOD = b"""\
- id: charge
  language: python
  message: Amounts are in cents now.
  imports: from shop import billing
  before: billing.charge($WHO, $AMOUNT)
  after: |
    billing.charge_cents($WHO, $AMOUNT * 100)
  paths: [shop/, "!shop/old/"]
  examples:
    - before: billing.charge(user, net + tax)
      after: billing.charge_cents(user, (net + tax) * 100)
  counter_examples:
    - battery.charge(user, 3)
"""


def load(content, other_files=None):
    files = {PATH: content, **(other_files or {})}
    return pattern_files_in(MemorySnapshot({p: as_bytes(text) for p, text in files.items()}))


def templates(content, other_files=None):
    files = load(content, other_files)
    assert files.mistakes == []
    [record] = files.records
    assert failures_of(record) == []
    return record.before, record.after, record.imports


def test_a_template_becomes_a_record():
    [record] = load(GOOD).records
    assert (record.id, record.reason) == ("charge", "Amounts are in cents now.")
    assert (record.words, record.paths) == (("charge",), ("shop/", "!shop/old/"))
    assert record.origin == f"written in {PATH}"
    assert failures_of(record) == []


def test_one_edit_brings_up_the_other_places_within_its_paths(tmp_path):
    old = "from shop import billing\n\ndef pay(user):\n    billing.charge(user, 5)\n"
    new = old.replace("charge(user, 5)", "charge_cents(user, 5 * 100)")
    base = dict.fromkeys(["shop/a.py", "shop/b.py", "shop/old/c.py", "tools/d.py"], old)
    base |= {
        "shop/__init__.py": "",
        "shop/billing.py": "def charge(): ...\ndef charge_cents(): ...",
    }
    review = Pull(tmp_path, base, {"shop/a.py": new}).review(load(GOOD).records)
    assert fixed(review) == {"shop/b.py": new}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "language: python\nbefore: |\n  import numpy\n  n = numpy.alen(rows)\n"
            "after: |\n  n = len(rows)\n",
            ("numpy.alen", "len", "import numpy"),
        ),
        (
            "patterns:\n- language: python\n  before: seen.has_key(name)\n  after: name in seen",
            ("$A.has_key($B)", "$B in $A", ""),
        ),
        (
            "language: typescript\nexamples:\n"
            "- {before: 'a.indexOf(b) !== -1', after: a.includes(b)}\n"
            "- {before: 'if (c.d.indexOf(1) !== -1) go()', after: 'if (c.d.includes(1)) go()'}",
            ("$A.indexOf($B) !== -1", "$A.includes($B)", ""),
        ),
        (
            "language: python\nbefore: time.sleep(0)\nafter: os.sched_yield()\nexact: yes",
            ("time.sleep(0)", "os.sched_yield()", "import os\nimport time"),
        ),
        (
            "language: python\nbefore: |\n  import json\n  json.loads($A.read())\n"
            "after: json.load($A)",
            ("json.loads($A.read())", "json.load($A)", "import json"),
        ),
        ("language: js\nbefore: console.log($$$A);\nafter: ''", ("console.log($$$A);", "", "")),
    ],
)
def test_each_way_of_writing_a_pattern(content, expected):
    assert templates(content) == expected


def test_a_counter_example_narrows_what_an_example_means():
    content = "language: python\nbefore: np.round(x, 0)\nafter: np.around(x, 0)\n"
    assert templates(content)[0] == "np.round"
    assert templates(content + "counter_examples: np.round(x, 2)")[0].startswith("np.round($A, ")


def test_a_name_with_no_import_means_what_it_does_in_the_repository():
    others = {"shop/__init__.py": "", "shop/net.py": "", "shop/a.py": "from .net import fetch\n"}
    content = "language: python\nbefore: fetch($A, 3)\nafter: fetch($A, retries=3)"
    assert templates(content, others)[2] == "from shop.net import fetch"


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + GOOD,
        GOOD.replace(b"\n", b"\r\n"),
        GOOD.decode().encode("utf-16"),
        b"# Billing\n---\n" + GOOD.replace(b"python\n", b"Python  \n").rstrip(),
    ],
    ids=["bom", "crlf", "utf-16", "typed"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert load(saved).records == load(GOOD).records


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b"message", b"mesage", "3: unknown key 'mesage'; the nearest is 'message'"),
        (b"  language: python\n", b"", "1: `language` is missing"),
        (b"python", b"ruby", "2: language must be python or javascript"),
        (b"id: charge", b"id: ../charge", "1: an id is a letter"),
        (b"shop import", b"shop", "4: imports must be python import statements"),
        (b"$AMOUNT)\n", b"$AMOUNT\n", "5: 'billing.charge($WHO, $AMOUNT' is not valid python"),
        (b"$AMOUNT * 100", b"$AMOUNT *", "6: 'billing.charge_cents($WHO, $AMOUNT *)' is not"),
        (b"$AMOUNT * 100", b"$PRICE", "6: `after` uses $PRICE, which `before` does not have"),
        (b"$AMOUNT * 100", b"cents($AMOUNT)", "6: `after` uses cents, which is not imported"),
        (b"billing.charge($WHO, $AMOUNT)", b"$WHO; $AMOUNT", "5: `before` would match everything"),
        (b"billing.charge($WHO, $AMOUNT)", b"[$WHO]", "5: YAML took this code for its own"),
        (b"$WHO, $AMOUNT)\n", b"$$$A, $$$B, $$$C, $$$D, $$$E)\n", "5: `before` has more than 4"),
        (b"[shop/,", b"['!',", "8: paths: '!' is not a pattern as in .gitignore"),
        (b"battery", b"billing", "13: counter-example 1 matches the pattern"),
        (b"battery.", b"battery..", "13: counter-example 1 is not valid python"),
        (b"\n      after: billing.charge_cents(user, (net + tax) * 100)", b"", "10: an example"),
    ],
)
def test_a_bad_pattern_is_named_with_its_line_and_the_others_work(old, new, complaint):
    other = b"- {id: other, language: python, before: os.getcwdu, after: os.getcwd}\n"
    files = load(GOOD.replace(old, new, 1) + other)
    assert [record.id for record in files.records] == ["other"]
    [mistake] = files.mistakes
    assert str(mistake).startswith(f"{PATH}:{complaint}")


LAUGHS = b"- &a0 [x]\n" + b"".join(b"- &a%d [*a%d, *a%d]\n" % (n + 1, n, n) for n in range(60))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"- id: a\n\tlanguage: python", "not valid YAML"),
        (
            b"before: if a: b",
            "1: not valid YAML: mapping values are not allowed in this context; put",
        ),
        (b"\n# caf\xe9 au lait", "save the file as UTF-8"),
        (LAUGHS, "2: an alias must stand for a plain value"),
        (b"- &a " + b"x" * 1000 + b"\n" + b"- *a\n" * 100, "its aliases repeat too much text"),
        (b"[" * 500, "1: nested too deeply"),
        (b"#" * 1_000_001, "1: too large"),
        (b"- a\n" * 501, "500: the pattern files have more than 500 patterns"),
        (b"!!python/object/apply:os.abort []\n---\n", "not valid YAML"),
        (b"language: python\nafter: x\nbefore: " + b"-" * 5000 + b"$A", "nested too deeply"),
        (GOOD, f"charge is already defined at {FOLDER}/a.YAML:1"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_file_costs_only_itself(content, complaint):
    files = load(content, {f"{FOLDER}/a.YAML": GOOD, f"{FOLDER}/README.md": "not: [yaml"})
    assert [record.id for record in files.records] == ["charge"]
    [mistake] = files.mistakes
    assert mistake.path == PATH and complaint in str(mistake)


def damaged(content, chance, scraps):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content))
        content = content[:at] + chance.choice(scraps) + content[at + chance.choice((0, 1, 9)) :]
    return content


def test_damage_gives_a_mistake_or_a_pattern_that_runs():
    chance = random.Random(4)
    scraps = b"$A|$$$B|: |\n|\n  |- |[|(|'|\"|&a |*a|!|\xff|\0|#|~|\\|\\ud800|.|,|".split(b"|")
    shown = re.sub(rb"  before: billing.charge\(\$.*\n.*\n.*\n", b"", GOOD)
    outcomes = set()
    for _ in range(500):
        files = load(damaged(chance.choice((GOOD, shown)), chance, scraps))
        assert all(mistake.line >= 1 and mistake.cause for mistake in files.mistakes)
        outcomes |= {bool(failures_of(record)) for record in files.records}
        outcomes |= {"mistake"} if files.mistakes else set()
    assert outcomes == {True, False, "mistake"}


def test_without_the_folder_yaml_is_not_loaded():
    script = (
        "import sys, types, bot.knowledge.pattern_files as p;"
        "p.pattern_files_in(types.SimpleNamespace(is_folder=lambda _: False)); print(*sys.modules)"
    )
    assert "yaml" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_manuals_examples_work():
    manual = (Path(__file__).parents[2] / "docs/patterns.md").read_text()
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", manual)
    assert len(blocks) > 1 and all(templates(block)[0] for block in blocks)
