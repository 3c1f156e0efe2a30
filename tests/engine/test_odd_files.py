"""Anyone can open a pull request. No file in it ends the review."""

from dataclasses import replace

import pytest

from bot.engine.model import limits
from tests.engine.sweeps import RENAME, Sweep
from tests.repos import places

USE = "import units\nunits.convert(1)\n"
DEEP = 10_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"import units\nunits.convert(\x00\xff\xfe\n", "encoding"),
        (b"# coding: nonsense\n" + USE.encode(), "encoding"),
        (b"# coding: rot13\n" + USE.encode(), "encoding"),
        ("import units\nunits.convert(1\n", "syntax error"),
        (USE + "x = 1\n" * 200_000, "larger than 1,000,000 bytes"),
    ],
    ids=["binary", "unknown encoding", "no text encoding", "broken", "huge"],
)
def test_a_file_that_cannot_be_read_is_skipped_and_named(pull, content, cause):
    ((path, why),) = RENAME.leaving(pull, content).review().skipped
    assert path == "shop/left.py"
    assert cause in why


NESTED = {
    "lists": lambda inner: "x = " + "[\n" * DEEP + inner + "]\n" * DEEP,
    "brackets": lambda inner: "x = " + "(\n" * DEEP + inner + ")\n" * DEEP,
    "sums": lambda inner: f"x = ({inner}" + "\n+ 1" * DEEP + ")\n",
    "members": lambda inner: f"x = ({inner}" + "\n.a()" * DEEP + ")\n",
    "argument": lambda inner: inner.replace("1", "[\n" * DEEP + "]\n" * DEEP) + "\n",
}


@pytest.mark.parametrize("nest", NESTED.values(), ids=NESTED)
@pytest.mark.parametrize("is_edited", [False, True])
def test_deep_nesting_does_not_hide_other_files(pull, nest, is_edited):
    old, new = (f"import units\n{nest(f'units.{name}(1)')}" for name in ("convert", "to_metric"))
    sweep = replace(RENAME, files={"shop/plain.py": USE})
    request = sweep.leaving(pull, old)
    if is_edited:
        request.push({"shop/left.py": new})
    review = request.review()
    assert ("shop/plain.py", 2) in places(review)
    is_handled = is_edited or "shop/left.py" in dict(places(review))
    assert is_handled or any("deep" in limit for limit in review.limits_hit)


def test_too_many_changed_files_make_a_partial_review(pull, monkeypatch):
    monkeypatch.setattr(limits, "CHANGED_FILES", 2)
    review = RENAME.leaving(pull, USE).review()
    assert review.limits_hit == ("only 2 changed files were read",)


@pytest.mark.parametrize("path", ["a\nb.py", "a`b`.py", 'caf\u00e9 "x".py'])
def test_any_name_will_do(pull, path):
    assert places(RENAME.leaving(pull, USE, path).review()) == [(path, 2)]


def test_a_file_that_has_only_a_docstring(pull):
    sweep = Sweep("return units.convert(%)", "return units.convert(%, exact=True)", "import units")
    assert sweep.leaving(pull, '"""See units.convert."""\n').review().findings == ()
