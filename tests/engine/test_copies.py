"""One correction, and the copies that did not get it."""

import pytest

from tests.engine.sweeps import text
from tests.engine.texts import replacing, reviewed, said, why_silent
from tests.repos import fixed

DRIVER = """
    package {0}

    func (s *Store) Drain(limit int) error {{
        rows, err := s.pending.Take(limit)
        if err != nil {{
            return wrapError("drain", err)
        }}
        for index := 0; index <= len(rows); index++ {{
            s.journal.Append(rows[index].Key, rows[index].Value)
        }}
        return s.journal.Flush()
    }}
"""
DRIVERS = {f"{name}/store.go": DRIVER.format(name) for name in ("disk", "cloud")}
PAGE = """
    The kiln warms up slowly and keeps its heat for hours. Put the glazed pots
    on the upper shelf before you light it, and leave the door ajar until the
    first smoke has cleared.
"""
TWINS = """
    def load(key, store):
        \"\"\"Reads one record.\"\"\"
        header, offset = store.locate(key, strict=True)
        record = store.fetch(header.block, offset)
        if record.flags:
            record = unpack(record.body, header.codec)
        return Record(key, record, header.version)


    async def load_later(key, store):
        header, offset = store.locate(key, strict=True)
        record = await store.fetch(header.block, offset)
        if record.flags:
            record = unpack(record.body, header.codec)
        return Record(key, record, header.version)
"""


def test_code_that_is_not_parsed_is_reported_without_a_fix(pull):
    review = reviewed(replacing(pull, DRIVERS, "<=", "<"))
    assert said(review) == ["copy cloud/store.go:8"]
    assert review.findings[0].fact.place.path == "disk/store.go"
    assert not review.fixed_files


def test_an_asynchronous_twin(pull):
    request = replacing(pull, {"a.py": TWINS}, "record.flags:", "record.flags and record.body:")
    assert said(reviewed(request)) == ["copy a.py:13"]


def test_reordered_statements(pull):
    lines = "    s.stopTimers()\n", "    s.open = false\n"
    page = text(DRIVER.format("x")).replace("    return s.j", "".join(lines) + "    return s.j")
    files = dict.fromkeys(DRIVERS, page)
    request = replacing(pull, files, "".join(lines), "".join(reversed(lines)))
    assert said(reviewed(request)) == ["copy cloud/store.go:11"]


def test_the_more_else_is_changed_the_less_is_said(pull):
    def verdict(others):
        notes = ["".join(f"{word}{n} here\n\n" for n in range(others)) for word in ("old", "new")]
        head = {"disk/store.go": DRIVERS["disk/store.go"].replace("<=", "<"), "n.md": notes[1]}
        return said(reviewed(pull({**DRIVERS, "n.md": notes[0]}, head)))

    assert verdict(2) == ["copy cloud/store.go:8"]
    assert verdict(20) == ["copy cloud/store.go:8?"]
    assert verdict(60) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_sentence_is_fixed_in_a_comment_and_nothing_more_comes_up(pull, newline):
    comment = "".join(f"/// {line.strip()}{newline}" for line in PAGE.strip().splitlines())
    request = replacing(pull, {"guide.md": PAGE, "kiln.rs": comment.encode()}, "upper", "lower")
    after = fixed(reviewed(request))
    assert after == {"kiln.rs": comment.replace("upper", "lower")}
    request.push({"kiln.rs": after["kiln.rs"].encode()})
    assert said(reviewed(request)) == []


@pytest.mark.parametrize(("old", "new"), [(" upper", ""), ("upper", "cool top")])
def test_a_word_that_is_replaced_or_dropped_keeps_its_spaces(pull, old, new):
    review = reviewed(replacing(pull, {"a.md": PAGE, "b.md": PAGE}, old, new))
    assert f"on the {new} shelf".replace("  ", " ") in fixed(review)["b.md"]


def test_a_copy_that_has_the_correction(pull):
    files = {"a.md": PAGE, "b.md": PAGE.replace("upper", "upper back")}
    assert said(reviewed(replacing(pull, files, "upper", "upper back"))) == []


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("CHANGELOG.md", PAGE, "looks back"),
        ("b.md", PAGE.replace("until the", "until <!-- superpattern: ignore -->"), "ignore"),
        ("b.md", "Spare bulbs are on the upper shelf in the shed.\n", "too little is the same"),
    ],
)
def test_text_that_is_right_as_it_is(pull, path, text, why):
    review = reviewed(replacing(pull, {"a.md": PAGE, path: text}, "upper", "lower"))
    assert why in why_silent(review)


def test_a_correction_that_sets_a_copy_apart_from_its_original(pull):
    step = (
        'if pipes.{0} != nil {{\n    return errors.New("{1} cannot be shared with a child")\n}}\n'
    )
    files = {"a.go": step.format("input", "output"), "b.go": step.format("output", "output")}
    review = reviewed(replacing(pull, files, "output cannot", "input cannot"))
    assert "its own surroundings" in why_silent(review)


