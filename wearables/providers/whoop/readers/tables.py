"""Reads one file of the export."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime

from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.providers.records import CAVEAT, Payload, Unreadable
from wearables.providers.whoop.collections import COLLECTIONS
from wearables.providers.whoop.normalize import entries, history
from wearables.providers.whoop.readers import layouts
from wearables.providers.whoop.readers.recognising import AS_DOWNLOADED, Found
from wearables.transfer.report import Tally
from wearables.transfer.staging import Intake
from wearables.transfer.tables.rows import CUT_OFF, UNREAD, BadRow, RowReader

# Fifty questions a day for ten years. The rows are held in memory.
MOST_ROWS = 200_000
# By file: what its rows become, and the groups of collections among which an entry can move.
KINDS: dict[str, tuple[Callable[[Payload], entries.Entries], list[tuple[str, ...]]]] = {
    layouts.CYCLES.collection: (entries.of_cycle, [("sleep",), ("cycles",)]),
    layouts.SLEEPS.collection: (entries.of_sleep, [("sleep",)]),
    layouts.WORKOUTS.collection: (entries.of_workout, [("workouts", "sessions")]),
    layouts.JOURNAL.collection: (entries.of_answer, [("journal",)]),
}


@dataclass
class Table:
    found: Found
    tally: Tally
    entries: history.Entries = field(default_factory=dict)
    days: set[date] = field(default_factory=set)
    """Of its entries and of their cycles."""
    unreadable: dict[date, Unreadable] = field(default_factory=dict)
    caveats: dict[history.Key, Unreadable] = field(default_factory=dict)
    is_cut_off: bool = False

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return KINDS[self.found.layout.collection][1]

    def would_list(self, entry: Payload) -> bool:
        return not self.tally.skipped and not (self.found.layout is layouts.CYCLES and entry.get("is_nap"))

    def read(self, intake: Intake) -> None:
        table, tally, done = self.found.table, self.tally, 0
        near, undated = None, None

        def on_read(size: int) -> None:
            nonlocal done
            done += size

        for number, (line, row) in enumerate(RowReader(table, self.found.layout, intake.zone).read(on_read)):
            if number > MOST_ROWS:
                raise UserError(f"{tally.name} has over {MOST_ROWS:,} rows, so nothing was stored: {AS_DOWNLOADED}")
            if number % 1000 == 0:
                intake.progress(f"Reading {tally.name}", min(1, done / table.member.size))
            day = row.day if isinstance(row, BadRow) else date.fromisoformat(row["cycle_start"][:10])
            if undated and day:
                self._flag(day, undated)
            near, undated = day or near, None if day else undated
            try:
                if isinstance(row, BadRow):
                    self.is_cut_off = row.reason == CUT_OFF
                    raise entries.Unusable(row.reason)
                self._add(row, table.place(line), intake)
            except entries.Unusable as why:
                tally.skip(table.place(line), str(why))
                # A row with no date belongs somewhere near its neighbours.
                undated = None if day else str(why)
                if near:
                    self._flag(near, str(why))
        if tally.skipped > tally.read:
            raise UserError(
                f"Most rows of {tally.name} cannot be read ({tally.reasons}), so nothing was stored: {AS_DOWNLOADED}"
            )

    def _flag(self, cycle_began: date, reason: str) -> None:
        first = cycle_began - DAY * (self.found.layout is layouts.JOURNAL)
        self.unreadable |= {day: Unreadable(None, day, reason) for day in Span(first, first + DAY)}

    def _add(self, row: Payload, where: str, intake: Intake) -> None:
        unread, row = ", ".join(row.pop(UNREAD, [])), entries.placed(row, intake.zone)
        cycle_start: datetime = row["cycle_start"]
        found = KINDS[self.found.layout.collection][0](row)
        for collection, entry in found:
            for bad in COLLECTIONS[collection].read([entry]).unreadable:
                raise entries.Unusable(bad.reason if bad.reason.startswith("bad") else "its end does not fit its start")
        days = [date.fromisoformat(entry["day"]) for _, entry in found]
        for (collection, entry), day in zip(found, days, strict=True):
            key = history.Key(collection, entry["id"])
            self.entries[key] = max(self.entries.get(key, entry), entry, key=history.standing)
            if unread:
                self.caveats[key] = Unreadable(None, day, f"{CAVEAT}{unread[:120]} could not be read")
        if unread:
            self.tally.keep_without(where, unread)
        self.days.update(days, [entries.day_of_cycle(cycle_start)])
        self.tally.count(days[0] if days else entries.day_of_cycle(cycle_start))
