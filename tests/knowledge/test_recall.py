"""What memory does in a review."""

from dataclasses import replace

import pytest

from bot.knowledge.deferral import ids_to_defer, without_deferred
from bot.knowledge.recall import applicable
from rules_store.record import Landing, PatternRecord
from tests.knowledge.histories import History, calling, modules
from tests.repos import fixed, places

DAY = 24 * 60 * 60
RECORD = PatternRecord("p1", "python", "old", "new", landings=(Landing("a" * 40, 0, 14, 212),))
PYTHON = "import lib\n\ndef run_NAME(job, path):\n    CODE\n"
SCRIPT = "import lib from 'lib'\n\nexport function run_NAME(job, path) {\n  CODE\n}\n"


def version(language, code, names):
    files = modules(language.replace("CODE", code), names)
    return files if language is PYTHON else {p[:-2] + "js": text for p, text in files.items()}


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        (PYTHON, "return lib.fetch(job)", "return lib.load(job)"),
        (PYTHON, "return job.start_now()", "return job.launch()"),
        (PYTHON, "return lib.load(job, cap='NAME')", "return lib.load(job, limit='NAME')"),
        (PYTHON, "return lib.load(job, is_eager='NAME')", "return lib.load(job)"),
        (PYTHON, "return lib.load(job)", "return lib.load(job, time_limit=path)"),
        (PYTHON, "return lib.read_all(path.NAME)", "return lib.read_all(str(path.NAME))"),
        (PYTHON, "lib.write_all('NAME')", "lib.write_all(b'NAME')"),
        (PYTHON, "lib.finish_up(job)", "lib.finish_up(job)\n    lib.flush_all(job)"),
        (PYTHON, "row = lib.plot(job)\n    job.rows.append(row)", "lib.draw(job)"),
        (SCRIPT, "return lib.fetch(job)", "return lib.load(job)"),
        (SCRIPT, "return lib.load({ maxRows: path })", "return lib.load({ rowLimit: path })"),
    ],
)
def test_one_edit_brings_up_the_rest_with_their_fixes(tmp_path, language, before, after):
    history = History(tmp_path, version(language, before, "abcde"))
    history.land(version(language, after, "abc"), "Begin (#212)")
    review = history.review(version(language, after, "d"))
    assert fixed(review) == version(language, after, "e")
    assert review.patterns[0].evidence == "made once here; also made 3 times in #212"


def test_without_memory_one_edit_is_not_enough(tmp_path):
    files = calling("fetch", "abcd") | {"e.py": "import lib\nrows = [lib.fetch(n) for n in ids]\n"}
    history = History(tmp_path, files)
    history.land(calling("load"))
    assert places(history.review(calling("load", "d"))) == [("e.py", 2)]
    assert places(history.review(calling("load", "d"), remembering=False)) == []


def test_a_pull_request_that_has_nothing_to_do_with_it_hears_nothing(tmp_path):
    history = History(tmp_path, calling("fetch", "abcde"))
    history.land(calling("load"))
    assert places(history.review(calling("parse", "d"))) == []


def test_a_branch_that_lacks_the_commit_is_not_told(tmp_path):
    history = History(tmp_path, calling("fetch") | {"e.py": "import lib\nlib.fetch(0)\n"})
    history.land(calling("load", "ab"))
    assert places(history.review(calling("load", "c"))) == [("e.py", 2)]
    assert ("e.py", 2) not in places(history.review(calling("load", "c"), history.root))


def test_an_old_form_that_was_ended_is_caught_when_it_comes_back(tmp_path):
    history = History(tmp_path, calling("fetch") | {"lib.py": "def fetch(x):\n    return x\n"})
    history.land(calling("load") | {"lib.py": "def load(x):\n    return x\n"})
    assert fixed(history.review(calling("fetch", "z"))) == calling("load", "z")


def test_uses_whose_import_the_earlier_commit_took_away_are_found(tmp_path):
    def module(opening, *calls):
        bodies = (f"def run_{n}(x):\n    return {call}\n" for n, call in enumerate(calls))
        return {"a.py": opening + "".join(bodies)}

    old = ["as_text(x)", "as_text(x.a)", "[as_text(x.b)]", "1 + as_text(x.c)"]
    new = [each.replace("as_text", "str") for each in old]
    history = History(tmp_path, module("from compat import as_text\n", *old))
    history.land(module("", *new[:3], old[3], old[3] + " + 1", old[3] + " + 2"))
    history.land(module("", *new[:3], old[3], old[0]))
    assert places(history.review(module("", *new, old[0]))) == [("a.py", 10)]


def test_everyday_code_that_changed_in_one_file_says_nothing_of_another(tmp_path):
    text = "".join(f"def take(a: {kind}{{0}}):\n    pass\n" for kind in ("int", "str", "set"))
    optional, plain = text.format(" | None"), text.format("")
    history = History(tmp_path, {"a.py": optional, "b.py": optional})
    history.land({"a.py": plain})
    assert history.records()
    review = history.review({"b.py": optional.replace(" | None", "", 1)})
    assert (places(review), [each.evidence for each in review.patterns]) == ([], ["made once here"])


@pytest.mark.parametrize(
    ("landings", "citation"),
    [
        (RECORD.landings, "also made 14 times in #212"),
        ((Landing("77534faf1a", 0, 1),), "also made once in 77534fa"),
        (
            (*RECORD.landings, Landing("b", 1, 2)),
            "also made 14 times in #212, and 2 times elsewhere",
        ),
    ],
)
def test_a_record_cites_where_it_was_made_most(landings, citation):
    (record,) = applicable([replace(RECORD, landings=landings)], lambda _: True, 0)
    assert record.origin == citation


def test_a_reversal_counts_only_on_the_branches_that_have_it():
    record = replace(RECORD, reversals=(Landing("b", 1, 14),))
    assert applicable([record], lambda _: True, 0) == []
    assert len(applicable([record], lambda commit: commit != "b", 0)) == 1


def test_a_record_that_was_also_given_holds_on_every_branch():
    record = replace(RECORD, is_also_given=True, origin="imported")
    assert [each.origin for each in applicable([record], lambda _: False, 0)] == ["imported"]


def test_only_a_record_that_needs_context_expires():
    records = [RECORD, replace(RECORD, id="k2", needs_context=True)]
    assert [each.id for each in applicable(records, lambda _: True, 29 * DAY)] == ["p1", "k2"]
    assert [each.id for each in applicable(records, lambda _: True, 31 * DAY)] == ["p1"]


def test_places_left_at_a_merge_become_a_count(tmp_path):
    history = History(tmp_path, calling("fetch", "abcdef"))
    deferred = ids_to_defer(history.review(calling("load")))
    history.land(calling("load") | calling("fetch", "z"))
    review = history.review(calling("load", "d"))
    trimmed = without_deferred(review, deferred)
    assert places(trimmed.review) == [("z.py", 4)]
    assert list(fixed(trimmed.review)) == ["z.py"]
    assert trimmed.counts == {review.patterns[0].id: 2}


def test_a_deferred_place_is_listed_again_by_the_pull_request_that_breaks_it(tmp_path):
    load = "def load(x):\n    return [x]\n"
    library = "@deprecated\ndef fetch(x):\n    return x\n" + load
    history = History(tmp_path, calling("fetch", "abcde") | {"lib.py": library})
    first = history.review(calling("load"))
    assert ("e.py", 4) in places(first)
    history.land(calling("load"))
    review = history.review(calling("load", "d") | {"lib.py": load})
    assert places(without_deferred(review, ids_to_defer(first)).review) == [("e.py", 4)]
