"""Stages the records of Oura's account export, of its earlier downloads, and of trends files."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice
from zoneinfo import ZoneInfo

from wearables.basics.days import intersect
from wearables.basics.errors import UserError
from wearables.models import Document
from wearables.providers.oura.normalize import heartrate
from wearables.providers.oura.readers import old_json, samples, trends
from wearables.providers.oura.readers.filing import Filing, cover, flag_between, skip
from wearables.providers.oura.readers.layouts import nested
from wearables.providers.oura.readers.night_scores import NightScores
from wearables.providers.oura.readers.recognising import Found, promised_days, recognise
from wearables.providers.records import Payload, Samples
from wearables.tasks.running import Progress
from wearables.transfer.archive import Member
from wearables.transfer.report import Report, Tally
from wearables.transfer.staging import Intake, Layer, Staging
from wearables.transfer.tables.csv_tables import CsvTable
from wearables.transfer.tables.json_tables import Table, title
from wearables.transfer.tables.rows import CUT_OFF, UNREAD, BadRow, Layout, RowReader

EXPORT, TRENDS = Document.Origin.EXPORT, Document.Origin.TRENDS
# About 110 years, in a file that is read into memory.
MOST_TRENDS_ROWS = 40_000
PROGRESS_STEP = 256 * 1024
SAMPLES_AT_ONCE = 2000


@dataclass
class OuraFiles:
    staging: Staging
    report: Report
    zone: ZoneInfo
    progress: Progress
    _trends_rows: dict[str, Payload] = field(default_factory=dict)
    _filings: dict[tuple[str, int], Filing] = field(default_factory=dict)
    _old_files: dict[str, old_json.OldJson] = field(default_factory=lambda: defaultdict(old_json.OldJson))
    _night_scores: NightScores = field(default_factory=NightScores)

    def stage(self, members: list[Member]) -> None:
        found = recognise(members, self.report)
        tallies = [self.report.tally(title(table)) for table, _ in found]
        for (table, layout), tally in zip(found, tallies, strict=True):
            stage = {"": self._stage_trends, "heartrate": self._stage_samples}.get(layout.collection, self._stage_rows)
            stage(table, layout, tally)
            if tally.skipped > max(tally.read, 1) or (tally.skipped and not tally.read and len(found) == 1):
                raise UserError(
                    f"Most rows of {tally.name} cannot be read ({tally.reasons}), so nothing was stored: "
                    "import the file as it was downloaded."
                )
        first = tallies[0]
        if not any(tally.read for tally in tallies):
            raise UserError(f"{first.name} has headings but no rows, so nothing was stored: ask Oura for a new export.")
        self._sort_samples()
        self._add_night_scores()
        if not any(map(self.staging.days, self.staging.layers("oura"))):
            raise UserError(
                f"No row of {first.name} can be used ({first.reasons or 'they are empty'}), so nothing was stored: "
                "import the file with all columns."
            )
        self._widen(found)

    def _filing(self, collection: str, origin: int) -> Filing:
        layer = self.staging.layer("oura", collection, origin)
        return self._filings.setdefault((collection, origin), Filing(self.staging, layer, self.report))

    def _rows(self, table: Table, layout: Layout, tally: Tally, layers: list[Layer]) -> Iterator[tuple[int, Payload]]:
        reader = RowReader(table, layout, self.zone)
        before, undated, is_cut_off = "", None, False
        for line, row in reader.read(self._meter(table.member)):
            if isinstance(row, BadRow):
                skip(tally, table.place(line), row, *layers)
                is_cut_off = row.reason == CUT_OFF
                undated = undated if row.day else row
                continue
            if undated:
                flag_between(before, row[layout.day_field], undated, layers)
            before, undated = row[layout.day_field], None
            yield line, row
        if undated and before:
            flag_between(before, before, undated, layers)
        for layer in layers:
            layer.is_cut_off |= is_cut_off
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

    def _stage_rows(self, table: Table, layout: Layout, tally: Tally) -> None:
        filing = self._filing(layout.collection, EXPORT)
        rows = ((table.place(line), row) for line, row in self._rows(table, layout, tally, [filing.layer]))
        if layout in old_json.LAYOUTS.values():
            converted = self._old_files[table.member.name].rows(layout.collection, [row for _, row in rows])
            rows = ((row["day"], row) for row in converted)

        def records() -> Iterator[tuple[str, Payload]]:
            for where, row in rows:
                record = nested(row)
                if layout.collection == "sleep":
                    self._night_scores.see(record)
                yield where, record

        filing.add_rows(records(), tally)
        cover(filing.layer, tally.span)

    def _stage_samples(self, table: Table, layout: Layout, tally: Tally) -> None:
        layer = self._filing(layout.collection, EXPORT).layer

        for block in self._sample_blocks(table, layout, tally, layer):
            samples.stage(block, self.staging, tally, self.zone)
        # Two downloads that follow each other share a day, but two people's files share many.
        if tally.span and sum(span.days for span in intersect([tally.span], layer.spans)) > 2:
            raise UserError(
                f"{tally.name} has heart rate for the same days as another file, so nothing was stored: "
                "import one export at a time."
            )
        cover(layer, tally.span)

    def _sample_blocks(self, table: Table, layout: Layout, tally: Tally, layer: Layer) -> Iterator[Samples]:
        if isinstance(table, CsvTable):
            for block in samples.plain_blocks(table, self._meter(table.member)):
                if block is None:
                    break
                yield block
                table = replace(table, header_line=table.header_line + len(block.times))
            else:
                return
        rest = self._samples(table, layout, tally, layer)
        while rows := list(islice(rest, SAMPLES_AT_ONCE)):
            yield Samples._make(zip(*rows, strict=True))

    def _samples(
        self, table: Table, layout: Layout, tally: Tally, layer: Layer
    ) -> Iterator[tuple[float, str, float, str | None]]:
        for line, row in self._rows(table, layout, tally, [layer]):
            if row["bpm"] is None:
                skip(tally, table.place(line), BadRow("no bpm"))
            else:
                yield (
                    datetime.fromisoformat(row["timestamp"]).timestamp(),
                    row["timestamp"],
                    row["bpm"],
                    row.get("source"),
                )

    def _sort_samples(self) -> None:
        for done, of_a_day in self.staging.samples_by_day():
            self.progress("Sorting heart rate", done)
            self.staging.add(self._filing("heartrate", EXPORT).layer, heartrate.of_one_day(of_a_day))

    def _stage_trends(self, table: Table, layout: Layout, tally: Tally) -> None:
        names = trends.collections_in(table.columns)
        filings = {name: self._filing(name, TRENDS) for name in trends.COLLECTIONS if name in names}
        rows = []
        for _, row in self._rows(table, layout, tally, [filing.layer for filing in filings.values()]):
            rows.append(row)
            known = self._trends_rows.setdefault(row["date"], row)
            if any(
                None not in (row[name], known.get(name)) and row[name] != known[name] for name in row.keys() - {UNREAD}
            ):
                raise UserError(
                    f"Two trends rows disagree about {row['date']}, one of them in {tally.name}, so nothing was "
                    "stored: remove one, or import one file at a time."
                )
            tally.count(date.fromisoformat(row["date"]))
            if len(rows) > MOST_TRENDS_ROWS:
                raise UserError(
                    f"{tally.name} has more rows than a life has days, so nothing was stored: check the file."
                )
        days = {name: Tally(name) for name in filings}
        for name, payload in trends.records(rows, table.columns):
            days[name].count(filings[name].add(payload, tally, f"{name} of {payload['day']}"))
        for name, filing in filings.items():
            cover(filing.layer, days[name].span)

    def _add_night_scores(self) -> None:
        """In the least trusted layer, so that a daily file wins whenever it is imported."""
        for collection in ("daily_readiness", "daily_sleep"):
            is_given = any(name == collection for name, _ in self._filings)
            if not is_given and (records := list(self._night_scores.records(collection))):
                filing, tally = self._filing(collection, TRENDS), Tally(collection)
                for record in records:
                    tally.count(filing.add(record, tally, record["day"]))
                cover(filing.layer, tally.span)

    def _widen(self, found: list[Found]) -> None:
        """Where a file holds all that there is of some days, an empty one is a day with nothing recorded."""
        layers = {name: filing.layer for (name, origin), filing in self._filings.items() if origin == EXPORT}
        ends = {name: max(span.end for span in layer.spans) for name, layer in layers.items() if layer.spans}
        if len(layers) > 1 and ends:
            # An evening nap is already labelled tomorrow, but activity ends on the day that was under way.
            last_day = ends.get("daily_activity", max(ends.values()))
            for table, layout in found:
                layer, span = layers.get(layout.collection), promised_days(table.member.name, last_day)
                if layer and span and span.days > 0 and not layer.is_cut_off:
                    layer.spans.append(span)


def read(members: list[Member], intake: Intake) -> None:
    OuraFiles(intake.staging, intake.report, intake.zone, intake.progress).stage(members)
