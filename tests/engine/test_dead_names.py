"""A name that the pull request took away is reported wherever text still spells it."""

import pytest

from bot.engine.detectors.dead_name import excuses, losses
from bot.engine.detectors.exclusions.on_purpose import MARKED
from bot.engine.model.results import Kind
from bot.engine.search import words
from tests.repos import fixed, places

OLD = {"shop/tax.py": "def add_tax(price):\n    return price * 1.2\n"}
NEW = {"shop/tax.py": "def with_tax(price):\n    return price * 1.2\n"}
GONE = {"shop/tax.py": "RATE = 1.2\n"}


def reasons(change, path):
    """Why a pull request with no finding says nothing of the file."""
    review = change.review(explain=True)
    assert (review.findings, review.hints) == ((), ())
    return {each.reason for each in review.dropped if each.place and each.place.path == path}


def renamed(text, old, new):
    return {path: content.replace(old, new) for path, content in text.items()}


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("docs/use.md", "Call add_tax.\n\n```python\nadd_tax(1)\n```\n", [1, 4]),
        ("docs/use.rst", "Call it::\n\n    add_tax(1)\n\n>>> add_tax(2)\n", [3, 5]),
        ("shop/cart.py", '"""\n>>> add_tax(1)\n"""\n# see add_tax\n', [2, 4]),
        ("shop/cart.py", 'raise ValueError("call add_tax first")\n', [1]),
        ("jobs.yml", "nightly:\n  run: shop.tax:add_tax\n", [2]),
        ("shop/bill.html", "<b>{{ price | add_tax }}</b>\n", [1]),
    ],
)
def test_a_renamed_function(pull, path, text, lines):
    review = pull({**OLD, path: text}, NEW).review()
    assert places(review) == [(path, line) for line in lines]
    assert fixed(review) == renamed({path: text}, "add_tax", "with_tax")
    fact = review.findings[0].fact
    assert review.findings[0].kind is Kind.DEAD_NAME
    assert fact.worded() == "`add_tax` was renamed to `with_tax` here"
    assert (fact.place.path, fact.place.start_line) == ("shop/tax.py", 1)


def test_a_removed_function_is_shown_in_the_base_and_has_no_fix(pull):
    review = pull({**OLD, "README.md": "Call `add_tax`.\n"}, GONE).review()
    assert (places(review), fixed(review)) == ([("README.md", 1)], {})
    assert review.findings[0].fact.is_in_base


def test_a_notebooks_cells_count_and_its_output_does_not(pull):
    book = '{"cells": [{\n"outputs": [\n"add_tax"\n],\n"source": [\n"add_tax(1)"\n]\n}]}\n'
    assert places(pull({**OLD, "tour.ipynb": book}, NEW).review()) == [("tour.ipynb", 6)]


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("CHANGELOG.md", "- New: `add_tax`.\n", None),
        ("docs/use.md", "`add_tax` was removed in 3.0.\n", losses.LOOKS_BACK),
        ("a.rst", ".. versionchanged:: 2\n\n   One.\n\n   Has add_tax.\n", losses.LOOKS_BACK),
        ("docs/use.md", "# Upgrading\n\nLook for `add_tax`.\n", losses.LOOKS_BACK),
        ("docs/use.md", "```python\ndef check(add_tax):\n    add_tax(1)\n```\n", excuses.ANOTHERS),
        ("docs/use.md", "```python\nimport ledger\nledger.add_tax(1)\n```\n", excuses.ANOTHERS),
        ("docs/use.md", "See https://ledger.org/api/add_tax.\n", excuses.ANOTHERS),
        ("docs/use.md", "Write `with_tax` for `add_tax`.\n", excuses.BESIDE_NEW),
        ("docs/use.md", "<!-- superpattern: ignore -->\nCall `add_tax`.\n", MARKED),
    ],
)
def test_text_that_is_right_as_it_is(pull, path, text, why):
    assert reasons(pull({**OLD, path: text}, NEW), path) == {why} - {None}
    assert places(pull({**OLD, "use.md": "Call `add_tax`.\n"}, NEW).review())


