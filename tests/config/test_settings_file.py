import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import jsonschema
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.cli.main import main
from bot.config.model import LanguageName, RepositorySettings, json_schema
from bot.config.parsing import parse_settings
from bot.engine.model.results import Kind
from bot.errors import UserError
from bot.knowledge.file_format import read_file
from bot.knowledge.path_lists import as_in_gitignore, matching_nothing
from bot.knowledge.usual_imports import UsualImports
from bot.languages import all_languages
from tests.service.scenario import BASE, CHANGE

DOCS = Path(__file__).parents[2] / "docs"
PATH = ".github/superpattern.yml"
TEXT = "exclude:\n  - café/\n  - 2024\nfail_check: yes\nmax_places: 3\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        f"---\n# Ours.\n{TEXT}include:\n".encode(),
    ],
)
def test_the_file_is_read_as_people_save_it(content):
    expected = RepositorySettings(exclude=("café/", "2024"), fail_check=True, max_places=3)
    assert parse_settings({PATH: content}) == expected


@pytest.mark.parametrize("content", [None, b"", b"\xef\xbb\xbf", b"# Nothing yet.\r\n", b"---\n"])
def test_an_empty_file_gives_the_defaults(content):
    assert parse_settings({PATH: content}) == RepositorySettings()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"\r\nexlude: [a]", ":2: unknown key 'exlude'; the nearest is 'exclude'"),
        (b"fail-check: true", ":1: unknown key 'fail-check'; the nearest is 'fail_check'"),
        (b"exclude: [a]\nexclude: [b]", ":2: exclude is set twice"),
        (b"exclude: docs/", ":1: exclude: must be a list"),
        (b"exclude:\n- a\n- *.py", "put quotes around a pattern that starts with *"),
        (b"exclude:\n- !keep.py", ":2: put quotes around a pattern that starts with !"),
        (b"exclude: ['!']", ":1: exclude: '!' is not a pattern as in .gitignore"),
        (b"languages:\n- python\n- ruby", ":3: languages: must be 'python' or 'javascript'"),
        (b"disable: [sweeps]", "the nearest is 'sweep'"),
        (b"disable: [loging-warn]", "the nearest is 'logging-warn'"),
        (b"on_demand: maybe", ":1: on_demand: must be true or false"),
        (b"max_places: 0", ":1: max_places: must be greater than or equal to 1"),
        (b"exclude:\n\t- a", ":2: not valid YAML"),
        (b"include: []\nfail_check true\n\nexclude: []", ":2: not valid YAML"),
        (b"- exclude", ":1: expected lines of the form 'key: value'"),
        (b"\n# caf\xe9\n", ":2: incomplete UTF-8 octet sequence; save the file as UTF-8"),
        (b"include: &a [x, x]\nexclude: [*a, *a]", "nothing nested"),
        (b"```yaml\nexclude: [a]\n```", ":1: this is a Markdown fence"),
        ("exclude:\n- \u201c*.py\u201d".encode(), ":2: this line has curly quotes"),
        ("on_demand: \u2018true\u2019".encode(), ":1: this line has curly quotes"),
        ("exclude:\u00a0[a]".encode(), ":1: this line has a no-break space"),
        ("exclude:\n\u00a0\u00a0- a\n".encode(), ":2: this line has a no-break space"),
        ("exclude:\n- a\u00a0\n".encode(), ":2: this line has a no-break space"),
        (b"[" * 1000, ":1: nested too deeply"),
        (b"#" * 70_000, " is over 64 KB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_its_line_and_cause(content, complaint):
    with pytest.raises(UserError, match=f"^{PATH}.*{re.escape(complaint)}"):
        parse_settings({PATH: content})


FILES = ("a.py", "lib/a.py", "lib/legacy/b.py", "legacy/c.py")


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("include: [./lib]", "lib/a.py lib/legacy/b.py"),
        (r"include: ['.\lib\legacy\']", "lib/legacy/b.py"),
        ("include: [' lib//./a.py ']", "lib/a.py"),
        ("include: [.]", " ".join(FILES)),
        ("include:\n-\n- ''", " ".join(FILES)),
        ("include: ['!legacy/']", "a.py lib/a.py"),
        ("include: ['!./legacy']", "a.py lib/a.py lib/legacy/b.py"),
        ("include: ['*.py', '!lib/legacy']", "a.py lib/a.py legacy/c.py"),
        ("exclude: [./a.py]", "lib/a.py lib/legacy/b.py legacy/c.py"),
        ("exclude: [./lib/, '!./lib/a.py']", "a.py lib/a.py legacy/c.py"),
    ],
)
def test_paths_are_read_as_people_type_them(text, covered):
    read = parse_settings({PATH: text.encode()})
    assert list(filter(read.covers, FILES)) == covered.split()
    assert matching_nothing([*read.include, *read.exclude, "./b.py"], FILES) == ["./b.py"]
    assert as_in_gitignore(read.options.include, chooses=True) == read.options.include


