"""A review names a secret, and never holds its value."""

from dataclasses import replace

import pytest

from bot.engine.model.secrets import MASK, masked, masked_patch
from tests.repos import fixed

VALUE = "plum-and-ginger-42"


def shown(review):
    return repr(replace(review, fixed_files=()))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".env.production", "SHOP_URL={}"),
        ("deploy/shop.env", "# export SHOP_URL = {}\r"),
        (".env", "A=\n{}"),
        (".env", "# the shop\rA={}"),
        ("ci.yml", "  db_password: {}"),
        ("ci.yml", "private-key: |\n  {}\nsize: 1"),
        ("pod.yml", "- name: API_TOKEN\n  value: {}"),
        ("a.json", '{{"apiKey": "{}", "size": 1}}'),
        ("Dockerfile", "ENV CLIENT_SECRET {}"),
        ("a.toml", 'url = "postgres://ann:{}@db/shop"'),
        ("a.py", 'connect(user="ann", password="{}")'),
        ("a.py", 'os.getenv("SHOP_TOKEN", "{}")'),
        ("a.ts", "const secret: string = '{}';"),
    ],
)
def test_what_is_masked(path, text):
    assert masked(path, text.format(VALUE)) == text.format(MASK)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "password = ask()"),
        ("a.py", 'tokenizer = "plain"'),
        ("ci.yml", "token: ${{ secrets.TOKEN }}"),
        (".env", "# the shop\nEMPTY=\n"),
    ],
)
def test_what_is_no_secret(path, text):
    assert masked(path, text) == text


@pytest.mark.parametrize(("path", "line"), [(".env", "{}={}\n"), ("deploy.yml", "{}: {}\n")])
def test_a_finding_has_the_name_and_its_fix_keeps_the_value(pull, path, line):
    code = 'import os\n\nos.environ["{}"]\n'
    base = {"a.py": code.format("MAIL_TOKEN"), path: line.format("MAIL_TOKEN", VALUE)}
    review = pull(base, {"a.py": code.format("SMTP_TOKEN")}).review(explain=True)
    (finding,) = review.findings
    assert VALUE not in shown(review)
    assert finding.fixed_code == line.format("SMTP_TOKEN", MASK).strip()
    assert not finding.fix_stands_alone
    assert fixed(review) == {path: line.format("SMTP_TOKEN", VALUE)}


def test_a_part_of_a_changed_value_is_not_quoted(pull):
    line = "REPO=https://github.com/{}/vault\n"
    base = {".env": line.format("oldplum"), ".env.test": line.format("oldplum")}
    review = pull(base, {".env": line.format("newplum")}).review(explain=True)
    assert "plum" not in shown(review)


def test_a_repeated_edit_beside_a_secret_is_not_stored(pull):
    code = 'import db\n\ndb.connect("{}", password="{}")\n'
    base = {f"{name}.py": code.format(name, VALUE) for name in "abcd"}
    review = pull(base, {f"{n}.py": code.format(n, f"new-{VALUE}") for n in "abc"}).review()
    assert review.patterns
    assert VALUE not in shown(review)


def test_a_patch():
    patch = (
        "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -2,2 +2,2 @@{1}\n"
        " A={0}\n-B={0}\n+C={0}\n"
        "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@ def f():\n-b = 1\n+c = 1\n"
    )
    assert masked_patch(patch.format(VALUE, f" Z={VALUE}")) == patch.format(MASK, "")
