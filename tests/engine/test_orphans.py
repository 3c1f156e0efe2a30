"""What lost its last use."""

import pytest

from tests.engine.texts import replacing, reviewed, said

PYTHON = "def {0}(text):\n    return text.strip()\n\n\ndef title(text):\n    return {0}(text)\n"
SCRIPT = "{0}function tidy(text) {{ return text; }}\nexport const title = (text) => tidy(text);\n"


def without_call(pull, files, name):
    return said(reviewed(replacing(pull, files, f"return {name}(text)", "return text")))


def test_a_private_function_but_never_a_public_one(pull):
    assert without_call(pull, {"a.py": PYTHON.format("_tidy")}, "_tidy") == ["orphan a.py:1?"]
    assert without_call(pull, {"a.py": PYTHON.format("tidy")}, "tidy") == []


@pytest.mark.parametrize(("export", "expected"), [("", ["orphan a.js:1?"]), ("export ", [])])
def test_a_function_is_private_unless_it_is_exported(pull, export, expected):
    request = replacing(pull, {"a.js": SCRIPT.format(export)}, "=> tidy(text)", "=> text")
    assert said(reviewed(request)) == expected


def test_a_mention_anywhere_counts_as_a_use(pull):
    files = {"a.py": PYTHON.format("_tidy"), "setup.cfg": "hook = a:_tidy\n"}
    assert without_call(pull, files, "_tidy") == []


def test_a_decorator_may_be_the_use(pull):
    assert without_call(pull, {"a.py": "@hooks.add\n" + PYTHON.format("_tidy")}, "_tidy") == []


def test_a_member_that_is_only_written(pull):
    page = """
        class Oven:
            def __init__(self):
                self._is_warm = False
                self._unused = None

            def bake(self, loaf):
                return loaf if self._is_warm else None
    """
    review = reviewed(replacing(pull, {"a.py": page}, " if self._is_warm else None", ""))
    assert said(review) == ["orphan a.py:3?"]
    assert review.hints[0].fact.is_in_base


@pytest.mark.parametrize(
    ("others", "expected"),
    [({}, ["orphan requirements.txt:2?"]), ({"b.py": "import slug_maker\n"}, [])],
)
def test_a_dependency_that_nothing_imports(pull, others, expected):
    base = {
        "a.py": "import slug_maker\n\nNAME = slug_maker.make('x')\n",
        "requirements.txt": "flour\nslug-maker>=2\nslug-maker-extras\n",
    }
    assert said(reviewed(pull(base | others, {"a.py": "NAME = 'x'\n"}))) == expected