def test_a_pattern_files_paths_and_pastes_are_read_alike():
    def read(text):
        return read_file("a.yml", text.encode(), UsualImports())

    pattern = "language: python\nbefore: cart.total()\nafter: cart.add_up()\n"
    assert read(f"{pattern}paths: [./shop/]").records[0].paths == ("/shop/",)
    assert "curly quotes" in read(f"{pattern}paths: [\u201cshop\u201d]").mistakes[0].cause
    assert "Markdown fence" in read(f"```\n{pattern}```").mistakes[0].cause


def test_two_files_are_a_mistake():
    with pytest.raises(UserError, match="both exist"):
        parse_settings({PATH: b"", ".github/superpattern.yaml": b""})


def test_every_language_can_be_named():
    assert set(get_args(LanguageName)) == {language.name for language in all_languages()}


def test_the_published_schema_and_the_manual_agree_with_the_code():
    schema = json.loads((DOCS / "superpattern.schema.json").read_text())
    assert schema == json_schema(), "run: python -m bot.config.model"
    manual = (DOCS / "settings.md").read_text()
    keys, kinds = (re.findall(r"(?m)^\| `([\w-]+)`", part) for part in manual.split("## Kinds"))
    assert (keys, set(kinds)) == (list(RepositorySettings.model_fields), set(Kind))
    example = re.search(r"(?s)```yaml\n(.*?)```", manual)[1]
    jsonschema.validate(yaml.safe_load(example), schema)
    assert parse_settings({PATH: example.encode()}).exclude
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"exlude": []}, schema)


class TestOnTheCommandLine:
    @pytest.fixture
    def clone(self, hosted, tmp_path):
        base = hosted.commit({**BASE, ".github/superpattern.yaml": "exclude: [reports.py]"})
        hosted.set_branch("main", base)
        own_rules = {".github/superpattern.yaml": "include: ['*.py']"}
        hosted.set_branch("work", hosted.commit(CHANGE | own_rules, base))
        subprocess.run(
            ["git", "clone", "-qb", "work", hosted.directory, tmp_path / "c"], check=True
        )
        return tmp_path / "c"

    @pytest.mark.parametrize(
        ("arguments", "paths"), [([], ["jobs.py", "reports.py"]), (["--head", "HEAD"], ["jobs.py"])]
    )
    def test_the_working_trees_file_counts_but_a_commits_own_does_not(
        self, clone, capsys, arguments, paths
    ):
        assert main(["check", "--repo", str(clone), "--format", "json", *arguments]) == 1
        assert [each["path"] for each in json.loads(capsys.readouterr().out)["findings"]] == paths

    def test_a_mistake_stops_the_check(self, clone, capsys):
        (clone / ".github/superpattern.yaml").write_text("exlude: []")
        assert main(["check", "--repo", str(clone)]) == 2
        assert ".github/superpattern.yaml:1: unknown key" in capsys.readouterr().err

    def test_a_path_that_matches_no_file_is_named(self, clone, capsys):
        for key, status in (("exclude", 1), ("include", 2)):
            (clone / ".github/superpattern.yaml").write_text(f"{key}: [./lib]")
            assert main(["check", "--repo", str(clone)]) == status
            assert "'./lib'" in capsys.readouterr().err

    def test_without_a_file_its_parser_is_not_loaded(self, clone):
        (clone / ".github/superpattern.yaml").unlink()
        script = "import sys, bot.cli.main as m; m.main(['check']); print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", script], cwd=clone, text=True)
        assert not {"pydantic", "bot.config.parsing"} & set(loaded.split())


yaml_pieces = st.sampled_from(
    [
        *(b"include", b"max_places", b"fail_check", b"disable", b"languages", b": ", b"\n", b"- "),
        *(
            b"[",
            b"]",
            b"{",
            b"}",
            b"&a ",
            b"*a",
            b"!!int ",
            b"? ",
            b"<<",
            b"---",
            b"'",
            b'"',
            b"\\",
        ),
        *(
            b"|",
            b"%",
            b"1",
            b"~",
            b"\t",
            b"\xff",
            b"\0",
            b"**",
            b"!",
            b"\\U",
            b"\\ud800",
            b"FFFFFFFF",
        ),
    ]
)


@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.lists(yaml_pieces).map(b"".join))
@example(b'include: ["\\UFFFFFFFF"]')
@example(b'"\\ud800": 1')
def test_any_file_gives_settings_or_one_line_that_can_be_posted(content):
    try:
        parse_settings({".github/superpattern.yml": content})
    except UserError as error:
        assert re.fullmatch(rb"\.github/superpattern\.yml:\d+: .+", str(error).encode())
