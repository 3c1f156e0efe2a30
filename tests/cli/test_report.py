import pytest

from rules_store.record import Instance, Landing, PatternRecord
from tests.browser import open_page
from tests.clone import Clone

TRAP = "</script><img src=x onerror=\"throw 'ran'\">"
WRITTEN = f"""\
- id: trap
  language: javascript
  message: |
    Use `b`. {TRAP}
  before: a($A, `{TRAP}`)
  after: b($A)
"""


def code(*names):
    return "import numpy as np\n" + "".join(f"np.{name}(rows)\n" for name in names)


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    """A migration in two steps: three places, then two, then one and a new one."""
    clone = Clone(tmp_path, capsys, monkeypatch)
    clone.commit({"a.py": code("alen"), "b.py": code("alen"), "c.py": code("alen")})
    steps = [clone.commit({name: code("size")}) for name in ("a.py", "b.py")]
    files = {"<i>.py": code("alen", *["zeros"] * 11), ".github/superpatterns/a.yml": WRITTEN}
    clone.commit(files)
    clone.store.learn(
        PatternRecord(
            *(old, "python", f"np.{old}", f"np.{new}", "import numpy as np", (old,)),
            instances=tuple(Instance("shop", each, author=TRAP, file="a.py") for each in made),
            landings=tuple(Landing(each, 1_700_000_000, 1) for each in made),
        )
        for old, new, made in (("alen", "size", steps), ("zeros", "ones", steps[:1]))
    )
    return clone


@pytest.fixture
def site(clone, tmp_path):
    assert "3 patterns, 2 places left" in clone.run("report", "-o", tmp_path / "site").out
    return tmp_path / "site"


async def test_the_site_can_be_searched_sorted_and_read(site):
    async with open_page(viewport={"width": 360, "height": 700}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
        await page.goto((site / "index.html").as_uri())
        shown = page.locator("#patterns tbody tr:visible a").all_inner_texts
        assert await shown() == ["alen", "zeros", "trap"]
        await page.get_by_role("button", name="Frequency").click()
        assert await shown() == ["trap", "zeros", "alen"]
        await page.get_by_role("button", name="Left").click()
        assert await shown() == ["alen", "trap", "zeros"]
        await page.fill("#search", "C.PY numpy")
        assert (await shown(), await page.inner_text("#shown")) == (["alen"], "1 of 3")

        await page.get_by_role("link", name="alen").click()
        assert await page.locator(".sides del, .sides ins").all_inner_texts() == ["alen", "size"]
        assert await page.locator(".place h3 code").all_inner_texts() == ["<i>.py:2", "c.py:2"]
        assert await page.locator("#instances tbody tr").count() == 2
        columns = await page.locator(".plot li").evaluate_all("all => all.map(li => li.title)")
        assert [title.partition(": ")[2] for title in columns] == [
            *("0 done, 3 left", "1 done, 2 left", "2 done, 1 left", "2 done, 2 left")
        ]
        done, left = [
            await page.locator(f".plot li:nth-child(2) .{part}").bounding_box()
            for part in ("done", "left")
        ]
        assert left["height"] == pytest.approx(2 * done["height"], abs=1)

        for name, text in (("zeros", "everyday code"), ("trap", TRAP)):
            await page.goto((site / f"patterns/{name}.html").as_uri())
            assert text in await page.inner_text("main")
            assert await page.locator("img").count() == 0
            assert await page.evaluate("document.documentElement.scrollWidth") == 360
        assert requests == ["index.html", "alen.html", "zeros.html", "trap.html"]


def test_a_report_replaces_an_earlier_one_and_nothing_else(clone, site):
    (site / "patterns/notes.html").write_text("mine")
    assert clone.run("report", "alen", "-o", site, "--samples", 1).status == 0
    assert sorted(page.stem for page in site.glob("patterns/*")) == ["alen", "notes"]
    for taken in (clone.folder, clone.folder / "a.py"):
        assert clone.run("report", "-o", taken).status == 2
    assert not (clone.folder / "index.html").exists()
