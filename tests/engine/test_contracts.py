"""A function keeps its name, and its uses must change all the same."""

import pytest

from tests.repos import fixed, places, reasons

SYNC = "def is_member(card):\n    return card.active\n"
SCRIPT = "export {}function isMember(card) {{\n  return card.active;\n}}\n"


def calling(pull, body, old=SYNC, new=f"async {SYNC}", heading="async def lend(card)"):
    user = f"from cards import is_member\n{heading}:\n    {body}\n"
    return pull({"cards.py": old, "desk.py": user}, {"cards.py": new})


def script_calling(pull, body):
    user = f"import {{ isMember }} from './cards';\nasync function lend(card) {{\n  {body}\n}}\n"
    base = {"cards.js": SCRIPT.format(""), "desk.js": user}
    return pull(base, {"cards.js": SCRIPT.format("async ")})


@pytest.mark.parametrize(
    ("body", "mended"),
    [
        ("if not is_member(card): stop()", "if not await is_member(card): stop()"),
        ("is_member(card)", "await is_member(card)"),
        ("return is_member(card).since", "return (await is_member(card)).since"),
        ("ok = is_member(card); assert ok", "ok = await is_member(card); assert ok"),
    ],
)
def test_a_call_of_what_became_asynchronous(pull, body, mended):
    review = calling(pull, body).review()
    assert mended in fixed(review)["desk.py"]
    assert review.findings[0].reason == "`is_member` became asynchronous here"


def test_code_that_cannot_wait_gets_no_fix(pull):
    review = calling(pull, "is_member(card)", heading="def lend(card)").review()
    assert (places(review), fixed(review)) == ([("desk.py", 3)], {})


@pytest.mark.parametrize(
    "body",
    [
        "await is_member(card)",
        "await gather(is_member(card))",
        "return is_member(card)",
        "later = is_member(card); await later",
    ],
)
def test_a_future_will_do(pull, body):
    assert "no use of it is left behind" in reasons(calling(pull, body))


@pytest.mark.parametrize(
    "body", ["isMember(card);", "isMember(card).then(go);", "void isMember(card);"]
)
def test_a_promise_runs_by_itself(pull, body):
    assert "no use of it is left behind" in reasons(script_calling(pull, body))
    assert places(script_calling(pull, "if (isMember(card)) go();").review()) == [("desk.js", 3)]


def test_a_function_that_gave_a_future_before(pull):
    old = "def is_member(card):\n    return ask(card)\n"
    new = "async def is_member(card):\n    return await ask(card)\n"
    assert places(calling(pull, "is_member(card)", old, new).review()) == []
    assert places(calling(pull, "is_member(card)", SYNC, new).review()) == [("desk.py", 3)]


def test_a_call_of_what_stopped_being_asynchronous(pull):
    review = calling(pull, "return await is_member(card)", f"async {SYNC}", SYNC).review()
    assert "    return is_member(card)\n" in fixed(review)["desk.py"]


def test_another_number_of_results(pull):
    page = "def is_member(card):\n    if card:\n        return 1, 2{0}\n    return 3, 4{0}\n"
    body = "a, b = is_member(card)\n    c, *rest = is_member(card)\n    d = is_member(card)"
    review = calling(pull, body, page.format(""), page.format(", 5")).review()
    assert (places(review), fixed(review)) == ([("desk.py", 3)], {})


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("def limit():\n    return 5\n", "limit = 5\n", "shelf.limit"),
        (
            "class Shelf:\n    def limit(self):\n        return 5\n",
            "class Shelf:\n    @property\n    def limit(self):\n        return 5\n",
            "shelf.Shelf().limit",
        ),
    ],
)
def test_a_function_that_became_a_value(pull, old, new, use):
    base = {"shelf.py": old, "a.py": f"import shelf\nx = {use}()\n"}
    assert fixed(pull(base, {"shelf.py": new}).review()) == {"a.py": f"import shelf\nx = {use}\n"}


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("return text + style.mark;", [2]),
        ("return text + style?.mark;", []),
        ("return style ? style.mark : text;", []),
        ("if (!text) return '';\n  return style.mark;", []),
    ],
)
def test_a_new_parameter_of_a_script_is_required_if_it_is_looked_into(pull, body, lines):
    page = "export function label(text{}) {{\n  {}\n}}\n"
    base = {
        "a.js": page.format("", "return text;"),
        "b.js": "import {label} from './a';\nlabel(1);",
    }
    review = pull(base, {"a.js": page.format(", style", body)}).review()
    assert places(review) == [("b.js", line) for line in lines]
    assert review.coverage.definitions == 1


def test_a_new_abstract_member(pull):
    base = "from abc import ABC, abstractmethod\nclass Store(ABC):\n    size = 0\n"
    heirs = (
        "from store import Store\n"
        "class Disk(Store): ...\n"
        "class Remote(Store): ...\n"
        "class Bucket(Remote):\n    def wipe(self): ...\n"
    )
    head = {"store.py": base + "    @abstractmethod\n    def wipe(self): ...\n"}
    assert places(pull({"store.py": base, "a.py": heirs}, head).review()) == [("a.py", 2)]


@pytest.mark.parametrize(
    "entry", [":param {}: How many.", "Args:\n        {} (int): How many.", "{} : int"]
)
def test_a_renamed_parameter_in_a_docstring(pull, entry):
    page = 'def take({0}):\n    """Takes some.\n\n    ' + entry.format("{1}")
    page += '\n    """\n    go({0})\n'
    review = pull({"a.py": page.format("n", "n")}, {"a.py": page.format("count", "n")}).review()
    assert fixed(review) == {"a.py": page.format("count", "count")}


