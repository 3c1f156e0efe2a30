"""Old values that are still stated, and lists or classes that lack a new member."""

from tests.engine.texts import replacing, reviewed, said, why_silent

SETTINGS = """
    ## MAX_LOAVES

    Default: `12`

    ## MAX_ROLLS

    Default: `12`
"""


def test_a_documented_default_of_the_same_name(pull):
    files = {"a.py": "MAX_LOAVES = 12\nMAX_ROLLS = 12\n", "docs/settings.md": SETTINGS}
    assert said(reviewed(replacing(pull, files, "12", "20"))) == ["stale-value docs/settings.md:3?"]


def test_a_peculiar_value_unless_other_code_still_has_it(pull):
    files = {"a.go": 'var name = "oven@night"\n', "ops.md": "Look for `oven@night` in top.\n"}
    assert said(reviewed(replacing(pull, files, "oven@", "kiln@"))) == ["stale-value ops.md:1?"]
    files["b.go"] = 'spawn("oven@night")\n'
    assert said(reviewed(replacing(pull, files, "oven@", "kiln@"))) == []


def test_a_changelog_is_right_to_state_the_old_value(pull):
    files = {"a.py": "MAX_LOAVES = 12\n", "CHANGELOG.md": SETTINGS}
    assert "looks back" in why_silent(reviewed(replacing(pull, files, "12", "20")))


GRAINS = {
    "types.ts": 'export type Grain = "wheat" | "spelt" | "rice";\n',
    "mill.yml": "grains:\n  - wheat\n  - spelt\n",
    "labels.py": 'WITH_GLUTEN = ("spelt", "wheat")\n',
    "cheap.py": 'CHEAP = ("wheat", "rice")\n',
}
WITH_BARLEY = {
    "types.ts": GRAINS["types.ts"].replace('"rice"', '"barley" | "rice"'),
    "mill.yml": GRAINS["mill.yml"] + "  - barley\n",
}


def test_a_list_that_has_all_of_the_new_members_company(pull):
    assert said(reviewed(pull(GRAINS, WITH_BARLEY))) == ["missing-entry labels.py:1?"]


def test_one_addition_shows_no_company(pull):
    assert said(reviewed(pull(GRAINS, {"mill.yml": WITH_BARLEY["mill.yml"]}))) == []


def ovens(pull, inherited, given=("Gas", "Wood")):
    def page(names, body):
        base = f"class Oven:\n    size = 1\n{body}"
        method = "\n    def cool(self):\n        self.vent.open()\n"
        kinds = ("Gas", "Wood", "Solar")
        own = (f"\n\nclass {n}(Oven):\n    fuel = '{n}'\n{method * (n in names)}" for n in kinds)
        return {"a.py": base + "".join(own)}

    stub = f"\n    def cool(self):\n        {inherited}\n"
    review = reviewed(pull(page((), stub), page(given, stub)))
    return [each.place.class_name for each in review.hints]


def test_the_subclass_that_lacks_a_method(pull):
    assert ovens(pull, "raise NotImplementedError") == ["Solar"]
    assert ovens(pull, "raise NotImplementedError", given=("Gas",)) == []


def test_a_method_that_works_as_inherited(pull):
    assert ovens(pull, "self.wait()") == []
