"""Which changes of a history become patterns, and what their records say."""

import pygit2
import pytest

from rules_store.record import Instance
from tests.knowledge.histories import History, calling, modules

FETCH = ("lib.fetch", "lib.load")


def test_a_change_that_one_commit_repeats_is_a_pattern_with_its_instances(tmp_path):
    text = "import lib\n\nclass Job:\n    def run(self):\n        return lib.fetch(self.NAME)\n"
    history = History(tmp_path, modules(text, "ab"))
    landed = history.land(modules(text.replace("fetch", "load"), "ab"), "Use load (#212)")
    record = history.patterns()[FETCH]
    assert record.instances == tuple(
        Instance("acme/library", landed, "2023-11-14T22:13:20+00:00", "Tests", f, "Job", "run", 5)
        for f in ("a.py", "b.py")
    )
    assert [(each.commit, each.count, each.pull_number) for each in record.landings] == [
        (landed, 2, 212)
    ]


def test_a_change_is_a_pattern_once_a_second_commit_makes_it(tmp_path):
    history = History(tmp_path, calling("fetch"))
    history.land(calling("load", "a"))
    assert history.records() == []
    history.land(calling("load", "b"))
    assert history.patterns()[FETCH].frequency == 2


def test_an_edit_that_is_undone_and_made_again_has_not_recurred(tmp_path):
    history = History(tmp_path, calling("fetch"))
    for function in ("load", "fetch", "load"):
        history.land(calling(function, "a"))
    assert history.records() == []


def test_an_author_who_is_named_by_an_address_loses_it(tmp_path):
    history = History(tmp_path, calling("fetch"))
    tree = history.repository[history.propose(calling("load"))].tree_id
    author = pygit2.Signature("dev@example.com", "dev@example.com")
    history.repository.create_commit("refs/heads/main", author, author, "x", tree, [history.tip])
    record = history.patterns()[FETCH]
    assert record.instances[0].author == "dev"
    assert "example.com" not in repr(record)


def test_a_pattern_that_later_history_reversed_is_retired(tmp_path):
    history = History(tmp_path, calling("fetch"))
    history.land(calling("load"))
    history.land(calling("fetch"))
    patterns = history.patterns()
    assert patterns[FETCH].is_retired
    assert not patterns[FETCH[::-1]].is_retired
    history.land(calling("load"))
    assert not history.patterns()[FETCH].is_retired


def test_one_exception_does_not_retire_a_pattern(tmp_path):
    history = History(tmp_path, calling("fetch"))
    history.land(calling("load"))
    history.land(calling("fetch", "a"))
    assert not history.patterns()[FETCH].is_retired


def test_a_pattern_is_retired_when_its_new_form_is_removed(tmp_path):
    def version(name):
        return calling(name) | {"lib.py": f"def {name}(x):\n    return x\n"}

    history = History(tmp_path, version("fetch"))
    history.land(version("load"))
    history.land(version("read"))
    patterns = history.patterns()
    assert patterns[FETCH].is_retired
    assert not patterns["lib.load", "lib.read"].is_retired


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("lib.wait(x, 5)", "lib.wait(x, 10)"),
        ("lib.wait(x)", "lib.wait(str(x))"),
        ("lib.wait(x)", "lib.wait(y)"),
        ("lib.wait(x)", "lib.wait(x)\n    lib.flush()"),
        ("lib.wait(x); lib.flush()", "lib.wait(x)"),
        ("lib.ones(x)", "lib.zeros(3)"),
        (
            "return lib.wide(x), lib.wide(y), lib.wide(1)",
            "return lib.thin(x), lib.wide(y), lib.wide(1)",
        ),
        ("lib.wait(x, 'soon')", "lib.wait(x, '$HOME')"),
    ],
)
def test_a_change_that_is_particular_to_its_places_is_not_made_general(tmp_path, before, after):
    text = "import lib\n\ndef run_NAME(x, y):\n    CODE\n"
    history = History(tmp_path, modules(text.replace("CODE", before)))
    history.land(modules(text.replace("CODE", after)))
    assert history.patterns() == {}


