"""A pull request that writes the old form of a change which the repository has finished."""

from dataclasses import replace

import pytest

from bot.pipeline import review_commits
from rules_store.record import Landing, PatternRecord
from tests.repos import commit, fixed, places, reasons

LEARNT = PatternRecord(
    "old-total",
    "python",
    "sums.total($A)",
    "sums.add_up($A)",
    imports="import sums",
    words=("total",),
    landings=(Landing("0" * 40, 0, 5),),
)
ENDED = replace(LEARNT, landings=(Landing("0" * 40, 0, 5, ends_old_form=True),))
BASE = {"a.py": "import sums\nsums.add_up(1)\n"}
OLD_FORM = "import sums\nsums.total(2)\n"


@pytest.mark.parametrize("record", [ENDED, replace(LEARNT, is_remembered=True)])
@pytest.mark.parametrize("path", ["a.py", "new.py"])
def test_it_gets_a_suggestion(pull, record, path):
    review = pull(BASE, {path: OLD_FORM}).review([record])
    assert fixed(review) == {path: "import sums\nsums.add_up(2)\n"}
    assert review.findings[0].fix_stands_alone


@pytest.mark.parametrize(
    ("record", "base"),
    [(LEARNT, BASE), (ENDED, {**BASE, "b.py": OLD_FORM}), (replace(ENDED, paths=("lib/",)), BASE)],
    ids=["the old form still works", "places are left", "another folder"],
)
def test_it_is_not_our_business(pull, record, base):
    assert places(pull(BASE, {"new.py": OLD_FORM}).review([ENDED])) == [("new.py", 2)]
    why = "the repository has the old form elsewhere too" if "b.py" in base else ""
    assert reasons(pull(base, {"new.py": OLD_FORM}), [record]) == why


def test_a_builtin_must_be_remembered(pull):
    record = replace(ENDED, before="print($A)", words=("print",))
    request = pull(BASE, {"new.py": "print(1)\n"})
    assert places(request.review([record])) == []
    assert places(request.review([replace(record, is_remembered=True)])) == [("new.py", 1)]


def test_the_change_was_finished_after_the_branch_began(pull):
    request = pull({"a.py": OLD_FORM}, {"new.py": OLD_FORM})
    tip = commit(request.repository, BASE, parent=request.base)
    review = review_commits(request.folder, str(request.base), "topic", [ENDED], target=str(tip))
    assert places(review) == [("new.py", 2)]


def test_places_that_the_base_branch_has_changed_since_are_not_missed(pull):
    done = {"a.py": BASE["a.py"], "b.py": BASE["a.py"]}
    request = pull(
        {"a.py": OLD_FORM, "b.py": OLD_FORM}, {"a.py": OLD_FORM.replace("total", "add_up")}
    )
    assert places(request.review([LEARNT])) == [("b.py", 2)]
    tip = commit(request.repository, done, parent=request.base)
    review = review_commits(request.folder, str(request.base), "topic", [LEARNT], target=str(tip))
    assert places(review) == []
