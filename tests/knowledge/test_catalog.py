import subprocess
import sys
from collections import Counter

import pytest

from bot.knowledge.ast_grep import ast_grep_rules
from bot.knowledge.catalog import catalog_files, index_text
from bot.knowledge.examples import failures_of
from rules_store.catalog import INDEX, shipped_patterns
from rules_store.merging import canonical_id
from tests.repos import Pull, fixed

CATALOG = catalog_files()


@pytest.mark.parametrize("record", CATALOG.records, ids=lambda record: record.id)
def test_an_entry_makes_its_examples_and_spares_its_counter_examples(record):
    assert record.reason and record.examples and record.counter_examples and record.words
    assert failures_of(record) == []


def test_the_index_is_up_to_date():
    assert CATALOG.mistakes == []
    assert INDEX.read_text() == index_text(CATALOG), "run: python -m bot.knowledge.catalog"


def test_it_has_many_distinct_migrations_in_each_language():
    languages = Counter({canonical_id(r): r.language for r in shipped_patterns()}.values())
    assert languages["python"] >= 60 and languages["javascript"] >= 15
    assert languages.total() == len(CATALOG.records)


def test_ast_grep_can_express_all_of_it():
    assert ast_grep_rules(CATALOG.records).refused == {}


def test_a_review_loads_it_without_yaml():
    script = "import sys, rules_store.catalog as c; list(c.shipped_patterns()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"yaml", "pydantic", "tree_sitter"} & set(loaded)


def test_one_edit_brings_up_the_rest_and_no_other_entry(tmp_path):
    other = "import numpy\n\ndef area(sides):\n    return numpy.{}(sides) or numpy.NaN\n"
    edited = "import numpy as np\n\ndef size(shape):\n    return np.{}(shape)\n"
    base = {"a.py": edited.format("product"), "b.py": other.format("product")}
    review = Pull(tmp_path, base, {"a.py": edited.format("prod")}).review()
    assert fixed(review) == {"b.py": other.format("prod")}
