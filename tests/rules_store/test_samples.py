"""What each release wrote. Every later one must read it: add samples, and never change these."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bot.github.decisions import Decisions, FollowUp, Receipt, Waiver
from bot.github.facts import PostedCheck
from bot.github.ledger import Ledger, ReportedPlace
from bot.github.posting import finding_id_in
from bot.github.pull_record import FixAttempt, KeptReview, PullRecord
from bot.knowledge.file_format import read_file
from bot.knowledge.usual_imports import UsualImports
from rules_store.allowance import take_from_allowance
from rules_store.ancestry import AncestryStore, Lineage, Start
from rules_store.catch_up import CatchUpStore, Mark
from rules_store.deferred import DeferredStore
from rules_store.feedback import FeedbackStore, Tally
from rules_store.history import HistoryStore
from rules_store.holdings import Holding, HoldingStore
from rules_store.ignores import Ignore, IgnoreStore
from rules_store.inbox import Delivery, Inbox, Request
from rules_store.last_settings import LastSettingsStore
from rules_store.patterns import PatternStore
from rules_store.pulls import PullEntry
from rules_store.record import Example, Instance, Landing, NewerFormatError, PatternRecord
from rules_store.storage import SQLITE_FILE_NAME, open_storage
from rules_store.turns import turns_in_force

FOLDER = Path(__file__).with_name("samples") / "1"
KEY = "github:2"
RECORD = PatternRecord(
    "p1",
    "python",
    before="billing.charge($A)",
    after="billing.charge_cents($A * 100)",
    imports="from shop import billing",
    words=("charge",),
    paths=("shop/",),
    reason="Amounts are in cents now.",
    origin="a known change in this repository",
    non_data_size=3,
    instances=(
        Instance(
            "acme/shop", "a" * 40, "2026-01-02", "maintainer", "shop/cart.py", "Cart", "pay", 12
        ),
    ),
    examples=(Example("billing.charge(net)", "billing.charge_cents(net * 100)"),),
    counter_examples=("battery.charge(3)",),
    landings=(Landing("a" * 40, 1_700_000_000, 4, 7, ends_old_form=True),),
    reversals=(Landing("b" * 40, 1_700_000_500, 1),),
    is_also_given=True,
    is_remembered=True,
)
IGNORE = Ignore("f1", "Cart.pay in shop/cart.py", "maintainer", "2026-01-03", "on purpose", 8)
REQUEST = Request(
    "thread-5", "maintainer", "thread", "/superpattern fix", 5, 4, asked_at="2026-01-03T00:00:00Z"
)
DELIVERY = Delivery("guid", "obey", 1, 2, 9, received=1.5, request=REQUEST, due=2.5, attempts=1)
MARK = Mark(1_700_000_100.0, 1_700_000_000.0, "sample")
START = Start(Lineage.of("a" * 40, ["a" * 40, "c" * 40]), is_learnt=True)
LEDGER = Ledger(
    "summary", "a" * 40, "b" * 40, [ReportedPlace("f1", "p1", "shop/cart.py", "Cart.pay")]
)
DECISIONS = Decisions(True, True, (IGNORE,), FollowUp("maintainer", ("p1",)))
RECEIPT = Receipt("thread-5", 3, DECISIONS, (REQUEST.asked_at, 5), ("pause",))


WAIVED = replace(DECISIONS, waiver=Waiver("b" * 40, "maintainer"))
PULL_RECORD = PullRecord(
    3,
    WAIVED,
    {"pause": (REQUEST.asked_at, 5)},
    ("thread-5",),
    (KeptReview(6, "https://host/6", "N_6", "<!-- superpattern:AA== -->", "0" * 16),),
    (PostedCheck(7, "b" * 40, "9:skipped", "skipped"),),
    FixAttempt("thread-5", "b" * 40, "c" * 40, has_landed=True),
    1.5,
    "sample",
    2.5,
)


async def _pull_record(storage):
    return PullRecord.from_data(await PullEntry(storage, KEY, "9").read())


async def _history(storage):
    history = HistoryStore(storage, KEY)
    await history.keep([], [RECORD])  # reads what was seen only once
    return await history.mined_commits()


# How each collection is read, and what it holds.
READINGS = {
    "patterns": (lambda s: PatternStore(s, KEY).all(), [RECORD]),
    "ignores": (lambda s: IgnoreStore(s, KEY).all(), [IGNORE]),
    "inbox": (lambda s: Inbox(s).all_waiting(), [DELIVERY]),
    "outcomes": (
        lambda s: FeedbackStore(s, KEY).tallies(),
        {"p1": Tally(Counter(fixed=2, ignored=1), {7})},
    ),
    "pardons": (lambda s: FeedbackStore(s, KEY).quiet_patterns(), set()),
    "reported": (
        lambda s: FeedbackStore(s, KEY).reported(9),
        [["f1", "p1", "shop/cart.py", "Cart.pay"]],
    ),
    "deferred": (lambda s: DeferredStore(s, KEY).all(), {"f2"}),
    "mined-commits": (_history, {"c" * 40}),
    "sightings": (_history, {"c" * 40}),
    "holdings": (lambda s: HoldingStore(s).all(), {Holding(2, 1): 1_700_000_000.0}),
    "learning-start": (lambda s: AncestryStore(s, KEY).start(), START),
    "lineages": (
        lambda s: AncestryStore(s, KEY).of_branch("1.x", START),
        Lineage.of("d" * 40, ["c" * 40, "d" * 40]),
    ),
    "allowance": (lambda s: take_from_allowance(s, "refusals", 1, "9/stranger", 0), True),
    "turns": (turns_in_force, {"1/2/9/main"}),
    "catch-up": (lambda s: CatchUpStore(s).mark(), MARK),
    "recovered": (lambda s: CatchUpStore(s).recovered_since(0, MARK), {"guid"}),
}
SECOND_READINGS = {
    "inbox": (
        READINGS["inbox"][0],
        [
            replace(
                DELIVERY, commit="b" * 40, announced="0" * 12, announced_at=1.5, is_replayed=True
            )
        ],
    ),
    "catch-up": (READINGS["catch-up"][0], replace(MARK, lost_at=1.5)),
    "pulls": (_pull_record, PULL_RECORD),
    "settings": (lambda s: LastSettingsStore(s, KEY).get(), {"exclude": ["./lib"]}),
}
each_reading = pytest.mark.parametrize(
    ("sample", "collection", "read", "expected"),
    [
        pytest.param(sample, name, *reading, id=f"{sample}-{name}")
        for sample, readings in (("1", READINGS), ("2", SECOND_READINGS))
        for name, reading in readings.items()
    ],
)


def restore(folder, sample, changed_collection=None):
    with closing(sqlite3.connect(folder / SQLITE_FILE_NAME, isolation_level=None)) as database:
        database.executescript((FOLDER.with_name(sample) / "store.sql").read_text())
        database.execute(
            "UPDATE entries SET value = json_set(value, '$.format', 99) WHERE collection LIKE ?",
            [f"{changed_collection}%"],
        )


@each_reading
async def test_the_sample_store_opens(tmp_path, sample, collection, read, expected):
    restore(tmp_path, sample)
    async with open_storage(None, tmp_path) as storage:
        assert await read(storage) == expected


@each_reading
async def test_a_later_format_is_refused_and_says_what_to_do(
    tmp_path, sample, collection, read, expected
):
    restore(tmp_path, sample, collection)
    async with open_storage(None, tmp_path) as storage:
        with pytest.raises(NewerFormatError, match=r"format 99.*upgrade Superpattern"):
            await read(storage)


def test_the_sample_pattern_file_opens_and_a_later_one_is_refused():
    content = (FOLDER / "patterns.yml").read_bytes()
    assert read_file("patterns.yml", content, UsualImports()).records == [RECORD]
    later = read_file("patterns.yml", content.replace(b"format: 1", b"format: 99"), UsualImports())
    assert "upgrade Superpattern" in later.mistakes[0].cause


def test_the_sample_markers_are_read():
    ledger, receipt, finding = (FOLDER / "markers.txt").read_text().splitlines()
    assert (Ledger.read(ledger), Receipt.read(receipt), finding_id_in(finding)) == (
        LEDGER,
        RECEIPT,
        "f1",
    )
    later = Receipt.read((FOLDER.with_name("2") / "markers.txt").read_text())
    assert later == replace(RECEIPT, decisions=WAIVED)
