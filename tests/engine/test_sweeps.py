"""When a repeated edit is a migration: the count, the grounds, and what stays as it was."""

import pytest

from bot.engine.model.results import Kind
from bot.git.authorship import Authorship
from bot.pipeline import review_commits
from rules_store.catalog import shipped_patterns
from tests.engine.sweeps import Sweep
from tests.repos import doubts, fixed, places, reasons


def modules(count, done, folder="shop", old="dates.parse", new="dates.read_iso"):
    page = "import dates\n\ndef load{0}(text):\n    return {1}(text)\n"
    return {f"{folder}/m{n}.py": page.format(n, new if n < done else old) for n in range(count)}


def swept(pull, done, count, *, busy=False):
    """With `busy`, most of the pull request is other work."""
    job = "def job{0}(a):\n    return a.{1}{0}()\n"
    work, edited = ("".join(job.format(n, name) for n in range(12)) for name in ("part", "step"))
    base = {**modules(count, 0), "shop/work.py": work}
    return pull(base, {**modules(count, done), **({"shop/work.py": edited} if busy else {})})


def described(request, *messages):
    ends = str(request.base), str(request.head)
    return review_commits(request.folder, *ends, authorship=Authorship(messages))


def test_half_of_all_places_is_enough_amid_other_work(pull):
    review = swept(pull, 3, 6, busy=True).review()
    assert [(each.kind, each.reason) for each in review.findings] == [
        (Kind.SWEEP, "changed here at 3 of 6 places")
    ] * 3
    assert review.findings[0].fact.place.path == "shop/m0.py"


def test_under_half_amid_other_work_is_a_hint(pull):
    assert "nothing shows that every place was meant" in doubts(swept(pull, 3, 8, busy=True))


@pytest.mark.parametrize(("done", "count"), [(2, 5), (3, 8), (2, 8)])
def test_a_quarter_is_enough_if_it_does_little_else(pull, done, count):
    review = swept(pull, done, count).review()
    assert len(review.findings) == count - done
    assert "does little else" in review.findings[0].reason


def test_under_a_quarter_is_everyday_code(pull):
    assert "everyday code: changed at 3 of 40" in reasons(swept(pull, 3, 40, busy=True))


def test_the_description_is_a_ground(pull):
    review = described(swept(pull, 3, 8, busy=True), "Use `read_iso` in place of dates.parse")
    assert len(review.findings) == 5
    assert "the description names this change" in review.findings[0].reason


def test_two_grounds_are_enough_at_any_share(pull):
    request = swept(pull, 3, 40)
    assert len(request.review().hints) == 37
    assert len(described(request, "Replace parse with read_iso").findings) == 37


def test_a_description_widens_nothing(pull):
    request = swept(pull, 3, 5)
    loud = described(request, "Replace parse with read_iso, and load0 with {0} in every file")
    assert fixed(loud) == fixed(request.review())


def test_a_new_helper_is_a_ground(pull):
    page = "import dates\n{0}\ndef load{1}(text):\n    return {2}(text)\n"
    base = {f"m{n}.py": page.format("", n, "dates.parse") for n in range(9)}
    head = {f"m{n}.py": page.format("from days import day_of", n, "day_of") for n in range(3)}
    head["days.py"] = "import dates\ndef day_of(text):\n    return dates.parse(text.strip())\n"
    review = pull(base, head).review()
    assert len(review.findings) == 6
    assert review.findings[0].reason.endswith(
        "3 of 10 places; `day_of` is new in this pull request"
    )


def test_places_that_are_ruled_out_still_count(pull):
    kept = "import dates\n" + "dates.parse(1)  # superpattern: ignore\n" * 30
    request = swept(pull, 3, 4, busy=True)
    request.push({"shop/kept.py": kept})
    assert "everyday code: changed at 3 of 34" in reasons(request)


def test_a_sweep_of_one_folder_is_about_that_folder(pull):
    request = pull({**modules(6, 0, "mail"), **modules(40, 0, "web")}, modules(6, 4, "mail"))
    review = request.review()
    assert places(review) == [("mail/m4.py", 4), ("mail/m5.py", 4)]
    assert "4 of 6 places in its folder" in review.findings[0].reason


def test_tests_say_nothing_of_other_code(pull):
    request = pull({**modules(4, 0, "tests"), **modules(1, 0)}, modules(4, 4, "tests"))
    assert "made only in tests" in reasons(request)


@pytest.mark.parametrize("elsewhere", [0, 3, 10, 14, 17, 40])
@pytest.mark.parametrize("done", [2, 4])
def test_our_own_fixes_bring_up_no_further_place(pull, done, elsewhere):
    request = pull({**modules(6, 0), **modules(elsewhere, 0, "web")}, modules(6, done))
    before = request.review()
    request.push(fixed(before))
    after = request.review()
    assert after.findings == ()
    assert {each.id for each in after.hints} <= {each.id for each in before.hints}


