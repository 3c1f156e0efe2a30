from dataclasses import replace

import pytest

from rules_store.record import Example, Instance, Landing, PatternRecord
from tests.clone import Clone
from tests.knowledge.pages import html_page, text_page

FILE = ".github/superpatterns/shop.yml"
WRITTEN = "- id: alen\n  language: python\n  before: np.alen\n  after: len\n"
PAGE = text_page("n = np.alen(rows)", "n = len(rows)")


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    clone = Clone(tmp_path, capsys, monkeypatch)
    clone.commit({"a.py": "import numpy as np\nn = np.alen([])\n"})
    return clone


@pytest.fixture
def learnt(clone):
    record = PatternRecord(
        id="pabc234",
        language="python",
        before="with $A.open() as $B:\n    $$$C",
        after="with open($A, 'ü') as $B:\n    $$$C",
        words=("with", "open", "as"),
        reason="null",
        non_data_size=3,
        instances=(Instance("007", "1e3", "2020-01-02T03:04:05", "no", "a\x1b[2J.py", "", "f", 7),),
        examples=(Example("with p.open() as f:  \n\tgo(f)\n", "with open(p, 'ü') as f:\n\tgo(f)"),),
        landings=(Landing(str(clone.head), 1_700_000_000, 1, 12, ends_old_form=True),),
    )
    clone.store.learn([record])
    return record


def test_a_backup_restores_everything(clone, learnt, tmp_path):
    assert clone.run("patterns", "export", "-o", tmp_path / "backup.yml").status == 0
    assert clone.run("patterns", "remove", learnt.id).out == "Removed 1 pattern.\n"
    assert clone.store.all() == []
    assert "1 new pattern" in clone.run("patterns", "import", tmp_path / "backup.yml").out
    assert "1 already known" in clone.run("patterns", "import", tmp_path / "backup.yml").out
    assert clone.store.all() == [learnt]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [("format: 1", "format: 99", "upgrade Superpattern"), ("count: 1", "count: x", "landings: ")],
)
def test_a_damaged_backup_is_named(clone, learnt, tmp_path, old, new, complaint):
    (tmp_path / "b.yml").write_text(clone.run("patterns", "export").out.replace(old, new))
    result = clone.run("patterns", "import", tmp_path / "b.yml")
    assert result.status == 1 and "b.yml:" in result.err and complaint in result.err


@pytest.mark.parametrize("options", [[], ["--no-history"]])
def test_an_export_works_as_a_pattern_file(clone, tmp_path, options):
    (tmp_path / "page.txt").write_bytes(PAGE)
    clone.run("patterns", "import", tmp_path / "page.txt")
    [record] = clone.store.all()
    clone.run("patterns", "export", "-o", FILE, *options)
    clone.run("patterns", "remove", "*")
    assert [each["source"] for each in clone.json("patterns", "list")] == ["file"]
    assert clone.places() == [(record.id, "a.py", 2)]


def test_a_folder_of_pages_is_imported_with_counts_and_twice_changes_nothing(clone, tmp_path):
    for number in range(12):
        (tmp_path / f"mined/{number}").mkdir(parents=True)
        page = html_page("«a()»", "«a()»") if number else html_page("«np.alen(x)»", "«len(x)»")
        for name in ("details.html", "sampleChange.html"):
            (tmp_path / f"mined/{number}/{name}").write_bytes(page)
    (tmp_path / "mined/same.txt").write_bytes(PAGE)
    assert clone.run("patterns", "import", tmp_path / "mined").out.splitlines() == [
        "     11 skipped: the marked code is the same on both sides",
        "13 pages: 2 imported, 11 skipped.",
        "1 new pattern, 0 extended, 0 already known.",
    ]
    stored = clone.store.all()
    assert (
        "7/details.html: the"
        in clone.run("patterns", "import", tmp_path / "mined", "--explain").out
    )
    assert clone.store.all() == stored and stored[0].frequency == 2


