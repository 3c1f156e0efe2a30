import re
import subprocess
import sys
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.engine.model.results import FixedFile, Place, Unit
from bot.github.markers import MOST_MARKER_BYTES
from bot.github.review_text import MOST_BODY_BYTES, review_body, suggestion_body
from tests.github.values import CHANGE, finding, review_of

BLOB_URL = "https://host/o/r/blob/abc"
FIXED_FILE = FixedFile("app.py", b"old()\n", b"new()\n")

EXPECTED = """\
**This pull request may have missed 2 places.**

```diff
- old()
+ new()
```

Made 8 times here; 2 places left (`p1`):

- [ ] [`app.py:1`](https://host/o/r/blob/abc/app.py#L1) in `Model.run` (`f1`)
- [ ] [`a (b).py:5`](https://host/o/r/blob/abc/a%20%28b%29.py#L5-L7), no automatic fix (`f5`)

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

Commands: `/superpattern fix`, `ignore ID`, `help`."""

markup = st.lists(
    st.sampled_from(
        [
            *("`", "```", "````", "~~~", "\n", "\r", " ", "\\", "*", "]", "](x)", "x", "\x1b[2J"),
            *("@octocat", "#12", "GH-12", "https://host/1", "<img src=x>", "</details>", "<!--"),
        ]
    ),
    min_size=1,
    max_size=8,
).map("".join)


def test_a_review_gives_the_change_the_evidence_the_places_and_the_fixes():
    unfixable = finding(5, place=Place("a (b).py", 5, 7), fixed_code=None)
    review = review_of(finding(1), unfixable, fixed_files=(FIXED_FILE,))
    assert review_body(review, BLOB_URL) == EXPECTED


def test_nothing_found_is_nothing_said():
    assert review_body(review_of(), BLOB_URL) == ""


def test_without_an_address_places_are_plain():
    assert "- [ ] `app.py:1` in `Model.run`" in review_body(review_of(finding(1)), None)


def test_a_change_without_findings_is_left_out():
    finished = replace(CHANGE, id="p2", before="finished()")
    assert "finished" not in review_body(review_of(finding(1), patterns=(finished, CHANGE)), None)


def test_up_to_fifteen_places_are_all_listed():
    assert review_body(review_of(*map(finding, range(1, 16))), None).count("- [ ]") == 15


def test_many_places_are_a_count_and_the_first_few():
    body = review_body(review_of(*map(finding, range(1, 1201))), BLOB_URL)
    assert "1,200 places left" in body
    assert body.count("- [ ]") == 5
    assert "- and 1,195 more" in body


def test_a_partial_review_says_so():
    review = review_of(finding(1), limits_hit=("over 500 files",), skipped=(("a.py", "binary"),))
    assert review_body(review, None).endswith(
        "Partial review: over 500 files. 1 file could not be read."
    )


def test_a_huge_review_leaves_room_for_the_marker_and_cuts_no_fence():
    changes = tuple(replace(CHANGE, id=f"p{n}", before="é" * 9000) for n in range(40))
    findings = [finding(n + 1, "é/" * 100, pattern_id=f"p{n % 40}") for n in range(2000)]
    ticks = tuple(FixedFile(f"{n}.py", b"a\n", b"`" * 9000 + b"\n") for n in range(50))
    for review in (
        review_of(*findings, patterns=changes, fixed_files=ticks),
        review_of(finding(1), fixed_files=ticks),
    ):
        body = review_body(review, BLOB_URL)
        assert len(body.encode()) + MOST_MARKER_BYTES < MOST_BODY_BYTES
        assert MarkdownIt().parse(body)[-1].type != "fence"
    assert "Fixes for 2 of 50 files" in body


@settings(deadline=None)
@given(markup)
def test_text_from_the_repository_stays_text(text):
    review = review_of(
        finding(1, place=Place(text, 1, 1, function=text)),
        patterns=(replace(CHANGE, before=text, after=text, evidence=f"from {text}"),),
        fixed_files=(FixedFile("app.py", b"old\n", text.encode()),),
        limits_hit=(text,),
    )
    body = review_body(review, BLOB_URL)
    blocks = MarkdownIt().parse(body)
    inline = [token for block in blocks for token in block.children or ()]
    assert [block.content.strip() for block in blocks if block.type == "html_block"] == [
        "<details><summary>Fixes</summary>",
        "</details>",
    ]
    assert [block.type for block in blocks].count("fence") == 2
    assert [token.type for token in inline if token.type.endswith(("_open", "html_inline"))] == [
        "strong_open",
        "link_open",
    ]
    words = " ".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"@\w|#\d|GH-\d|://", words)
    assert "\x1b" not in body


@settings(deadline=None)
@given(markup.filter(lambda text: "\r" not in text))
def test_a_suggestion_holds_its_code_exactly(code):
    fence = MarkdownIt().parse(suggestion_body(finding(1), code, CHANGE))[-1]
    assert (fence.info, fence.content) == ("suggestion", code + "\n")


def test_the_text_loads_none_of_the_service_libraries():
    script = "import sys, bot.github.review_text; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"aiohttp", "pydantic", "redis", "structlog", "gidgethub"} & set(loaded)


def test_only_a_risky_function_gets_its_size_and_complexity():
    plain, risky = (finding(n, unit=Unit("run", 1, 90, 64, mccabe=n)) for n in (10, 11))
    *_, first, second = review_body(review_of(plain, risky), None).split("\n")
    assert first == "- [ ] `app.py:10` in `Model.run`"
    assert second == "- [ ] `app.py:11` in `Model.run`, complex: 64 lines, McCabe 11"
