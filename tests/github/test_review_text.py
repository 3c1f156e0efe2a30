import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.engine.model.results import Fact, FixedFile, Place, Unit
from bot.github.change_text import suggestion_body
from bot.github.links import Links
from bot.github.markers import MOST_MARKER_BYTES
from bot.github.review_text import MOST_BODY_BYTES, Layout, review_body
from tests.github.values import CHANGE, FACT, finding, review_of

LINKS = Links(head="https://host/head", base="https://host/base")
ON_GITHUB, PLAIN = Layout(LINKS), Layout()
FIXED_FILE = FixedFile("app.py", b"old()\n", b"new()\n")

EXPECTED = """\
**This pull request leaves 2 places unfinished.**

`old` is replaced [here](https://host/head/lib.py#L3); 2 places are left.

```diff
- old()
+ new()
```

- [ ] [`app.py:1`](https://host/head/app.py#L1) in `Model.run`
- [ ] [`a (b).md:5`](https://host/head/a%20%28b%29.md?plain=1#L5-L7), no automatic fix

<details><summary>Fixes</summary>

```diff
diff --git a/app.py b/app.py
--- a/app.py
+++ b/app.py
@@ -1 +1 @@
-old()
+new()
```

</details>

`/superpattern fix` commits the fixes. `/superpattern ignore PATH:LINE` silences a place.

<details><summary>Ids, for commands</summary>

| What | To silence it |
| --- | --- |
| All of `old() → new()` | `/superpattern ignore p1` |
| `app.py:1` | `/superpattern ignore f1` |
| `a (b).md:5` | `/superpattern ignore f5` |

`fix` and `explain` take the same ids. `/superpattern help` lists every command.

</details>"""

markup = st.lists(
    st.sampled_from(
        [
            *("`", "```", "````", "~~~", "\n", "\r", " ", "\\", "*", "]", "](x)", "x", "\x1b[2J"),
            *(
                "@octocat",
                "#12",
                "GH-12",
                "https://host/1",
                "<img src=x>",
                "</details>",
                "<!--",
                "|",
            ),
        ]
    ),
    min_size=1,
    max_size=8,
).map("".join)


def test_a_review_gives_the_change_the_evidence_the_places_and_the_fixes():
    unfixable = finding(5, place=Place("a (b).md", 5, 7), fixed_code=None)
    review = review_of(
        finding(1, unit=Unit("run", 1, 90, 64, mccabe=30)), unfixable, fixed_files=(FIXED_FILE,)
    )
    assert review_body(review, ON_GITHUB) == EXPECTED


def test_nothing_found_is_nothing_said():
    assert review_body(review_of(), ON_GITHUB) == ""


def test_without_an_address_places_are_plain():
    assert "- [ ] `app.py:1` in `Model.run`" in review_body(review_of(finding(1)), PLAIN)


def test_a_change_without_findings_is_left_out():
    finished = replace(CHANGE, id="p2", before="finished()")
    assert "finished()" not in review_body(
        review_of(finding(1), patterns=(finished, CHANGE)), PLAIN
    )


def test_up_to_fifteen_places_are_all_listed():
    assert review_body(review_of(*map(finding, range(1, 16))), PLAIN).count("- [ ]") == 15


def test_many_places_are_a_count_and_the_first_few():
    body = review_body(review_of(*map(finding, range(1, 1201))), ON_GITHUB)
    assert "1,200 places are left" in body
    assert body.count("- [ ]") == 5
    assert "- and 1,195 more" in body


def test_a_partial_review_says_so():
    review = review_of(finding(1), limits_hit=("over 500 files",), skipped=(("a.py", "binary"),))
    assert review_body(review, PLAIN).endswith(
        "Partial review: over 500 files. 1 file could not be read."
    )


