"""Stages the records of Oura's account export, of any CSV from it, and of trends files."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from zoneinfo import ZoneInfo

from wearables.days import Span, describe, runs
from wearables.errors import UserError
from wearables.models import Document
from wearables.providers.oura.collections import OURA
from wearables.providers.records import Payload, Unreadable
from wearables.transfer import trends
from wearables.transfer.archive import Member
from wearables.transfer.layouts import EXPORT_FILES, Layout, listed_name
from wearables.transfer.report import Progress, Report, Tally
from wearables.transfer.rows import CUT_OFF, BadRow, RowReader
from wearables.transfer.staging import Layer, Staging
from wearables.transfer.table import Table, find_table

NOT_OURAS = (
    "That is not a file that can be imported, so nothing was stored: give Oura's export ZIP, a CSV from it such as "
    "sleepmodel.csv, a trends CSV, or an export of this server. A workbook must first be saved as CSV, and a ZIP "
    "inside a ZIP taken out."
)
# About 110 years, in a file that is read into memory.
MOST_TRENDS_ROWS = 40_000
MOST_FLAGGED_DAYS = 90
PROGRESS_STEP = 256 * 1024


@dataclass
class OuraFiles:
    staging: Staging
    report: Report
    zone: ZoneInfo
    progress: Progress
    _trends_rows: dict[str, Payload] = field(default_factory=dict)

    def stage(self, members: list[Member]) -> None:
        tables = self._recognise(members)
        if not tables:
            raise UserError(NOT_OURAS)
        for table, layout in tables:
            tally = self.report.tally(table.member.name)
            (self._stage_trends if layout is trends.LAYOUT else self._stage_export)(table, layout, tally)
            if tally.skipped > max(tally.read, 1) or (tally.skipped and not tally.read and len(tables) == 1):
                raise UserError(
                    f"Most rows of {tally.name} cannot be read ({tally.reasons}), so nothing was stored: "
                    "import the file as it was downloaded."
                )
        if not any(tally.read for tally in self.report.tallies):
            raise UserError("That has headings but no rows, so nothing was stored: ask Oura for a new export.")
        if not any(map(self.staging.days, self.staging.layers("oura"))):
            reasons = self.report.tallies[0].reasons or "they are empty"
            raise UserError(f"No row can be used ({reasons}), so nothing was stored: import the file with all columns.")
        self._widen_to_the_account()

    def _recognise(self, members: list[Member]) -> list[tuple[Table, Layout]]:
        """By name where there are several files, so that the others are never opened."""
        found: list[tuple[Table, Layout]] = []
        for member in members:
            if name := listed_name(member.name):
                layout = EXPORT_FILES[name]
                if any(layout is other for _, other in found):
                    raise UserError(
                        f"That holds {member.name} twice, so nothing was stored: import one export at a time."
                    )
                if table := find_table(member, layout.fits):
                    found.append((table, layout))
                else:
                    self._lacks_header(member, layout, is_alone=len(members) == 1)
            elif len(members) == 1 or re.search(r"trends.*\.csv$", member.name.lower()):
                if table := find_table(member, lambda columns: _layout_of(columns) is not None):
                    found.append((table, _layout_of(set(table.columns)) or trends.LAYOUT))
                else:
                    self.report.notes.append(f"Skipped {member.name}: it has no header of Oura's.")
            else:
                self.report.unread_files.append(member.name)
        return found

    def _lacks_header(self, member: Member, layout: Layout, *, is_alone: bool) -> None:
        problem = f"{member.name} has no header with {', '.join((layout.day_field, *layout.needs))}"
        if is_alone:
            raise UserError(f"{problem}, so nothing was stored: import the file as it was downloaded.")
        self.report.notes.append(f"Skipped: {problem}." if member.size > 4 else f"Skipped {member.name}: it is empty.")

    def _rows(self, table: Table, layout: Layout, tally: Tally, layers: list[Layer]) -> Iterator[tuple[int, Payload]]:
        reader = RowReader(table, layout, self.zone)
        before, undated, is_cut_off = "", None, False
        for line, row in reader.read(self._meter(table.member)):
            if isinstance(row, BadRow):
                _skip(tally, f"line {line}", row, *layers)
                is_cut_off = row.reason == CUT_OFF
                undated = undated if row.day else row
                continue
            if undated:
                _flag_between(before, row[layout.day_field], undated, layers)
            before, undated = row[layout.day_field], None
            yield line, row
        if undated and before:
            _flag_between(before, before, undated, layers)
        for layer in layers:
            layer.is_cut_off = is_cut_off
        if reader.cells.assumed_zone:
            self.report.notes.append(f"Times in {tally.name} that had no UTC offset were taken as {self.zone.key}.")

    def _meter(self, member: Member) -> Callable[[int], None]:
        done = 0
        self.progress(f"Reading {member.name}", 0)

        def count(size: int) -> None:
            nonlocal done
            if done // PROGRESS_STEP != (done := done + size) // PROGRESS_STEP:
                self.progress(f"Reading {member.name}", min(1, done / member.size))

        return count

    def _stage_export(self, table: Table, layout: Layout, tally: Tally) -> None:
        layer = self.staging.layer("oura", layout.collection, Document.Origin.EXPORT)
        rows = self._rows(table, layout, tally, [layer])
        if layout.collection == "heartrate":
            self._stage_samples(layer, rows, tally)
        else:
            contents: set[str] = set()
            ids: set[str] = set()
            rows_on: Counter[date] = Counter()
            for line, payload in rows:
                if isinstance(average := payload.get("spo2_percentage"), int | float):
                    payload["spo2_percentage"] = {"average": average}
                # A row that is repeated counts once, and rows that lost their ids stay apart.
                content = hashlib.blake2b(
                    json.dumps(payload | {"id": 0}, sort_keys=True).encode(), digest_size=12
                ).hexdigest()
                if content in contents:
                    continue
                if not re.fullmatch(r"[!-~]{1,200}", payload.get("id") or "") or payload["id"] in ids:
                    payload["id"] = f"file-{content}"
                contents.add(content)
                ids.add(payload["id"])
                if day := self._add(layer, payload, tally, f"line {line}"):
                    tally.count(day)
                    rows_on[day] += layout.collection.startswith("daily_")
            if doubled := [day for day, count in rows_on.items() if count > 1]:
                self.report.notes.append(f"{tally.name} has several rows for {describe(runs(doubled))}. One counts.")
        _cover(layer, tally.span)

    def _stage_samples(self, layer: Layer, rows: Iterator[tuple[int, Payload]], tally: Tally) -> None:
        def dated() -> Iterator[tuple[int, Payload]]:
            for line, sample in rows:
                if sample["bpm"] is None:
                    _skip(tally, f"line {line}", BadRow("no bpm"))
                    continue
                moment = datetime.fromisoformat(sample["timestamp"])
                tally.count(moment.astimezone(self.zone).date())
                yield int(moment.timestamp() // 86_400), sample

        self.staging.add_samples(dated())
        self.progress("Sorting heart rate", 0)
        for samples in self.staging.samples_by_day():
            batch = OURA.collections[layer.collection].read(samples)
            for record in batch.records:
                self.staging.add(layer, record)
            for bad in batch.unreadable:
                tally.read -= 1
                _skip(tally, str(bad.day), BadRow(bad.reason, bad.day), layer)

    def _stage_trends(self, table: Table, layout: Layout, tally: Tally) -> None:
        names = trends.collections_in(table.columns)
        layers = {
            name: self.staging.layer("oura", name, Document.Origin.TRENDS)
            for name in trends.COLLECTIONS
            if name in names
        }
        rows = []
        for _, row in self._rows(table, layout, tally, list(layers.values())):
            rows.append(row)
            known = self._trends_rows.setdefault(row["date"], row)
            if any(None not in (value, known.get(name)) and value != known[name] for name, value in row.items()):
                raise UserError(
                    f"Two trends rows disagree about {row['date']}, so nothing was stored: remove one, or import "
                    "one file at a time."
                )
            tally.count(date.fromisoformat(row["date"]))
            if len(rows) > MOST_TRENDS_ROWS:
                raise UserError(
                    f"{tally.name} has more rows than a life has days, so nothing was stored: check the file."
                )
        days = {name: Tally(name) for name in layers}
        for name, payload in trends.records(rows):
            days[name].count(self._add(layers[name], payload, tally, f"{name} of {payload['day']}"))
        for name, layer in layers.items():
            _cover(layer, days[name].span)

    def _add(self, layer: Layer, payload: Payload, tally: Tally, where: str) -> date | None:
        """Through the very reader that the API's records pass."""
        batch = OURA.collections[layer.collection].read([payload])
        for bad in batch.unreadable:
            _skip(tally, where, BadRow(bad.reason, bad.day), layer)
        for record in batch.records:
            self.staging.add(layer, record)
            return record.day
        return None

    def _widen_to_the_account(self) -> None:
        """A whole export holds everything up to its last day, so an empty day in it is one with nothing recorded."""
        layers = [layer for layer in self.staging.layers("oura") if layer.origin == Document.Origin.EXPORT]
        ends = {layer.collection: layer.spans[-1].end for layer in layers if layer.spans}
        if len(layers) > 1 and ends:
            # An evening nap is already labelled tomorrow, but activity ends on the day that was under way.
            last_day = ends.get("daily_activity", max(ends.values()))
            for layer in (each for each in layers if not each.is_cut_off):
                layer.spans.append(Span(OURA.history_start, last_day))


def _layout_of(columns: set[str]) -> Layout | None:
    if trends.fits(columns):
        return trends.LAYOUT
    return next((layout for layout in EXPORT_FILES.values() if layout.fits(columns)), None)


def _skip(tally: Tally, where: str, row: BadRow, *layers: Layer) -> None:
    tally.skip(where, row.reason)
    for layer in layers if row.day else ():
        assert row.day
        layer.unreadable[row.day] = Unreadable(None, row.day, row.reason)


def _flag_between(before: str, after: str, row: BadRow, layers: list[Layer]) -> None:
    """A row with no date at all belongs somewhere near its neighbours."""
    first, last = sorted(date.fromisoformat(text[:10]) for text in (before or after, after))
    near = Span(first, last).padded(int(not before or before == after))
    for layer in layers:
        layer.unreadable |= {day: Unreadable(None, day, row.reason) for day in near if near.days <= MOST_FLAGGED_DAYS}


def _cover(layer: Layer, span: Span | None) -> None:
    if days := [*layer.unreadable, *([span.start, span.end] if span else [])]:
        layer.spans.append(Span(min(days), max(days)))
