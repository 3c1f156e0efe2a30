import pytest

from bot.git.authorship import Authorship, Commit
from bot.git.repository import compare_commits
from tests.repos import Pull, commit

FIX = "Finish the change in 2 places\n\nRequested-by: ann\nSuperpattern-Request: conversation-7\n"


@pytest.mark.parametrize(
    ("message", "is_the_apps"),
    [
        (FIX, True),
        (FIX + "Signed-off-by: Ann\n", True),
        ("Finish the change from #1\n\nSuperpattern-Branch: superpattern/follow-up-1", True),
        (f"Use the clock (#1)\n\n* Use the clock\n\n* {FIX}", False),
        ("Superpattern-Request: a subject", False),
        ("", False),
    ],
)
def test_a_commit_is_the_apps_by_its_trailer_unless_it_is_a_squash(message, is_the_apps):
    assert Commit("id", message, ("parent",)).is_the_apps == is_the_apps


def test_messages_are_bounded_and_kept_out_of_reprs():
    authorship = Authorship.of([Commit("b", FIX, ("a",))], "secret", "x" * 100_000)
    assert list(map(len, authorship.messages)) == [6, 10_000]
    assert "secret" not in repr(authorship)


def lines(text):
    return "".join(f"{word}\r\n" for word in text.split()).encode() + b"\xe9"


@pytest.mark.parametrize(
    ("fixed", "later", "authored"),
    [
        ("a B C d e", "a B C d e", "a b c d e"),
        ("a B C d e", "x y a B C e", "x y a b c e"),
        ("a B C d e", "a B mine d e", "a b mine d e"),
        ("new a b d e", "new a b d x e", "a b c d x e"),
        ("a b c d e new", "b c d e new", "b c d e"),
    ],
    ids=["last commit", "lines moved", "line edited again", "added and deleted", "appended"],
)
def test_a_fix_is_undone_where_the_author_has_left_it_and_nothing_is_written(
    tmp_path, fixed, later, authored
):
    pull = Pull(tmp_path, {"a.py": lines("a b c d e")}, {"b.py": "mine\n"})
    repository = pull.repository
    pull.head = commit(repository, {"a.py": lines(fixed)}, "topic", pull.head, FIX)
    pull.push({"a.py": lines(later)})
    ends, objects = (repository[pull.base], repository[pull.head]), set(repository.odb)

    whole = Authorship.between(repository, *ends).added_to(
        compare_commits(repository, *ends), repository
    )
    assert (whole.authored.read("a.py"), whole.authored.read("b.py")) == (
        lines(authored),
        b"mine\n",
    )
    assert whole.messages == ("change", "change")
    assert set(repository.odb) == objects