def test_a_huge_review_leaves_room_for_the_marker_and_cuts_no_fence():
    changes = tuple(replace(CHANGE, id=f"p{n}", before="é" * 9000) for n in range(40))
    findings = [
        finding(n + 1, "é/" * 100, pattern_id=f"p{n % 40}", fact=Fact("é" * 300))
        for n in range(2000)
    ]
    hints = tuple(replace(each, doubt="é" * 300) for each in findings)
    ticks = tuple(FixedFile(f"{n}.py", b"a\n", b"`" * 9000 + b"\n") for n in range(50))
    for review in (
        review_of(*findings, hints=hints, patterns=changes, fixed_files=ticks),
        review_of(finding(1), fixed_files=ticks),
    ):
        body = review_body(review, ON_GITHUB)
        assert len(body.encode()) + MOST_MARKER_BYTES < MOST_BODY_BYTES
        assert MarkdownIt().parse(body)[-1].type != "fence"
    assert "Fixes for 2 of 50 files" in body


@settings(deadline=None)
@given(markup)
def test_text_from_the_repository_stays_text(text):
    place = Place(text, 1, 1, function=text)
    fact = Fact(f"{{0}} is replaced {{here}} ({text})", (text,), place)
    review = review_of(
        finding(1, place=place, fact=fact),
        hints=(finding(2, place=place, fact=fact, doubt=text),),
        patterns=(replace(CHANGE, before=text, after=text, evidence=f"from {text}"),),
        fixed_files=(FixedFile("app.py", b"old\n", text.encode()),),
        limits_hit=(text,),
    )
    body = review_body(review, ON_GITHUB)
    blocks = MarkdownIt().enable("table").parse(body)
    inline = [token for block in blocks for token in block.children or ()]
    assert [block.content.strip() for block in blocks if block.type == "html_block"] == [
        *("<details><summary>Fixes</summary>", "</details>"),
        *("<details><summary>1 hint, worth a look</summary>", "</details>"),
        *("<details><summary>Ids, for commands</summary>", "</details>"),
    ]
    assert [block.type for block in blocks].count("fence") == 3
    assert [token.type for token in inline if token.type.endswith(("_open", "html_inline"))] == [
        "strong_open",
        *["link_open"] * 4,
    ]
    words = " ".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"@\w|#\d|GH-\d|://", words)
    assert "\x1b" not in body


@settings(deadline=None)
@given(markup.filter(lambda text: "\r" not in text))
def test_a_suggestion_holds_its_code_exactly(code):
    fence = MarkdownIt().parse(suggestion_body(finding(1), code, CHANGE, LINKS))[-1]
    assert (fence.info, fence.content) == ("suggestion", code + "\n")


def test_the_text_loads_none_of_the_service_libraries():
    script = "import sys, bot.github.review_text; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"aiohttp", "pydantic", "redis", "structlog", "gidgethub"} & set(loaded)


def test_what_breaks_leads_and_links_to_the_merge_base_for_what_is_gone():
    gone = Fact("{0} was removed {here}", ("old",), Place("lib.py", 9, 9), is_in_base=True)
    broken = finding(2, pattern_id="p2", fact=gone, is_broken=True)
    review = review_of(finding(1), broken, patterns=(CHANGE, replace(CHANGE, id="p2")))
    body = review_body(review, ON_GITHUB)
    assert body.startswith(
        "**This pull request breaks 1 place and leaves 1 more unfinished.**\n\n#### Broken\n\n"
        "`old` was removed [here](https://host/base/lib.py#L9); 1 place is left."
    )
    assert "#### Unfinished\n\n`old` is replaced" in body
    assert "removed here (`lib.py:9` in the base)" in review_body(review, PLAIN)


@pytest.mark.parametrize(("fact", "changes"), [(FACT, 1), (Fact("this is an old form"), 2)])
def test_patterns_are_one_change_if_their_fact_names_its_subject(fact, changes):
    findings = finding(1, fact=fact), finding(2, fact=fact, pattern_id="p2")
    review = review_of(*findings, patterns=(CHANGE, replace(CHANGE, id="p2")))
    body = review_body(review, ON_GITHUB)
    assert body.count("```diff") == changes
    assert "ignore p1" in body and "ignore p2" in body


def test_a_change_with_no_example_and_no_fix_has_neither():
    review = review_of(
        finding(1, place=Place(".env", 1, 1), fixed_code=None),
        patterns=(replace(CHANGE, before="", after=""),),
    )
    assert review_body(review, PLAIN).endswith("left. No automatic fix.\n\n- [ ] `.env:1`")
