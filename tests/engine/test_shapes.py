"""Each shape of change is learnt from its examples, and made where it is missing."""

from dataclasses import replace

import pytest

from tests.engine.sweeps import RENAME, Sweep, text
from tests.repos import fixed, places

SHAPES = {
    "keyword added": (
        "post.send(%)",
        "post.send(%, retries=3)",
        "post.send(a)",
        "post.send(a, retries=3)",
    ),
    "keyword dropped": (
        "post.send(%, fast=True)",
        "post.send(%)",
        "post.send(a, fast=True)",
        "post.send(a)",
    ),
    "keyword renamed": (
        "post.send(body=%)",
        "post.send(text=%)",
        "post.send(to=b, body=a)",
        "post.send(to=b, text=a)",
    ),
    "arguments reordered": (
        "post.send(%, log)",
        "post.send(log, %)",
        "post.send(a, b)",
        "post.send(b, a)",
    ),
    "call becomes a method": (
        "post.send(%, 1)",
        "%.send(1)",
        "post.send(a or b, 2)\n    post.flush()",
        "(a or b).send(2)\n    post.flush()",
    ),
    "two statements become one": (
        "box = post.open(%)\nbox.close()",
        "post.touch(%)",
        "lid = post.open(a)\n    lid.close()",
        "post.touch(a)",
    ),
    "one statement becomes two": (
        "post.deliver(%)",
        "post.stamp(%)\npost.flush()",
        "post.deliver(a)",
        "post.stamp(a)\n    post.flush()",
    ),
    "statement deleted": (
        "post.warm_up(%)\nprint(%)",
        "print(%)",
        "post.warm_up(a)\n    post.send(a)",
        "post.send(a)",
    ),
    "statement inserted": (
        "post.enqueue(%)",
        "post.enqueue(%)\npost.flush()",
        "post.enqueue(a)",
        "post.enqueue(a)\n    post.flush()",
    ),
}


@pytest.mark.parametrize(("before", "after", "left", "right"), SHAPES.values(), ids=SHAPES)
def test_shape(pull, before, after, left, right):
    page = "import post\n\ndef other(a, b):\n    {}\n"
    assert Sweep(before, after, "import post").fix_of(pull, page.format(left)) == page.format(right)


def test_decorator(pull):
    page = "import jobs\n\n@jobs.{}\ndef {}():\n    pass\n"
    old, new = ({f"{n}.py": page.format(d, n) for n in "abc"} for d in ("task", "shared_task"))
    review = pull({**old, "d.py": page.format("task", "d")}, new).review()
    assert fixed(review) == {"d.py": page.format("shared_task", "d")}


def test_imports_follow_the_fix(pull):
    sweep = Sweep(
        "return old.total(%)", "return sums.add_up(%)", "import old", "from calc import sums"
    )
    left = "import json\nimport old\n\nx = old.total(json.loads(y))\n"
    assert (
        sweep.fix_of(pull, left)
        == "import json\nfrom calc import sums\n\nx = sums.add_up(json.loads(y))\n"
    )


def test_an_import_that_is_still_used_stays(pull):
    sweep = Sweep("return old.total(%)", "return sum(%)", "import old", "")
    assert (
        sweep.fix_of(pull, "import old\n\nold.total(old.rows)\n") == "import old\n\nsum(old.rows)\n"
    )


def test_keywords_match_in_any_order(pull):
    sweep = Sweep("post.send(to=%, mode='air')", "post.fly(%)", "import post")
    assert (
        sweep.fix_of(pull, "import post\npost.send(mode='air', to=x)\n")
        == "import post\npost.fly(x)\n"
    )


def test_a_value_passed_through_a_variable_is_reported_without_a_fix(pull):
    sweep = Sweep("return post.wrap(post.pack(%))", "return %.parcel()", "import post")
    left = "import post\n\ndef f(a):\n    box = post.pack(a)\n    return post.wrap(box)\n"
    review = sweep.leaving(pull, left).review()
    assert places(review) == [("shop/left.py", 5)]
    assert not review.fixed_files