@pytest.mark.parametrize(
    "other",
    [
        {"bills/sums.py": "def add_tax(total):\n    return total\n"},
        {"bills/sums.py": "import ledger\n\nledger.add_tax(1)\n"},
        {"bills/sums.go": "package bills\n\nfunc add_tax() {}\n"},
    ],
)
def test_a_name_that_lives_on_elsewhere_is_not_dead(pull, other):
    base = {**OLD, "use.md": "Call `add_tax`.\n"}
    assert places(pull(base, NEW).review()) == [("use.md", 1)]
    assert places(pull({**base, **other}, NEW).review()) == []


def test_a_stand_in_for_a_name_that_the_platform_has_is_not_missed(pull):
    base = {"compat.py": "class TimeoutError(OSError): ...\n", "use.md": "Catch `TimeoutError`.\n"}
    head = {"compat.py": "x = 1\n"}
    assert places(pull(base, head).review()) == [("use.md", 1)]
    assert places(pull(base | {"a.py": "raise TimeoutError\n"}, head).review()) == []


def test_a_path_that_is_left_out_keeps_a_name_alive_and_gets_no_finding(pull):
    base = {**OLD, "use.md": "Call `add_tax`.\n"}
    assert places(pull(base, NEW).review(exclude=("*.md",))) == []
    assert places(pull({**base, "old/a.py": "add_tax = 1\n"}, NEW).review(exclude=("old/",))) == []


def test_an_everyday_word_must_be_marked_as_a_name(pull):
    base, head = {"shop/a.py": "def refund(order): ...\n"}, {"shop/a.py": "x = 1\n"}
    page = {"use.md": "You may ask for a refund.\n"}
    assert reasons(pull(base | page, head), "use.md") == {excuses.EVERYDAY}
    assert places(pull(base | {"use.md": "Call `refund`.\n"}, head).review()) == [("use.md", 1)]


def test_a_member_is_dead_under_its_class_though_another_class_has_it(pull):
    code = "class Cart:\n    def load(self): ...\n\nclass Bill:\n    size = 1\n{}"
    base = {"a.py": code.format("    def load(self): ...\n"), "a.md": "Cart.load\n\nBill.load\n"}
    assert places(pull(base, {"a.py": code.format("")}).review()) == [("a.md", 3)]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (
            "cart/sum.go",
            "package cart\n\n// SumLines adds.\nfunc SumLines() int {\n\treturn 1\n}\n",
        ),
        (
            "src/sum.rs",
            "use a;\n\n/// SumLines adds.\npub struct SumLines<'a> {\n    of: &'a str,\n}\n",
        ),
        (
            "src/Sum.java",
            "package a;\nclass Sum {\n  // SumLines adds.\n  int SumLines(int a) {\n  }\n}\n",
        ),
    ],
)
def test_a_language_that_is_not_parsed(pull, path, code):
    head = "AddLines".join(code.rsplit("SumLines", 1))
    review = pull({path: code}, {path: head}).review()
    assert places(review) == [(path, 3)]
    assert fixed(review) == renamed({path: code}, "SumLines", "AddLines")


def test_a_flag_in_each_places_spelling(pull):
    code = {"src/args.rs": "struct Args {\n    pub max_rows: u32,\n}\n"}
    uses = {"run.sh": "report --max-rows 5\n", "conf/site.json": '{"maxRows": 5}\n'}
    review = pull(code | uses, renamed(code, "max_rows", "max_lines")).review()
    assert fixed(review) == {
        "run.sh": "report --max-lines 5\n",
        "conf/site.json": '{"maxLines": 5}\n',
    }