def test_identical_places_get_one_verdict(pull):
    line = "    total += dates.parse(text)\n"
    left = "import dates\n" + "".join(f"def f{n}(text, total):\n{line * n}" for n in (1, 2, 9))
    review = pull({**modules(12, 0), "far/left.py": left}, modules(12, 12)).review()
    assert (len(review.findings), len({each.fact for each in review.findings})) == (12, 1)


@pytest.mark.parametrize(
    ("before", "after", "fits", "differs"),
    [
        ("return % in ['b']", "return % == 'b'", "x = a in ['c']", "x = a in 'iu'"),
        ("return int(len(%))", "return len(%)", "x = int(len(a))", "x = int(a * 0.6)"),
        (
            "return %.stroke_color + 1",
            "return %.stroke_color * 2",
            "x = a.stroke_color + 1",
            "x = a.stroke_width + 1",
        ),
        ("return fetch(%)", "return not fetch(%)", "x = fetch(a)", "x = store(a)"),
        (
            "try:\n    go(%)\nexcept KeyError as error:\n    raise error",
            "try:\n    go(%)\nexcept KeyError as error:\n    raise",
            "try:\n    go()\nexcept KeyError as error:\n    log(error)\n    raise error",
            "try:\n    go()\nexcept KeyError as e:\n    error = Other(e)\n    raise error",
        ),
    ],
    ids=["a list of one", "an unwrapped value", "a member", "a callee", "the caught exception"],
)
def test_a_hole_is_no_wider_than_its_examples(pull, before, after, fits, differs):
    def review_with(code):
        page = "def f{0}(price, weight, rows):\n    {1}\n"
        values = ("price", "weight", "rows[0]")
        old, new = (
            "".join(
                page.format(n, side.replace("%", value).replace("\n", "\n    "))
                for n, value in enumerate(values)
            )
            for side in (before, after)
        )
        return pull({"a.py": f"{old}{code}\n"}, {"a.py": f"{new}{code}\n"}).review()

    assert review_with(fits).fixed_files
    review = review_with(differs)
    assert (review.findings, review.hints) == ((), ())


def test_what_an_edit_does_not_depend_on_may_be_anything(pull):
    sweep = Sweep("return %.get('key', None)", "return %.get('key')")
    assert sweep.fix_of(pull, "a.b.get(f(1) + 2, None)\n") == "a.b.get(f(1) + 2)\n"


def test_only_the_class_that_a_call_stands_in_may_be_left_out(pull):
    page = "class {0}(Base):\n    def run(self):\n        super({1}).run()\n"
    old = "".join(page.format(name, f"{name}, self") for name in "ABC")
    new = "".join(page.format(name, "") for name in "ABC")
    left = page.format("D", "D, self") + page.format("E", "Base, self")
    review = pull({"a.py": old, "b.py": left}, {"a.py": new}).review()
    assert fixed(review) == {"b.py": left.replace("D, self", "")}


def test_a_class_with_its_own_method_of_the_old_name(pull):
    mixin = "".join(f"class M{n}:\n    def run(self):\n        self.{{0}}({n})\n" for n in range(3))
    own = "class Own:\n    def get_page(self): ...\n    def run(self):\n        self.get_page()\n"
    request = pull({"a.py": mixin.format("get_page"), "b.py": own}, {"a.py": mixin.format("page")})
    assert "defines a member of that name for itself" in reasons(request)


def test_a_kind_can_be_turned_off(pull):
    request = swept(pull, 3, 5)
    assert request.review().findings
    assert request.review(ignored=frozenset({Kind.SWEEP})).findings == ()


def test_a_hint_is_fixed_only_when_it_is_named(pull):
    request = swept(pull, 3, 8, busy=True)
    hint = request.review().hints[0]
    assert hint.fixed_code == "    return dates.read_iso(text)"
    assert list(fixed(request.review(only=frozenset({hint.id})))) == [hint.place.path]


def test_a_place_is_ignored_by_the_id_that_any_detector_gives_it(pull):
    user = "import dates\ndef {0}(a):\n    return dates.{1}(a)\n"
    base = {f"{name}.py": user.format(name, "parse_day") for name in "abc"}
    head = {f"{name}.py": user.format(name, "read_day") for name in "ab"}
    base["dates.py"], head["dates.py"] = (f"def {n}(a): ...\n" for n in ("parse_day", "read_day"))
    request = pull(base, head)
    (broken,) = request.review().findings
    (repeated,) = request.review(ignored=frozenset({Kind.BROKEN_USE})).findings
    assert (broken.kind, repeated.kind) == (Kind.BROKEN_USE, Kind.SWEEP)
    assert request.review(ignored=frozenset({repeated.id})).findings == ()