def test_one_fix_is_found_in_a_near_copy_with_its_own_names(pull):
    page = """
        def {0}({1}, limit):
            kept = []
            for {2} in {1}:
                if {2}.amount {3} limit and {2}.is_open:
                    kept.append({2}.reference)
            kept.sort(reverse=True)
            return kept[:limit]
    """
    base = {
        "shop/orders.py": page.format("large_orders", "orders", "order", ">"),
        "shop/refunds.py": page.format("large_refunds", "refunds", "refund", ">"),
    }
    review = pull(
        base, {"shop/orders.py": page.format("large_orders", "orders", "order", ">=")}
    ).review()
    assert fixed(review) == {
        "shop/refunds.py": text(page.format("large_refunds", "refunds", "refund", ">="))
    }


def test_ids_survive_a_later_push_and_moved_lines(pull):
    left = "import units\n\ndef f(a):\n    return units.convert(a)\n"
    request = RENAME.leaving(pull, left)
    (first,) = request.review().findings
    request.push({"shop/left.py": "# A note.\n\n" + left})
    (later,) = request.review().findings
    assert (later.id, later.pattern_id) == (first.id, first.pattern_id)
    assert later.place.start_line == first.place.start_line + 2


def test_a_finding_names_and_measures_its_function(pull):
    left = """
        import units
        class Box:
            def size(self, a):
                if a:
                    return units.convert(a)
    """
    (finding,) = RENAME.leaving(pull, left).review().findings
    assert (finding.place.unit, finding.unit.mccabe) == ("Box.size", 2)


@pytest.mark.parametrize(
    "code",
    [
        "import os, units as u\nu.convert(1)\n",
        "if a: from units import (  # both (really)\n    round,\n    convert as c,\n)\nc(1)\n",
        "from units import round, \\\n    convert\nconvert(1)\n",
        "import units\nx = (units\n     .convert(1))\n",
        "from shop.compat import convert\nconvert(1)\n",
        "from . import compat\ncompat.units.convert(1)\n",
    ],
)
def test_any_way_to_import_a_librarys_name(pull, code):
    compat = {"shop/compat.py": "import units\nfrom units import convert\n", "shop/__init__.py": ""}
    review = replace(RENAME, files=compat).leaving(pull, code).review()
    assert [path for path, _ in places(review)] == ["shop/left.py"]


def test_an_argument_that_gains_its_name(pull):
    lib = {"post.py": "def send(box, to): ...\n"}
    sweep = Sweep("post.send(1, %)", "post.send(1, to=%)", "import post", files=lib)
    assert (
        sweep.fix_of(pull, "import post\npost.send(2, a)\n") == "import post\npost.send(2, to=a)\n"
    )


def test_a_misspelt_local_in_another_file(pull):
    page = "def {0}(rows):\n    {1} = rows[0]\n    return {1}\n"
    base = {name + ".py": page.format(name, "recipent_name") for name in "ab"}
    review = pull(base, {"a.py": page.format("a", "recipient_name")}).review()
    assert [(e.place.path, e.place.start_line) for e in review.hints] == [("b.py", 2), ("b.py", 3)]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("from words import old_text as t\nt(1)\n", "from words import text as t\nt(1)\n"),
        ("import words\nwords.old_text(1)\n", "import words\nwords.text(1)\n"),
        ("from words import old_text\nold_text(1)\n", "from words import text\ntext(1)\n"),
    ],
)
@pytest.mark.parametrize("is_aliased", [True, False])
def test_a_name_behind_an_alias_is_changed_in_its_import(pull, is_aliased, left, right):
    imports = [f"from words import {name} as _" for name in ("old_text", "text")]
    aliased = Sweep("return _(%)", "return _(%)", *imports)
    sweep = aliased if is_aliased else Sweep("words.old_text(%)", "words.text(%)", "import words")
    assert sweep.fix_of(pull, left) == right


def test_a_decorator_is_missing_although_the_neighbours_have_it(pull):
    def page(done):
        steps = (
            f"{'@traced' * (n in done)}\ndef step{n}(job):\n    job.run({n})\n" for n in range(6)
        )
        return "from tracing import traced\n" + "".join(steps)

    review = pull({"a.py": page(())}, {"a.py": page((0, 1, 2, 4, 5))}).review()
    assert [finding.place.function for finding in review.findings] == ["step3"]
