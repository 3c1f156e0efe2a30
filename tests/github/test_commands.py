import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.github.commands import NAMES, Command, Mistyped, addressed_lines, commands_in


def commands(body):
    return commands_in(addressed_lines(body), "our-app")


@pytest.mark.parametrize(
    "body",
    [
        "/superpattern pause",
        "  /SuperPattern \t PAUSE  \r\n",
        "\ufeff/superpattern\u00a0pause.",
        "@Our-App pause",
        "@our-app[bot], pause",
        "Not now.\r\n/superpattern pause\r\nThanks!",
        "Not now.\r/superpattern pause",
        "> a quote\n\n/superpattern pause",
        "- a list\n/superpattern pause",
        "```\ncode\n```\n/superpattern pause\n--\nA signature",
        "/superpattern pause\n/superpattern pause",
    ],
)
def test_a_command_is_found_however_it_is_typed(body):
    assert commands(body) == [Command("pause")]


@pytest.mark.parametrize(
    "body",
    [
        "Try /superpattern fix",
        "> /superpattern fix",
        "> a quote that runs on\n/superpattern fix",
        "<blockquote>\n\n/superpattern fix\n\n</blockquote>",
        "```\n/superpattern fix\n```",
        "~~~\n```\n/superpattern fix",
        "    /superpattern fix",
        "`/superpattern fix`",
        "Type `\n/superpattern fix\n` here",
        "<!--\n/superpattern fix\n-->",
        "<pre>\n\n/superpattern fix\n</pre>",
        "- /superpattern fix",
        "@someone-else fix",
        "@our-app-2 fix",
        "/superpattern/bot/cli.py is the file",
        "/retest",
    ],
)
def test_other_text_is_no_command(body):
    assert commands(body) == []


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("/superpattern followup", "follow-up"),
        ("/superpattern follow up", "follow-up"),
        ("/superpattern ingore f1", "ignore"),
        ("/superpatern fix", "fix"),
        ("/superpattern 🎉", None),
    ],
)
def test_a_mistyped_command_names_the_nearest(body, meant):
    assert commands(body) == [Mistyped(meant)]


def test_the_trigger_alone_asks_for_help():
    assert commands("/superpattern") == [Command("help")]


def test_a_comments_fixes_become_one_after_what_comes_between():
    body = "/superpattern fix `F1`,f2\n/superpattern ignore f9 Why\n/superpattern fix f3."
    assert commands(body) == [Command("ignore", ("f9", "Why")), Command("fix", ("f1", "f2", "f3"))]
    assert commands("/superpattern fix\n/superpattern fix f1") == [Command("fix")]


pieces = st.sampled_from(
    [
        *("/superpattern", "@our-app", "fix", " ", "\n", "\r", ">", "`", "&#10;", "&#32;", "\\"),
        *(
            "```",
            "- ",
            "#",
            "[",
            "](x)",
            "<b>",
            "<blockquote>",
            "\t",
            "\0",
            "\x0c",
            "\x85",
            "\u2028",
        ),
    ]
)


@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.lists(pieces | st.text(max_size=3)).map("".join))
def test_any_comment_gives_only_known_commands(body):
    assert all(isinstance(each, Mistyped) or each.name in NAMES for each in commands(body))


def test_a_place_is_read_as_it_was_typed():
    lines = addressed_lines("/superpattern fix Shop/__init__.py:3, `.env:1` FK3X7QA.")
    [command] = commands_in(lines, "superpattern")
    assert command.ids == ("Shop/__init__.py:3", ".env:1", "fk3x7qa")
    [command] = commands(
        "/superpattern fix (f1), \u201cf2\u201d and ([id]/page.tsx:3); (shop)/a.py:1"
    )
    assert command.ids == ("f1", "f2", "[id]/page.tsx:3", "(shop)/a.py:1")