def test_half_of_a_change_is_not_a_pattern(tmp_path):
    text = "import lib\n\ndef run_NAME(x):\n    return lib.CODE\n"
    history = History(tmp_path, modules(text.replace("CODE", "plot(values=x)")))
    history.land(modules(text.replace("CODE", "draw(points=x)")))
    assert list(history.patterns()) == [("lib.plot(values=$A)", "lib.draw(points=$A)")]


def test_unrelated_deletions_are_not_kept_at_all(tmp_path):
    lines = {"a.py": "width = 3", "b.py": "name = other", "c.py": "rows = []"}
    history = History(tmp_path, {p: f"def run():\n    {c}\n    go()\n" for p, c in lines.items()})
    history.land(dict.fromkeys(lines, "def run():\n    go()\n"))
    assert history.records() == []


OLD = "def fetch(x):\n    return x\n"
NEW = "def load(x, y=1):\n    return [x, y]\n"
WARNS = "def fetch(x):\n    warnings.warn('use load', DeprecationWarning)\n    return x\n"


@pytest.mark.parametrize(
    ("library", "ends"), [(NEW, True), (WARNS + NEW, True), (OLD + NEW, False)]
)
def test_a_landing_says_whether_it_ended_the_old_function(tmp_path, library, ends):
    history = History(tmp_path, calling("fetch") | {"lib.py": OLD})
    history.land(calling("load") | {"lib.py": library})
    assert history.patterns()[FETCH].landings[0].ends_old_form is ends


@pytest.mark.parametrize("ends", [True, False])
def test_a_landing_says_whether_it_ended_the_old_method(tmp_path, ends):
    use, method = "def run_NAME(job):\n    job.{}()\n", "    def {}(self):\n        return 1\n"
    old, new = method.format("start_now"), method.format("launch")
    history = History(tmp_path, modules(use.format("start_now")) | {"j.py": "class J:\n" + old})
    library = "class J:\n" + (new if ends else old + new)
    history.land(modules(use.format("launch")) | {"j.py": library})
    assert history.patterns()["$A.start_now", "$A.launch"].landings[0].ends_old_form is ends


@pytest.mark.parametrize(("parameters", "ends"), [("limit=1", True), ("cap=1, limit=1", False)])
def test_a_landing_says_whether_it_ended_the_old_keyword(tmp_path, parameters, ends):
    use, library = "import lib\nlib.load({}=NAME)\n", "def load({}):\n    return 1\n"
    history = History(tmp_path, modules(use.format("cap")) | {"lib.py": library.format("cap=1")})
    history.land(modules(use.format("limit")) | {"lib.py": library.format(parameters)})
    (record,) = history.patterns().values()
    assert record.landings[0].ends_old_form is ends


def test_two_edits_of_code_that_shares_no_name_are_not_kept(tmp_path):
    lines = {"a.py": "width{} = 3", "b.py": "height{} = other"}
    history = History(tmp_path, {path: code.format("") + "\n" for path, code in lines.items()})
    history.land({path: code.format(": int") + "\n" for path, code in lines.items()})
    assert history.records() == []


def test_a_landing_counts_edits_that_were_grouped_apart(tmp_path):
    def version(code):
        text = f"import lib\ndef run(self, x):\n    {code}\n"
        values = {"a": "x", "b": "x + 1", "c": "self.size", "d": "[self]"}
        return {f"{name}.py": text.replace("VALUE", value) for name, value in values.items()}

    history = History(tmp_path, version("row = lib.plot(VALUE)\n    self.rows.append(row)"))
    history.land(version("lib.draw(VALUE)"))
    (record,) = history.patterns().values()
    assert [each.count for each in record.landings] == [record.frequency] == [4]


def test_a_change_of_layout_or_comments_teaches_nothing_but_hides_nothing(tmp_path):
    history = History(tmp_path, calling("fetch"))
    spaced = {p: t.replace("(x)\n", "(  # why\n x,\n)\n") for p, t in calling("fetch").items()}
    history.land(spaced)
    assert history.records() == []
    history.land(calling("load"))
    assert list(history.patterns()) == [FETCH]