def test_many_pages_are_shared_between_processes(clone, tmp_path):
    for number in range(400):
        page = text_page(f"np.old{number % 2}(x)", "np.new(x)") if number % 100 < 2 else b""
        (tmp_path / f"{number}.txt").write_bytes(page)
    assert (
        "400 pages: 8 imported, 392 skipped.\n2 new"
        in clone.run("patterns", "import", tmp_path).out
    )


def test_a_page_takes_its_imports_from_its_own_commit(clone, tmp_path):
    modules = {"shop/__init__.py": "", "shop/sizes.py": "", "shop/b.py": "from . import sizes\n"}
    made = clone.commit(modules)
    clone.commit({"shop/b.py": "from other import sizes\n"})
    (tmp_path / "p.txt").write_bytes(text_page("np.alen(x)", "sizes.count(x)", commit=made))
    clone.run("patterns", "import", tmp_path / "p.txt")
    assert "from shop import sizes" in clone.store.all()[0].imports


def test_the_same_change_from_two_sources_is_listed_once(clone, learnt, tmp_path):
    clone.commit({FILE: WRITTEN})
    (tmp_path / "page.txt").write_bytes(PAGE)
    clone.run("patterns", "import", tmp_path / "page.txt")
    rows = [line.split()[:3] for line in clone.run("patterns", "list").out.splitlines()]
    assert rows[1:] == [["alen", "2", "file"], [learnt.id, "1", "history"]]


def test_a_retired_pattern_is_listed_as_such(clone, learnt):
    clone.store.learn([replace(learnt, reversals=(Landing("f" * 40, 1_800_000_000, 5),))])
    assert clone.json("patterns", "list")[0]["source"] == "retired"


def test_show_has_the_layout_of_a_mined_page(clone, learnt):
    lines = [line for line in clone.run("patterns", "show", learnt.id).out.split("\n") if line]
    assert lines[:3] == ["1e3,a\ufffd[2J.py,,f,,7", "Before Change", "with $A.open() as $B:"]
    assert lines[7:10] == ["In pattern: SUPERPATTERN", "Frequency: 1", "Non-data size: 3"]
    assert lines[-8:] == [
        *("Instances", "Project Name: 007", "Commit Name: 1e3", "Time: 2020-01-02", "Author: no"),
        *("File Name: a\ufffd[2J.py", "Class Name:", "Method Name: f"),
    ]


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("alen", f"alen is written in {FILE}: delete it there"),
        ("numpy-nan", "list it under `disable`"),
        ("pabc235", "did you mean pabc234?"),
    ],
)
def test_remove_takes_nothing_if_a_name_is_not_stored(clone, learnt, name, complaint):
    clone.commit({FILE: WRITTEN})
    result = clone.run("patterns", "remove", learnt.id, name)
    assert result.status == 2 and complaint in result.err
    assert clone.store.all() == [learnt]


def test_test_names_the_line_of_a_failing_example_and_shows_what_came_out(clone):
    example = "  examples:\n  - {before: np.alen(a), after: %s(a)}\n"
    clone.commit({FILE: WRITTEN + example % "len"})
    assert clone.run("patterns", "test").status == 0
    (clone.folder / FILE).write_text(WRITTEN + example % "max" + "- language: ruby")
    for paths in ([], [FILE]):
        result = clone.run("patterns", "test", *paths)
        assert result.status == 1
        assert result.out.splitlines() == [
            f"FAILED {FILE}:6: alen: example 1 comes out differently",
            "    | len(a)",
            f"FAILED {FILE}:7: language must be python or javascript",
            "0 patterns passed, 2 failed.",
        ]


def test_a_refused_rule_is_named_and_fails_the_export(clone):
    two = '- {id: two, language: python, before: "$A.b()\\n$A.c()", after: $A.d()}'
    clone.commit({FILE: WRITTEN + two})
    result = clone.run("patterns", "export", "--format", "ast-grep")
    assert result.status == 1 and "Refused two: it spans several statements" in result.err
    assert result.out.startswith("id: alen\n")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [(["import", "nowhere"], "does not exist"), (["export"], "no patterns"), (["test"], "no pat")],
)
def test_with_nothing_to_work_on_it_says_so(clone, words, complaint):
    result = clone.run("patterns", *words)
    assert result.status == 2 and complaint in result.err
