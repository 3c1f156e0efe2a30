"""What a repository knows, and what each new record makes of it. No I/O."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rules_store.merging import canonical_id, forms_of, in_order, merged
from rules_store.record import PatternRecord


@dataclass
class Learnt:
    """The patterns that some records touched, as they now are, by id."""

    new: dict[str, PatternRecord] = field(default_factory=dict)
    extended: dict[str, PatternRecord] = field(default_factory=dict)
    unchanged: dict[str, PatternRecord] = field(default_factory=dict)


def recurs(record: PatternRecord) -> bool:
    """An edit that was made again in the same function was only moved, picked or put back."""
    units = {each.unit for each in record.instances}
    return len(units) > 1 or any(landing.count > 1 for landing in record.landings)


class Memory:
    """Patterns, and sightings: the changes that have been mined but have not yet recurred."""

    def __init__(
        self, patterns: Iterable[PatternRecord] = (), sightings: Iterable[PatternRecord] = ()
    ) -> None:
        self._records: dict[str, PatternRecord] = {}  # of both kinds, by canonical id
        self._patterns: dict[str, PatternRecord] = {}
        self._forms: dict[str, tuple[str, str]] = {}
        self._with_old_form: dict[str, set[str]] = defaultdict(set)
        self._with_new_form: dict[str, set[str]] = defaultdict(set)
        for change in list(map(self._note, patterns)):
            self._patterns[change] = self._records[change]
        self._taken_ids = {record.id for record in self._patterns.values()}
        for record in sightings:
            self._note(record)

    @property
    def patterns(self) -> list[PatternRecord]:
        return sorted(self._patterns.values(), key=lambda record: record.id)

    def add(self, records: Iterable[PatternRecord]) -> Learnt:
        """Records that someone gave: each is a pattern, however few its instances."""
        return self._settle(list(map(self._note, records)))

    def observe(self, records: Iterable[PatternRecord]) -> Learnt:
        """Mined records: each is a pattern once it has recurred."""
        seen = list(map(self._note, records))
        undone = [other for change in seen for other in self._with_new_form[self._forms[change][0]]]
        return self._settle(
            [change for change in seen if change in self._patterns or recurs(self._records[change])]
            + sorted(self._patterns.keys() & undone)
        )

    def _note(self, record: PatternRecord) -> str:
        change = canonical_id(record)
        if change not in self._records:
            old, new = self._forms[change] = forms_of(record)
            self._with_old_form[old].add(change)
            self._with_new_form[new].add(change)
        known = self._records.get(change)
        self._records[change] = merged(known, record) if known else record
        return change

    def _settle(self, changes: Iterable[str]) -> Learnt:
        learnt = Learnt()
        for change in dict.fromkeys(changes):
            record, earlier = self._with_reversals(change), self._patterns.get(change)
            if earlier is None:
                is_free = record.id and record.id not in self._taken_ids
                record = replace(record, id=record.id if is_free else change)
                self._taken_ids.add(record.id)
            self._records[change] = self._patterns[change] = record
            outcome = learnt.unchanged if record == earlier else learnt.extended
            (outcome if earlier else learnt.new)[record.id] = record
        return learnt

    def _with_reversals(self, change: str) -> PatternRecord:
        """A change is undone by its opposite, and by one that does away with its new form."""
        record, (old, new) = self._records[change], self._forms[change]
        if not record.landings:
            return record
        later = [
            landing
            for other in sorted(self._with_old_form[new] - {change})
            for landing in self._records[other].landings
            if landing.time > record.landings[0].time
            and (self._forms[other][1] == old or landing.ends_old_form)
        ]
        return replace(record, reversals=in_order([*record.reversals, *later]))
