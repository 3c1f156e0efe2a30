"""A path, an anchor or an address that the pull request took away."""

import pytest
from pygit2.enums import FileMode

from bot.engine.detectors.dead_name.files import MADE
from tests.repos import fixed, places

PAGE = "# Setting up\n\nUnpack it, plug it in, and wait for the light.\n"
HOME = {"README.md": "https://github.com/acme/kettle\n"}
MOVED = {"docs/setup.md": None, "docs/guide/start.md": PAGE}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("docs/index.md", "[a](setup.md#top)", "[a](guide/start.md#top)"),
        ("docs/guide/more.md", "[a](../setup.md)", "[a](../guide/start.md)"),
        ("mkdocs.yml", "- docs/setup.md", "- docs/guide/start.md"),
        (
            "a.go",
            "// https://github.com/acme/kettle/blob/main/docs/setup.md",
            "// https://github.com/acme/kettle/blob/main/docs/guide/start.md",
        ),
        (
            "a.md",
            "https://kettle.readthedocs.io/en/latest/setup.html",
            "https://kettle.readthedocs.io/en/latest/guide/start.html",
        ),
    ],
)
def test_a_moved_page(pull, path, old, new):
    review = pull(HOME | {"docs/setup.md": PAGE, path: old}, MOVED).review()
    assert fixed(review) == {path: new}
    assert review.findings[0].reason.startswith("`docs/setup.md` was moved to")


@pytest.mark.parametrize(
    "text",
    [
        "https://github.com/acme/toaster/blob/main/docs/setup.md",
        "https://github.com/acme/kettle/blob/v1.0/docs/setup.md",
        "The setup is quick.",
    ],
)
def test_text_that_never_led_to_the_page(pull, text):
    base = HOME | {"docs/setup.md": PAGE, "a.md": f"{text}\n[a](docs/setup.md)\n"}
    assert places(pull(base, MOVED).review()) == [("a.md", 2)]


def test_a_moved_pages_own_links(pull):
    page = PAGE + "[a](faq.md)\n"
    head = {"docs/setup.md": None, "docs/guide/setup.md": page}
    review = pull({"docs/setup.md": page, "docs/faq.md": "?\n"}, head).review()
    assert fixed(review) == {"docs/guide/setup.md": PAGE + "[a](../faq.md)\n"}


def test_a_dead_link_that_is_mended_once(pull):
    base = {"docs/guide/faq.md": "?\n", "a.md": "[a](docs/faq.md)\n\n[b](docs/faq.md)\n"}
    review = pull(base, {"a.md": "[a](docs/guide/faq.md)\n\n[b](docs/faq.md)\n"}).review()
    assert fixed(review) == {"a.md": "[a](docs/guide/faq.md)\n\n[b](docs/guide/faq.md)\n"}


def test_a_moved_module_in_an_entry_point(pull):
    code = "def main():\n    return 0\n"
    base = {"src/kettle/cli.py": code, "pyproject.toml": 'boil = "kettle.cli:main"\n'}
    review = pull(base, {"src/kettle/cli.py": None, "src/kettle/run.py": code}).review()
    assert fixed(review) == {"pyproject.toml": 'boil = "kettle.run:main"\n'}


def test_a_deleted_folder_unless_something_now_makes_it(pull):
    base = {"site/out/a.txt": "a\n", "ci.yml": "upload: site/out/*\n"}
    assert places(pull(base, {"site/out/a.txt": None}).review()) == [("ci.yml", 1)]
    review = pull(base, {"site/out/a.txt": None, ".gitignore": "out/\n"}).review(explain=True)
    assert (places(review), {each.reason for each in review.dropped}) == ([], {MADE})