def test_a_flag_that_was_only_passed_to_another_program(pull):
    page = {"ci.sh": "git push --dry-run\n"}
    passed = {"a.py": 'run(["git", "push", "--dry-run"])\n'}
    declared = {"a.py": 'parser.add_argument("--dry-run")\n'}
    assert places(pull(page | passed, {"a.py": "x = 1\n"}).review()) == []
    assert places(pull(page | declared, {"a.py": "x = 1\n"}).review()) == [("ci.sh", 1)]


READER = {"app.py": 'import os\n\nhost = os.environ["MAIL_HOST"]\n'}
RENAMED_READER = renamed(READER, "MAIL_HOST", "SMTP_HOST")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("Dockerfile", "ENV MAIL_HOST=mx\n", "ENV SMTP_HOST=mx\n"),
        (".env", b"\xef\xbb\xbfMAIL_HOST=mx\r\n", "\ufeffSMTP_HOST=mx\r\n"),
        ("run.sh", "\texport MAIL_HOST=mx\n", "\texport SMTP_HOST=mx\n"),
        (
            ".github/workflows/ci.yml",
            "env:\n  MAIL_HOST: ${{ secrets.MAIL_HOST }}\n",
            "env:\n  SMTP_HOST: ${{ secrets.MAIL_HOST }}\n",
        ),
        ("compose.yml", "environment:\n  MAIL_HOST: ${MAIL_HOST}\n", None),
        (".env", "MAIL_HOST=a\n\n\n\nSMTP_HOST=b\n", None),
    ],
)
def test_a_variable_of_the_environment(pull, path, before, after):
    before = before if isinstance(before, bytes) else before.encode()
    review = pull({**READER, path: before}, RENAMED_READER).review()
    assert {each for each, _ in places(review)} == {path}
    assert fixed(review) == ({path: after} if after else {})


def test_a_variable_that_a_script_still_reads_is_alive(pull):
    base = {**READER, ".env": "MAIL_HOST=mx\n"}
    assert places(pull(base, RENAMED_READER).review()) == [(".env", 1)]
    assert places(pull({**base, "a.sh": "ping $MAIL_HOST\n"}, RENAMED_READER).review()) == []


def test_a_variable_that_the_runtime_reads_too_is_never_dead(pull):
    for name, lines in {"SHOP_MODE": [(".env", 1)], "NODE_ENV": []}.items():
        base = {"a.js": f"start(process.env.{name});\n", ".env": f"{name}=live\n"}
        assert places(pull(base, {"a.js": "start();\n"}).review()) == lines


def test_a_comment_on_a_librarys_name_that_is_no_longer_used_is_a_hint(pull):
    code = "import net\n\n# open_socket may block\n{}\nnet.stop()\n"
    review = pull({"a.py": code.format("net.open_socket()")}, {"a.py": code.format("")}).review()
    assert (places(review), [each.place.start_line for each in review.hints]) == ([], [3])


def test_a_key_of_the_messages_and_not_its_translations(pull):
    english = {"locales/en.json": '{\n  "emptyCart": "Nothing here"\n}\n'}
    rest = {"locales/de.json": '{\n  "emptyCart": "Leer"\n}\n', "a.js": 't("emptyCart");\n'}
    review = pull(english | rest, renamed(english, "emptyCart", "emptyBasket")).review()
    assert fixed(review) == {"a.js": 't("emptyBasket");\n'}


def test_a_key_in_the_main_code_is_reported_and_left_as_it_is(pull):
    code = {f"{n}.py": f'{n} = row["unit_cost"]\n' for n in "abc"}
    base = code | {"d.py": 'print(len(saved), {"unit_cost": 1})\n'}
    review = pull(base, renamed(code, "unit_cost", "unit_price")).review(
        ignored=frozenset({Kind.SWEEP})
    )
    assert (places(review), fixed(review)) == ([("d.py", 1)], {})


