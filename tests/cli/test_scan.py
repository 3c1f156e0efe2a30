import json

import pytest

from rules_store.record import Landing, PatternRecord
from tests.clone import Clone

FILE = ".github/superpatterns/shop.yml"
WRITTEN = "- {id: alen, language: python, before: np.alen, after: len, message: 'Gone {now}.'}\n"
RISKY = "import numpy as np\n\nclass Cart:\n    def size(self):\n" + "        assert a or b\n" * 10
CODE = RISKY + "        return np.alen(self.rows), np.NaN\n"


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    clone = Clone(tmp_path, capsys, monkeypatch)
    clone.commit({"my cart.py": CODE, FILE: WRITTEN})
    return clone


def mined(clone, name, landed=None):
    landing = Landing(landed or str(clone.head), 1_700_000_000, 2)
    sides = f"np.{name}", "np.new"
    clone.store.learn(
        [PatternRecord(name, "python", *sides, "import numpy as np", (name,), landings=(landing,))]
    )


def test_the_catalog_is_used_only_when_asked_for(clone):
    own, shipped = ("alen", "my cart.py", 15), ("numpy-nan", "my cart.py", 15)
    assert clone.places() == [own]
    assert clone.places("--catalog") == [own, shipped]
    assert clone.places("numpy-*") == [shipped]
    clone.commit({".github/superpattern.yml": "disable: [numpy-nan]"})
    assert clone.places("--catalog") == [own]
    assert clone.places("numpy-nan") == [shipped]


def test_fix_leaves_nothing_to_find_in_the_working_tree(clone):
    assert clone.run("scan", "--fix").status == 1
    assert (clone.folder / "my cart.py").read_text() == CODE.replace("np.alen", "len")
    assert clone.run("scan").status == 0
    assert clone.run("scan", "--head", "HEAD").status == 1


def test_a_bad_pattern_is_named_and_the_others_work(clone):
    clone.commit({FILE: WRITTEN + "- language: python\n"})
    result = clone.run("scan")
    assert f"{FILE}:2: a pattern needs" in result.err and "my cart.py:15" in result.out


def test_a_mined_pattern_counts_on_its_own_branch_unless_it_is_everyday_code(clone):
    clone.commit({"b.py": "import numpy as np\nnp.rare, np.other\n" + "np.common\n" * 11})
    mined(clone, "rare")
    mined(clone, "common")
    mined(clone, "other", landed="f" * 40)
    assert {id for id, _, _ in clone.places()} == {"alen", "rare"}
    assert "Left out 1 mined pattern" in clone.run("scan").err
    assert {id for id, _, _ in clone.places("--all")} == {"alen", "rare", "common"}
    assert len(clone.places("common")) == 11


def test_a_mined_pattern_is_written_only_when_it_is_named(clone):
    clone.commit({"b.py": "import numpy as np\nnp.rare\n"})
    mined(clone, "rare")
    assert "Name the ones you want" in clone.run("scan", "--fix").err
    assert "np.rare" in (clone.folder / "b.py").read_text()
    clone.run("scan", "--fix", "rare")
    assert "np.new" in (clone.folder / "b.py").read_text()


def test_a_finding_shows_its_message_and_keeps_its_figures_for_json(clone):
    unit = {"name": "Cart.size", "start_line": 4, "end_line": 15, "lines_of_code": 12, "mccabe": 11}
    assert clone.json("scan")["findings"][0]["unit"] == unit
    text = clone.run("scan").out
    assert "Gone {now}." in text and "McCabe" not in text
    markdown = clone.run("scan", "--format", "markdown").out
    assert markdown.startswith("**A known pattern's old form is at 1 place.**")
    assert "`superpattern scan --fix`" in markdown


def test_sarif_has_the_rule_the_place_the_unit_and_a_fix_that_stands_alone(clone):
    clone.commit(
        {"b.py": "import numpy as np\nnp.alen([])\n", "c.py": "import numpy as np\nnp.alen(("}
    )
    log = json.loads(clone.run("scan", "--format", "sarif").out)
    [run] = log["runs"]
    [rule] = run["tool"]["driver"]["rules"]
    assert (log["version"], rule["id"], rule["help"]["text"]) == ("2.1.0", "alen", "Gone {{now}}.")
    drops_import, result = run["results"]
    assert "fixes" not in drops_import
    assert [each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]] == [
        each["id"] for each in clone.json("scan")["findings"]
    ]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("my%20cart.py", 15)
    assert result["properties"]["unit"]["mccabe"] == 11
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 15, "endLine": 15},
            "insertedContent": {"text": "        return len(self.rows), np.NaN"},
        }
    ]
    [note] = run["invocations"][0]["toolExecutionNotifications"]
    assert note["message"]["text"] == "Skipped c.py: syntax error."