def test_a_renamed_heading(pull):
    base = {
        "a.md": PAGE + "\n[up](#setting-up)\n",
        "b.md": "[a](a.md#setting-up)\n[c](c.md#setting-up)\n",
        "c.md": "# Setting up\n\nAsk the shop to do it for you.\n",
    }
    review = pull(base, {"a.md": base["a.md"].replace("Setting up", "First `use`")}).review()
    assert places(review) == [("a.md", 5), ("b.md", 1)]
    assert fixed(review)["b.md"] == "[a](a.md#first-use)\n[c](c.md#setting-up)\n"


def test_a_label_is_dead_only_if_no_page_has_it(pull):
    base = {"a.rst": ".. _descaling:\n\nText\n", "b.rst": "See :ref:`this <descaling>`.\n"}
    assert places(pull(base, {"a.rst": "Text\n"}).review()) == [("b.rst", 1)]
    assert places(pull(base, {"a.rst": "Text\n", "c.rst": ".. _descaling:\n"}).review()) == []


def test_a_repository_that_moved_but_not_links_to_its_past(pull):
    address = "https://github.com/ann/whistle"
    base = {"a.md": f"{address}\n", "b.md": f"{address}/wiki\n\n{address}/issues/7\n"}
    review = pull(base, {"a.md": "https://github.com/acme/whistle\n"}).review()
    assert places(review) == [("b.md", 1)]
    assert fixed(review)["b.md"].startswith("https://github.com/acme/whistle/wiki")


@pytest.mark.parametrize(("new", "lines"), [("docs.kettle.dev", [("b.md", 1)]), ("wiki.org", [])])
def test_one_link_shows_a_move_only_of_the_projects_own_site(pull, new, lines):
    base = HOME | {"a.md": "https://pages.net/faq\n", "b.md": "https://pages.net/help\n"}
    review = pull(base, {"a.md": f"https://{new}/faq\n"}).review()
    assert places(review) == lines


def test_a_package_that_moved_to_another_root_keeps_its_name(pull):
    code = "def boil():\n    return 100\n"
    base = {"tea_pot/__init__.py": code, "docs/api.rst": ".. module:: tea_pot\n"}
    base["setup.cfg"] = "omit = tea_pot/*\n"
    head = {"tea_pot/__init__.py": None, "src/tea_pot/__init__.py": code}
    assert places(pull(base, head).review()) == [("setup.cfg", 1)]


def test_the_case_of_an_owners_name_does_not_matter(pull):
    base = HOME | {"docs/a.md": HOME["README.md"]}
    head = {"README.md": HOME["README.md"].replace("acme", "Acme")}
    assert places(pull(base, head).review()) == []


def test_a_module_that_became_a_package_has_no_one_new_file(pull):
    code = "def boil():\n    return 100\n"
    base = {"pot/heat.py": code, "docs/a.md": "See `pot/heat.py`.\n"}
    review = pull(base, {"pot/heat.py": None, "pot/heat/coil.py": code}).review()
    assert (places(review), fixed(review)) == ([("docs/a.md", 1)], {})


def test_a_path_that_a_link_keeps_alive(pull):
    base = {"old/pot.txt": "Tea for two.\n", "ci.yml": "run: cat old/pot.txt\n"}
    request = pull(base, {"old/pot.txt": None, "new/pot.txt": base["old/pot.txt"]})
    assert places(request.review()) == [("ci.yml", 1)]
    repository = request.repository
    tree = repository.TreeBuilder(repository[request.head].tree)
    tree.insert("old", repository.create_blob(b"new"), FileMode.LINK)
    author = repository[request.head].author
    request.head = repository.create_commit(None, author, author, "", tree.write(), [request.head])
    assert places(request.review()) == []


def test_a_name_that_only_ends_the_deleted_path_is_a_hint(pull):
    base = {"samples/a/app/entry_point.ts": "a();\n", "docs/a.md": "Edit `app/entry_point.ts`.\n"}
    review = pull(base, {"samples/a/app/entry_point.ts": None}).review()
    assert (places(review), len(review.hints)) == ([], 1)