def test_what_only_a_module_has_is_not_brought_to_a_script(pull):
    page = "import a from 'a';\n" + "".join(
        f"function f{n}() {{{{ a({{0}}); }}}}\n" for n in range(4)
    )
    base = {"a.js": page.format("__dirname"), "b.cjs": "function g() { a(__dirname); }\n"}
    request = pull(base, {"a.js": page.format("import.meta.dirname")})
    assert "this kind of file" in reasons(request)


def test_tests_that_changed_at_half_of_their_places_give_hints(pull):
    case = "def test_{}():\n    assert send(agent={}())\n"

    def page(changed):
        agents = ["net.Agent"] * changed + ["net.SpyAgent"] * (8 - changed)
        return {"test_a.py": "import net\n" + "".join(map(case.format, range(8), agents))}

    review = pull(page(0), page(4)).review()
    assert (review.findings, {e.doubt for e in review.hints}) == (
        (),
        {"tests may differ on purpose"},
    )


def test_a_call_that_gained_an_argument_with_its_new_name_is_not_half_made(pull):
    sweep = Sweep("return checks.is_set(rows)", "return checks.is_equal(rows, %)", "import checks")
    review = sweep.leaving(pull, "import checks\nchecks.is_set(rows)\n").review()
    assert review.findings == ()
    assert [each.fixed_code for each in review.hints] == [None]


def test_a_swap_that_came_with_another_value_to_compare_is_not_half_made(pull):
    imports = "import platform\nimport sys\nsys.exit, platform.node"
    sweep = Sweep("return platform.system() == %", "return sys.platform == f(%)", imports)
    review = sweep.leaving(pull, "import platform\nprint(platform.system())\n").review()
    assert fixed(review) == {}


def test_a_new_helper_is_only_a_hint_in_another_package(pull):
    base = modules(3, 0) | modules(1, 0, "site") | {"site/pyproject.toml": "", "dates.py": ""}
    head = modules(3, 3) | {"dates.py": "def read_iso(text):\n    return text\n"}
    assert "another package" in doubts(pull(base, head))


def test_an_assertion_may_check_the_form_that_other_code_left(pull):
    base = modules(3, 0) | {"tests/test_a.py": "import dates\nassert dates.parse('1')\n"}
    assert "check the old form" in doubts(pull(base, modules(3, 3)))


def test_annotations_that_are_never_evaluated_say_nothing_of_those_that_are(pull):
    imports = "from __future__ import annotations\nimport typing as t"
    sweep = Sweep("x: t.Set[int] = t.cast(%)", "x: set[int] = t.cast(%)", imports)
    code = "import typing as t\nx: t.Set[int] = t.cast(1)\n"
    assert "never evaluated" in reasons(sweep.leaving(pull, code))


def test_a_line_that_silences_the_linter_that_made_the_change(pull):
    sweep = Sweep("return dates.parse(%)", "return dates.read_iso(%)", "import dates")
    code = "import dates\ndates.parse(1)  # noqa: UP007\n"
    assert "silences a linter" in reasons(sweep.leaving(pull, code))


@pytest.mark.parametrize(("left", "findings", "hints"), [(10, 10, 0), (11, 0, 11)])
def test_one_edit_of_a_shipped_pattern_asks_only_for_a_few_more(pull, left, findings, hints):
    case = "test('a', () => {{ expect(spy).{}(); }});\n"
    old = case.format("toBeCalled")
    request = pull({"a.js": old, "b.js": old * left}, {"a.js": case.format("toHaveBeenCalled")})
    review = request.review(list(shipped_patterns()))
    assert (len(review.findings), len(review.hints)) == (findings, hints)


def test_a_key_that_was_taken_out_of_some_objects_may_be_needed_in_another(pull):
    sweep = Sweep("return { size: %, retry: true };", "return { size: % };", suffix=".js")
    code = "function f() {\n    return { size: 9, retry: true };\n}\n"
    assert "still need this key" in doubts(sweep.leaving(pull, code))


def test_what_is_left_beside_the_edits_of_a_mixed_pull_request_may_be_a_choice(pull):
    def page(changed, size):
        kinds = ["Kind.special"] * changed + ["Kind.plain"] * (6 - changed)
        functions = (f"def f{n}():\n    return {kind}\n" for n, kind in enumerate(kinds))
        return {"a.py": f"from types_ import Kind\nSIZE = {size}\n" + "".join(functions)}

    assert "may have been chosen" in doubts(pull(page(0, 1), page(3, 2)))


def test_another_module_need_not_have_every_name_of_an_import(pull):
    page = "from {} import {}\n\ndef f(a: Sequence): ...\n"
    base = {f"m{n}.py": page.format("typing", "Sequence") for n in range(3)}
    head = dict.fromkeys(base, page.format("collections.abc", "Sequence"))
    request = pull(base | {"a.py": page.format("typing", "Any, Sequence")}, head)
    assert "other names" in reasons(request)
