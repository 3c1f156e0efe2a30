import hashlib

from markdown_it import MarkdownIt

from bot.engine.model.results import FixedFile
from bot.github.decisions import Decisions, FollowUp, Receipt, decisions_in, receipts_in
from bot.github.facts import OwnComment
from bot.github.patch_text import patch_offer
from bot.github.reports import ignores_table
from rules_store.ignores import Ignore


def noise(lines):
    return "".join(hashlib.sha256(b"%d" % n).hexdigest() + "\n" for n in range(lines))


def ignore(text):
    return Ignore("f1", text, "maintainer", "2030-01-01", text, 1)


def test_the_latest_answer_has_the_decisions_in_force():
    decisions = Decisions(True, True, (ignore("-->"),), FollowUp("maintainer", ("f1",)))
    receipts = [Receipt("second", 2, decisions), Receipt("first", 1), Receipt("refusal")]
    read = receipts_in(OwnComment(0, "", f"Text.\n\n{each.marker()}") for each in receipts)
    assert decisions_in(read) == decisions


def test_decisions_that_outgrow_a_marker_are_noticed():
    assert Decisions(ignores=(ignore(noise(10)),)).fit_in_a_marker
    assert not Decisions(ignores=(ignore(noise(1000)),)).fit_in_a_marker


def test_text_in_a_table_stays_in_its_cell():
    text = "a | `b` \\| <img src=x>"
    tokens = MarkdownIt().enable("table").parse(ignores_table([ignore(text)], []))
    cells = [token.children for token in tokens if token.type == "inline"][6:]
    assert [[each.content for each in cells[column]] for column in (1, 5)] == [[text], [text]]


def test_a_long_patch_is_packed_and_a_huge_one_is_left_to_the_command_line():
    long = patch_offer([FixedFile("a.py", b"", b"the same line\n" * 9000)])
    assert "| gunzip | git apply" in long
    assert len(long) < 2000
    huge = patch_offer([FixedFile("a.py", b"", noise(2000).encode())])
    assert huge.startswith("The patch is too long for a comment")
