import random
from collections import Counter
from dataclasses import replace

import pytest

from bot.knowledge.examples import failures_of
from bot.knowledge.mined_pages import Skipped, read_page
from bot.knowledge.mined_patterns import record_of_page
from bot.knowledge.usual_imports import UsualImports
from rules_store.record import Example, Instance
from tests.knowledge.pages import COMMIT, html_page, text_page
from tests.knowledge.test_pattern_files import damaged

CUT_OUT = """\
        rate=rate,
        size={})
    // Don"t round yet.
    if size > 0:
        ledger.add(
            size,"""
PAGE = text_page(CUT_OUT.format("np.alen(rows)"), CUT_OUT.format("len(rows)"), frequency=9)
MARKED = html_page(
    "# It's (still) slow\nmode = 'a#b'\nn = «np.size(rows, 0)» < 3\nlog.warn(n)\nreturn n",
    "# It's (still) slow\nmode = 'a#b'\nn = «len(rows)» < 3\nlog.error(n)\nreturn n\nmore()",
)


def record(content):
    return record_of_page(read_page(content), UsualImports())


def test_a_page_gives_its_change_its_figures_and_no_address():
    found = record(PAGE)
    assert (found.before, found.after, found.imports) == ("np.alen", "len", "import numpy as np")
    assert (found.frequency, found.non_data_size, len(found.instances)) == (9, 7, 2)
    first = Instance("acme/shop", COMMIT, "2020-03-04", "", "shop/part0.py", "", "total", 41)
    assert found.instances[0] == first
    assert "@" not in repr(found)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + PAGE.replace(b"\n", b"\r\n"),
        b"\n".join(line.strip() for line in PAGE.splitlines() if line).replace(
            b"Italian Trulli\n", b""
        ),
        PAGE.replace(b"    ", b"\t").replace(b"\n", b" \n"),
    ],
    ids=["windows", "flattened", "tabs"],
)
def test_a_page_reads_the_same_however_it_was_saved(saved):
    assert record(saved) == record(PAGE)


def test_html_is_unescaped_and_only_its_marked_change_counts():
    assert "mode = 'a#b'\nn = np.size(rows, 0) < 3" in read_page(MARKED).before
    found = record(MARKED)
    assert (found.before, found.after) == ("np.size($A, 0)", "len($A)")
    assert found.instances == record(PAGE).instances


def test_statements_become_one_though_the_page_lost_its_indentation():
    before = "if ok:\nnote = np.stack(values=rows)\nself.notes.append(note)\nreturn rows"
    found = record(text_page(before, "if ok:\nnp.hstack(tup=rows)\nreturn rows"))
    assert found.before == "$A = np.stack(values=$B)\nself.notes.append($A)"
    assert found.after == "np.hstack(tup=$B)"


def test_an_unknown_module_is_used_only_where_it_exists():
    found = record(text_page("return np.empty(0)", "return blanks.nothing()"))
    examples = (Example("import blanks\nnp.empty(0)", "import blanks\nblanks.nothing()"),)
    assert not failures_of(replace(found, examples=examples, counter_examples=("np.empty(0)",)))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"def total():\n\nin shop.py [1:9]\n", "not a pattern page"),
        (PAGE.replace(b"Frequency: 9", b"Frequency: many"), "not a pattern page"),
        (PAGE.replace(b".py", b".java"), "not Python"),
        (text_page("x = rows.pop()\nx.go()", "return [a for a in b if a > 1]"), "different places"),
        (html_page("a()\nc()", "a()\n«b()»\nc()"), "only adds or only deletes"),
        (html_page("a()\n«b()»", "a()\nif c:\n    «b(1)»"), "rebuilds blocks"),
        (html_page("«a()»\nb()", "«a()»\nc()"), "the same on both sides"),
        (text_page("y = x.cuda()", "y = x.to(device)"), "tied to the variables"),
        (text_page("y = x + 1", "y = x - 1"), "names nothing"),
        (text_page("np.log(x) = = 1", "np.log2(x) = = 1"), "cannot be parsed"),
        (text_page("np.send(x)", "np.mail(x, 'dev@example.com')"), "e-mail address"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_page_without_a_usable_change_is_skipped_with_the_reason(content, reason):
    with pytest.raises(Skipped, match=reason):
        record(content)


def test_damage_gives_a_record_or_a_reason():
    chance, outcomes = random.Random(4), Counter()
    scraps = b"$A|(|)|]|{|\n|\n |'''|\"|:|,|<|&#47|@|\\|\xff|\0|lambda |*|.|=|".split(b"|")
    for _ in range(800):
        try:
            outcomes[bool(record(damaged(chance.choice((PAGE, MARKED)), chance, scraps)).id)] += 1
        except Skipped:
            outcomes["skipped"] += 1
    assert outcomes[True] > 50 and outcomes["skipped"] > 50
