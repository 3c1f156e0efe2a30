import hashlib
from dataclasses import replace

import pytest

from bot.engine.model.results import Coverage, Place
from bot.github.actions import CreateCheckRun, CreateReview, EditReview
from bot.github.facts import Posted, PostedReview, PullCommits
from bot.github.ledger import Ledger
from bot.github.markdown import code_span, fenced
from bot.github.posting import MOST_SUGGESTIONS, is_up_to_date, plan_posts
from bot.github.review_text import MOST_BODY_BYTES
from tests.github.values import CHANGE, finding, review_of

FIRST = PullCommits("https://host/o/r", 1, merge_base="base", head="first")
SECOND = replace(FIRST, head="second")
THIRD = replace(FIRST, head="third")
# The head's lines 10 to 14; a deleted line lies between 11 and 12.
PATCH = "@@ -10,5 +10,5 @@ def run():\n     old()\n     old()\n-gone\n     old()\n+new\n     old()"


def reviews_after(actions, reviews=()):
    reviews = list(reviews)
    for action in actions:
        if isinstance(action, CreateReview):
            reviews.append(PostedReview(len(reviews), f"https://host/{len(reviews)}", action.body))
        elif isinstance(action, EditReview):
            reviews[action.review_id] = replace(reviews[action.review_id], body=action.body)
    return tuple(reviews)


def plan_after(first_review, second_review):
    reviews = reviews_after(plan_posts(first_review, FIRST, Posted(), {}))
    return plan_posts(second_review, SECOND, Posted(reviews), {})


def suggested_lines(*findings, patch=PATCH):
    created, _ = plan_posts(review_of(*findings), FIRST, Posted(), {"app.py": patch})
    return [(each.start_line, each.end_line) for each in created.suggestions]


def spanning(start, end):
    code = "\n".join(["    old()"] * (end - start + 1))
    return finding(start, place=Place("app.py", start, end), code=code)


def test_nothing_found_gives_a_passing_check_and_no_comment():
    [check] = plan_posts(review_of(coverage=Coverage(2, 9, 1, 3)), FIRST, Posted(), {})
    assert (check.conclusion, check.annotations) == ("success", ())
    assert check.title == "No findings; compared 2 changed files"
    assert check.summary == (
        "No findings. Compared 2 changed files (9 edits), and searched for the old form of "
        "1 repeated or known change and the uses of 3 changed definitions."
    )


def test_a_partial_review_with_no_findings_does_not_pass_for_a_clean_one():
    [check] = plan_posts(review_of(limits_hit=("too many files",)), FIRST, Posted(), {})
    assert check.conclusion == "neutral"
    assert "Partial review: too many files." in check.summary


def test_a_place_in_a_hunk_is_suggested_and_the_others_are_annotated():
    review = review_of(finding(10), finding(90), finding(11, "other.py"))
    created, check = plan_posts(review, FIRST, Posted(), {"app.py": PATCH})
    [suggestion] = created.suggestions
    assert "```suggestion\n    new()\n```" in suggestion.body
    assert check.conclusion == "neutral"
    assert [(a.path, a.start_line) for a in check.annotations] == [("app.py", 90), ("other.py", 11)]


def test_a_range_is_suggested_only_within_one_unbroken_stretch():
    assert suggested_lines(spanning(10, 11)) == [(10, 11)]
    assert suggested_lines(spanning(11, 12)) == []
    assert suggested_lines(spanning(14, 15)) == []


@pytest.mark.parametrize(
    "unsafe",
    [
        finding(10, fixed_code=None),
        finding(10, fix_stands_alone=False),
        finding(10, fixed_code="new('\udce9')"),
        finding(10, fixed_code="x" * MOST_BODY_BYTES),
        finding(13),
    ],
    ids=["no fix", "needs an import", "not UTF-8", "too long", "GitHub shows other text"],
)
def test_a_suggestion_that_could_break_code_is_not_made(unsafe):
    assert suggested_lines(unsafe) == []


@pytest.mark.parametrize("code", ["    old()", "    old()\r"])
def test_files_with_crlf_get_no_suggestion(code):
    assert suggested_lines(finding(10, code=code), patch=PATCH.replace("\n", "\r\n")) == []


def test_two_findings_on_one_line_get_one_suggestion():
    assert suggested_lines(finding(10), finding(10, id="twin")) == [(10, 10)]


def test_suggestions_and_annotations_are_capped():
    patch = "@@ -0,0 +1,200 @@" + "\n+    old()" * 200
    review = review_of(*map(finding, range(1, 201)))
    created, check = plan_posts(review, FIRST, Posted(), {"app.py": patch})
    assert (len(created.suggestions), len(check.annotations)) == (MOST_SUGGESTIONS, 50)


def test_a_common_pattern_leaves_annotations_for_a_rare_one():
    review = review_of(*map(finding, range(1, 201)), finding(300, "rare.py", pattern_id="p2"))
    review = replace(review, patterns=(CHANGE, replace(CHANGE, id="p2")))
    _, check = plan_posts(review, FIRST, Posted(), {})
    assert "rare.py" in [annotation.path for annotation in check.annotations]


