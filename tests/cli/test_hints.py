"""Hints, and naming a place, on the command line."""

import json

import pytest

from tests import hinted
from tests.clone import Clone
from tests.git.test_authorship import FIX
from tests.repos import commit
from tests.service import migration
from tests.service.scenario import module

CHECK = ("check", "--base", "HEAD~1")


@pytest.fixture
def clone(tmp_path, capsys, monkeypatch):
    return Clone(tmp_path, capsys, monkeypatch)


@pytest.fixture
def only_hints(clone):
    clone.commit(hinted.BASE)
    clone.commit(hinted.CHANGE)
    return clone


@pytest.fixture
def both(clone):
    clone.commit(hinted.BASE | migration.BEFORE)
    clone.commit(hinted.CHANGE | {"sums.py": "LIMIT = 1\n"})
    return clone


def test_hints_change_neither_the_status_nor_the_patch(only_hints):
    result = only_hints.run(*CHECK, "--fix")
    assert (result.status, result.out.startswith("Hint: ")) == (0, True)
    assert hinted.FIRST in result.out
    assert "No findings. Compared 2 changed files (" in result.out
    assert (only_hints.folder / "cache.py").read_text() == hinted.BASE["cache.py"]
    assert only_hints.run(*CHECK, "--format", "diff").out == ""
    assert f"<summary>{hinted.LEFT} hints" in only_hints.run(*CHECK, "--format", "markdown").out


@pytest.mark.parametrize("by_id", [False, True])
def test_a_hint_is_fixed_when_it_is_named(only_hints, by_id):
    name = only_hints.json(*CHECK)["hints"][0]["id"] if by_id else hinted.FIRST
    assert only_hints.run(*CHECK, "--fix", "--only", name).err == "Fixed 1 of 1.\n"
    assert (only_hints.folder / "cache.py").read_text() == hinted.FIRST_FIXED


@pytest.mark.parametrize("name", ["fnothing", "cache.py:1"])
def test_a_name_that_fits_nothing_is_an_error(only_hints, name):
    result = only_hints.run(*CHECK, "--fix", "--only", name)
    assert (result.status, f"{name!r} names no finding" in result.err) == (2, True)


def test_what_breaks_comes_first_with_its_evidence_and_no_id(both):
    result, document = both.run(*CHECK), both.json(*CHECK)
    assert result.status == 1
    assert result.out.startswith("Broken: `total` was removed here (sums.py:1 in the base); 3 uses")
    assert result.out.endswith(f"3 findings, 0 with a fix. {hinted.LEFT} hints.\n")
    finding, hint = document["findings"][0], document["hints"][0]
    assert not any(id in result.out for id in (finding["id"], finding["pattern"], hint["id"]))
    assert (finding["kind"], finding["fact"]) == ("broken-use", "`total` was removed here")
    evidence = [(e["evidence"]["path"], e["evidence"]["in_base"]) for e in (finding, hint)]
    assert evidence == [("sums.py", True), ("feeds.py", False)]


def test_sarif_has_the_kind_the_evidence_and_hints_as_notes(both):
    results = json.loads(both.run(*CHECK, "--format", "sarif").out)["runs"][0]["results"]
    summaries = [
        (each["level"], each["properties"]["kind"], related["physicalLocation"]["artifactLocation"])
        for each in (results[0], results[-1])
        for related in each["relatedLocations"]
    ]
    assert summaries == [
        ("warning", "broken-use", {"uri": "sums.py", "uriBaseId": "%MERGEBASE%"}),
        ("note", "sweep", {"uri": "feeds.py", "uriBaseId": "%SRCROOT%"}),
    ]


def test_preview_shows_a_commit_with_only_hints_and_counts_it_apart(only_hints):
    result = only_hints.run("preview")
    assert hinted.FIRST in result.out
    assert result.err == "0 of 1 commits would have had a review, and 1 more only hints.\n"
    document = only_hints.json("preview")
    assert (document["findings"], len(document["hints"])) == ([], hinted.LEFT)


def test_a_commit_message_that_names_the_change_makes_findings(only_hints):
    only_hints.head = commit(
        only_hints.repository, {}, parent=only_hints.head, message=hinted.INTENT
    )
    assert len(only_hints.json("check", "--base", "HEAD~2")["findings"]) == hinted.LEFT


def test_the_apps_commits_are_no_examples(clone):
    clone.commit({"a.py": module(*["fetch"] * 4), "b.py": module(*["fetch"] * 4)})
    clone.commit({"a.py": module(*["load"] * 4)})
    fixed = {"b.py": module("load", "load", "load", "fetch")}
    clone.head = commit(clone.repository, fixed, parent=clone.head, message=FIX)
    clone.commit({})
    [pattern] = clone.json("check", "--base", "HEAD~3")["patterns"]
    assert pattern["evidence"] == "made 4 times here"
    assert clone.run("preview", "--last", "2").out == ""