def test_a_key_of_a_workflows_matrix(pull):
    flow = "strategy:\n  matrix:\n    os: [a]\n{}steps:\n  - run: go ${{{{ matrix.go-flags }}}}\n"
    path = ".github/workflows/ci.yml"
    change = pull({path: flow.format("    go-flags: [b]\n")}, {path: flow.format("")})
    assert places(change.review()) == [(path, 5)]


def test_a_script_that_is_gone(pull):
    scripts = {"package.json": '{\n  "scripts": {\n    "lint": "eslint ."\n  }\n}\n'}
    page = {"README.md": "We lint with `npm run lint`.\n"}
    review = pull(scripts | page, renamed(scripts, '"lint"', '"check"')).review()
    assert fixed(review) == {"README.md": "We lint with `npm run check`.\n"}


def test_a_package_that_is_no_longer_a_dependency(pull):
    listed = '{{\n  "dependencies": {{\n{}    "tiny": "^1.0.0"\n  }}\n}}\n'
    base = {"package.json": listed.format('    "pad": "^2.0.0",\n'), "a.js": 'require("pad");\n'}
    head = {"package.json": listed.format("")}
    assert places(pull(base, head).review()) == [("a.js", 1)]
    assert places(pull(base, head | {"web/package.json": base["package.json"]}).review()) == []


def test_a_deprecated_function_may_be_described_but_not_shown_in_use(pull):
    warning = '    warn("gone soon", DeprecationWarning)\n    return'
    page = {"use.rst": ".. function:: add_tax(price)\n\n>>> total = add_tax(1)\n"}
    assert places(pull(OLD | page, renamed(OLD, "    return", warning)).review()) == [
        ("use.rst", 3)
    ]


@pytest.mark.parametrize(
    ("home", "definition", "use", "result"),
    [
        (
            ("tests/conftest.py", "till", "register"),
            "import pytest\n\n@pytest.fixture\ndef till():\n    return 1\n",
            "def test_a(till): assert till\ndef helper(till): ...\n",
            "def test_a(register): assert register\ndef helper(till): ...\n",
        ),
        (
            ("cli.py", "log-file", "log-path"),
            'parser.add_argument("--log-file")\n',
            "open(args.log_file)\n",
            "open(args.log_path)\n",
        ),
        (
            ("models.py", "sold_at", "sold_on"),
            "class Item(models.Model):\n    sold_at = models.DateField()\n",
            'Item.objects.filter(size=1, sold_at__lt=x).order_by("-sold_at")\n',
            'Item.objects.filter(size=1, sold_on__lt=x).order_by("-sold_on")\n',
        ),
    ],
)
def test_a_frameworks_convention(pull, home, definition, use, result):
    path, old, new = home
    head = renamed({path: definition}, old, new)
    review = pull({path: definition, "tests/test_a.py": use}, head).review()
    assert fixed(review) == {"tests/test_a.py": result}


def test_the_whole_tree_is_read_only_for_a_name_that_left_the_changed_files(pull, monkeypatch):
    read = []
    monkeypatch.setattr(words, "contents", lambda project: read.append(project) or {})
    pull(OLD, renamed(OLD, "price * 1.2", "round(price * 1.2)")).review()
    assert not read
    pull(OLD, NEW).review()
    assert read


def test_binary_oversized_and_locked_files_are_skipped(pull):
    files = {"a.dat": b"\0 add_tax", "b.md": "add_tax\n" * 200_000, "deps.lock": "add_tax\n"}
    assert places(pull(OLD | files | {"c.md": "add_tax\n"}, NEW).review()) == [("c.md", 1)]


def test_settings_cannot_name_what_a_module_keeps_to_itself(pull):
    code = "import path from 'path';\n{}export default path.sep;\n"
    base = {"build.ts": code.format("const siteRoot = '.';\n"), "tool.json": '["{siteRoot}/a"]\n'}
    assert places(pull(base, {"build.ts": code.format("")}).review()) == []