def test_hints_take_only_the_annotations_that_findings_leave():
    hints = tuple(finding(line, doubt="most are left") for line in range(1, 61))
    _, check = plan_posts(review_of(finding(99), hints=hints), FIRST, Posted(), {})
    assert [each.annotation_level for each in check.annotations] == ["warning"] + ["notice"] * 49
    assert check.annotations[1].message.startswith(
        "`old` is replaced here (lib.py:3), but most are left."
    )


def test_a_hint_is_announced_only_when_it_becomes_a_finding():
    with_hint = review_of(finding(1), hints=(finding(2, doubt="most are left"),))
    edit, _ = plan_after(review_of(finding(1)), with_hint)
    assert isinstance(edit, EditReview)
    addition, _, _ = plan_after(with_hint, review_of(finding(1), finding(2)))
    assert addition.body.startswith("**1 more place is left.**")


def test_a_later_push_edits_the_review_and_ticks_off_what_was_fixed():
    edit, _ = plan_after(review_of(finding(1, "done.py"), finding(2)), review_of(finding(2)))
    assert isinstance(edit, EditReview)
    assert "1 place is left, 1 fixed" in edit.body
    assert "- [x] `done.py` in `Model.run`" in edit.body
    assert "- [ ] [`app.py:2`](https://host/o/r/blob/second/app.py#L2)" in edit.body


def test_fixed_places_of_one_function_share_a_row():
    edit, _ = plan_after(review_of(finding(1), finding(2)), review_of())
    assert "\n- [x] `app.py` in `Model.run` (2 places)\n\n" in edit.body


def test_when_all_is_fixed_the_review_says_so_and_the_check_passes():
    edit, check = plan_after(review_of(finding(1), finding(2)), review_of())
    assert edit.body.startswith("**Nothing left: 2 places fixed.**")
    assert check.conclusion == "success"


@pytest.mark.parametrize(
    "later",
    [
        review_of(patterns=()),
        review_of(limits_hit=("out of time",)),
        review_of(skipped=(("app.py", "cannot be parsed"),)),
        review_of(hints=(finding(1, doubt="most are left"),)),
    ],
    ids=["change withdrawn", "partial review", "file skipped", "now a hint"],
)
def test_a_place_that_merely_vanished_is_not_called_fixed(later):
    edit, _ = plan_after(review_of(finding(1)), later)
    assert edit.body.startswith("The places listed here earlier are no longer reported.")


def test_new_findings_get_one_short_review_that_links_to_the_first():
    addition, edit, _ = plan_after(review_of(finding(1)), review_of(finding(1), finding(2)))
    assert "[The first review](https://host/0)" in addition.body
    assert "app.py:2" in addition.body
    assert "app.py:1" not in addition.body
    assert "2 places are left" in edit.body


def test_a_place_that_comes_back_is_not_announced_again():
    first = review_of(finding(1))
    reviews = reviews_after(plan_posts(first, FIRST, Posted(), {}))
    reviews = reviews_after(plan_posts(review_of(), SECOND, Posted(reviews), {}), reviews)
    actions = plan_posts(first, THIRD, Posted(reviews), {})
    assert [type(action) for action in actions] == [EditReview, CreateCheckRun]


@pytest.mark.parametrize("done", [0, 1, 2])
def test_planning_again_after_a_crash_gives_just_the_rest(done):
    reviews = reviews_after(plan_posts(review_of(finding(1)), FIRST, Posted(), {}))
    later = review_of(finding(2))
    actions = plan_posts(later, SECOND, Posted(reviews), {})
    posted = Posted(reviews_after(actions[:done], reviews))
    assert not is_up_to_date(SECOND, posted)
    assert plan_posts(later, SECOND, posted, {}) == actions[done:]


def test_going_back_to_a_reviewed_head_updates_the_review_but_adds_no_check():
    posted = Posted(
        reviews_after(plan_posts(review_of(finding(1)), SECOND, Posted(), {})),
        check_ids=(FIRST.check_id,),
    )
    assert is_up_to_date(SECOND, posted)
    assert not is_up_to_date(FIRST, posted)
    [action] = plan_posts(review_of(finding(1)), FIRST, posted, {})
    assert isinstance(action, EditReview)


def test_more_places_than_a_marker_holds_cause_no_review_at_every_push():
    names = [hashlib.sha256(bytes(n)).hexdigest() for n in range(1, 1000)]
    review = review_of(*(finding(1, name, id=name[:8]) for name in names))
    edit, _ = plan_after(review, review)
    assert isinstance(edit, EditReview)
    assert len(edit.body.encode()) <= MOST_BODY_BYTES


def test_only_an_intact_marker_outside_code_counts():
    ledger = Ledger("summary", "base", "head", [])
    assert Ledger.read(f"text\r\n\r\n{ledger.marker()}\r\n") == ledger
    assert Ledger.read(f"text\n\n{ledger.marker()} Thanks!\n\nAdded.") == ledger
    assert Ledger.read(f"{code_span(ledger.marker())} quoted") is None
    assert Ledger.read(fenced(ledger.marker(), "diff")) is None
    assert Ledger.read(ledger.marker().replace(":", ":AAAA")) is None