def test_a_dropped_parameter_in_a_comment_and_in_declarations(pull):
    page = (
        "/**\n * @param {{number}} size\n * @param [tag]\n */\nexport function take(size{}) {{}}\n"
    )
    types = "export function take(size: number, tag?: string): void;\n"
    review = pull(
        {"a.js": page.format(", tag"), "a.d.ts": types}, {"a.js": page.format("")}
    ).review()
    assert places(review) == [("a.d.ts", 1), ("a.js", 3)]


def test_a_member_that_is_named_in_a_string(pull):
    page = "class Page:\n    def {0}(self): ...\n"
    user = "def show(page):\n    if hasattr(page, '{0}'):\n        page.{0}()\n"
    request = pull(
        {"page.py": page.format("draw_all"), "a.py": user.format("draw_all")},
        {"page.py": page.format("paint_all")},
    )
    assert fixed(request.review()) == {"a.py": user.format("paint_all")}


def test_a_class_that_is_named_in_a_quoted_type(pull):
    user = "from kinds import {0}\ndef f(a: 'dict[{0}, {0}]', b: Literal['Box']): ...\n"
    base = {"kinds.py": "class Box:\n    size = 1\n", "a.py": user.format("Box")}
    review = pull(base, {"kinds.py": "class Crate:\n    size = 1\n"}).review()
    assert fixed(review) == {"a.py": user.format("Crate")}


@pytest.mark.parametrize(
    "user",
    [
        "import * as cards from './cards';\njest.spyOn(cards, '{0}');\n",
        "const {{ {0} }} = await import('./cards');\n{0}(1);\n",
        "import * as cards from './cards';\ncards?.{0}?.(1);\n",
    ],
)
def test_other_ways_to_use_an_export(pull, user):
    base = {"cards.js": SCRIPT.format(""), "a.js": user.format("isMember")}
    review = pull(base, {"cards.js": SCRIPT.format("").replace("isMember", "belongs")}).review()
    assert fixed(review) == {"a.js": user.format("belongs")}


@pytest.mark.parametrize(
    "component",
    [
        "export const Badge = ({{ {0} }}) => <b title={{{0}}} />;\n",
        "interface Props {{ {0}: string; id: 1 }}\nexport const Badge = (p: Props) => p.{0};\n",
    ],
)
def test_a_renamed_prop(pull, component):
    user = "import {{ Badge }} from './badge';\nconst a = <i title='x'><Badge {0}='y' /></i>;\n"
    base = {"badge.tsx": component.format("title"), "a.tsx": user.format("title")}
    review = pull(base, {"badge.tsx": component.format("caption")}).review()
    assert fixed(review) == {"a.tsx": user.format("caption")}


def test_an_import_that_is_a_fallback_stays(pull):
    user = "try:\n    from cards import belongs\nexcept ImportError:\n"
    user += "    from cards import is_member\n"
    request = pull(
        {"cards.py": SYNC, "a.py": user}, {"cards.py": SYNC.replace("is_member", "belongs")}
    )
    assert "a fallback" in reasons(request)


def test_a_method_of_the_same_name_that_refuses_what_a_call_now_passes(pull):
    shelves = "class Shelf: ...\nclass Open(Shelf):\n    def find(self, title{}): ...\n"
    shelves += "class Locked(Shelf):\n    def find(self, title): ...\n"
    shelves += "class Index:\n    def find(self, title): ...\n"
    desk = "def search(shelves):\n    return [each.find('a'{}) for each in shelves]\n"
    base = {"shelves.py": shelves.format(""), "desk.py": desk.format("")}
    head = {"shelves.py": shelves.format(", year=None"), "desk.py": desk.format(", year=1")}
    review = pull(base, head).review()
    assert [each.place.class_name for each in review.findings] == ["Locked"]
    assert [each.place.class_name for each in review.hints] == ["Index"]


def test_a_long_signature_is_shown_by_the_lines_that_changed(pull):
    options = "".join(f"    option_number_{n}=None,\n" for n in range(20))
    send = "def send(\n" + options + "{}):\n    pass\n"
    base = {"mail.py": send.format("    urgent=False,\n")}
    base["a.py"] = "from mail import send\nsend(urgent=True)\n"
    [pattern, *_] = pull(base, {"mail.py": send.format("")}).review().patterns
    assert (pattern.before, pattern.after) == ("def send(\n    urgent=False,", "def send(")


@pytest.mark.parametrize("head", [".. class:: Oven({})", "### `bakery.Oven({})`"])
def test_a_page_that_gives_the_old_signature(pull, head):
    oven = "class Oven:\n    def __init__(self, heat, racks=(1, 2){}): ...\n"
    whole, part = head.format("heat[, racks=(1, 2)]"), head.format("heat")
    base = {"bakery.py": oven.format(""), "docs/a.rst": f"{part}\n\n{whole}\n"}
    review = pull(base, {"bakery.py": oven.format(", fan=False")}).review()
    assert places(review) == [("docs/a.rst", 3)]


def test_a_local_that_went_says_nothing_of_quoted_types_or_of_strings_in_calls(pull):
    rest = "def g():\n    a: 'Loaf'\n    b: text(pattern='Loaf')\n"
    base = {"a.py": "def f():\n    Loaf = 1\n    return Loaf\n" + rest}
    assert places(pull(base, {"a.py": "def f():\n    return 1\n" + rest}).review()) == []