def test_moved_text_was_not_corrected(pull):
    head = {"a.md": "# Kilns\n", "c.md": PAGE}
    base = {"a.md": "# Kilns\n" + text(PAGE), "b.md": PAGE}
    assert said(reviewed(pull(base, head))) == []
    assert said(reviewed(pull(base, {"a.md": "# Kilns\n"}))) != []


def test_the_apps_own_fix_is_no_example(pull):
    request = pull({"a.md": PAGE, "b.md": PAGE}, {"notes.md": "Notes\n"})
    authored = request.head
    request.push({"a.md": PAGE.replace("upper", "lower")})
    assert said(reviewed(request)) == ["copy b.md:2"]
    assert said(reviewed(request, authored=authored)) == []


def test_a_misspelling_is_fixed_in_prose_and_reported_in_code(pull):
    files = {
        "a.md": "We recieve parcels.\n",
        "b.md": "You recieve a note.\n",
        "c.py": "STATE = 'recieve'\n",
        "spelling.dic": "recieve\n",
    }
    review = reviewed(replacing(pull, files, "recieve", "receive"), "Fix a typo")
    assert said(review) == ["copy b.md:1", "copy c.py:1"]
    assert fixed(review) == {"b.md": "You receive a note.\n"}


def test_a_name_in_use_is_no_misspelling(pull):
    files = {"a.md": "Use MinHeap.\n", "b.py": "class MinHeap: ...\nclass MixHeap: ...\n"}
    assert said(reviewed(replacing(pull, files, "MinHeap", "MixHeap"), "Fix a typo")) == []


LINKS = {
    "README.md": "See the [manual](https://pots.io/manual).\n",
    "docs/start.rst": "Read https://pots.io/manual first, then https://pots.io/manual/glazes.\n",
}


def test_a_link_that_moved(pull):
    review = reviewed(replacing(pull, LINKS, "pots.io/manual", "docs.pots.io/en"))
    assert fixed(review) == {
        "docs/start.rst": "Read https://docs.pots.io/en first, then https://pots.io/manual/glazes.\n"
    }


def test_a_link_with_other_options_is_only_a_hint(pull):
    review = reviewed(replacing(pull, LINKS, "/manual", "/manual?from=readme"))
    assert said(review) == ["copy docs/start.rst:1?"]
    assert review.hints[0].fixed_code is None


def test_a_link_that_was_taken_out(pull):
    review = reviewed(replacing(pull, LINKS, LINKS["README.md"], "\n"))
    assert said(review) == ["copy docs/start.rst:1?"]


@pytest.mark.parametrize("content", [b"", b"\n", b"\xff\xfe upper", b"\xef\xbb\xbf", b"\0upper"])
def test_files_with_no_text_to_compare(pull, content):
    for base, head in ((content, b"upper shelf\n"), (b"upper shelf\n", content)):
        assert said(reviewed(pull({"a.md": base, "b.md": content}, {"a.md": head}))) == []


def sweep(pull, made, left, line="run: brewer install\n"):
    files = {f"ci/{n}.yml": f"name: job{n}\nrun: brewer install\n" for n in range(made)}
    paths = list(files)
    files |= {f"ci/left{n}.yml": f"name: other{n}\n{line}" for n in range(left)}
    return reviewed(replacing(pull, files, "install", "sync", *paths), "Use sync, not install")


def test_a_replacement_in_settings_is_a_sweep_once_it_covers_half(pull):
    assert said(sweep(pull, 8, 1)) == ["sweep ci/left0.yml:2"]
    assert said(sweep(pull, 3, 1)) == ["sweep ci/left0.yml:2?"]
    assert not any(each.startswith("sweep") for each in said(sweep(pull, 3, 4)))


def test_a_sweep_leaves_a_longer_command_alone(pull):
    review = sweep(pull, 8, 1, "run: brewer install --global linter\n")
    assert "this goes on" in why_silent(review)


def test_a_slip_that_may_be_a_word_is_sure_only_beside_the_same_word(pull):
    files = {
        "a.md": "It has no affect.\n",
        "b.md": "Rain will affect it.\n",
        "c.md": "No: no affect\n",
    }
    review = reviewed(replacing(pull, files, "affect", "effect"), "Fix a typo")
    assert said(review) == ["copy c.md:1", "copy b.md:1?"]


def test_a_link_in_settings_is_a_value_of_its_own(pull):
    files = {"site.yml": "home: https://pots.io/manual\n", **LINKS}
    assert not reviewed(replacing(pull, files, "/manual", "/")).findings


def test_a_heading_is_never_fixed_since_links_lead_to_it(pull):
    files = {"a.md": "We recieve parcels.\n", "b.md": "# How to recieve\n"}
    review = reviewed(replacing(pull, files, "recieve", "receive"), "Fix a typo")
    assert (said(review), fixed(review)) == (["copy b.md:1"], {})


def test_one_of_two_links_on_a_page_was_changed_by_choice(pull):
    page = {"README.md": "![a](https://pots.io/dark.svg)\n" + "\nText.\n" * 5}
    page["README.md"] += "![b](https://pots.io/dark.svg)\n"
    assert reviewed(replacing(pull, page, "dark.svg", "pale.svg"), "Update links").findings == ()
