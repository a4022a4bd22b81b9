"""Reads a table's rows as payloads under the API's field names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, tzinfo

from wearables.basics.errors import UserError
from wearables.basics.text import quoted
from wearables.providers.records import Payload
from wearables.transfer.tables.cells import Ambiguous, CellReader, Kind, latest_day
from wearables.transfer.tables.csv_tables import Row, column_key
from wearables.transfer.tables.json_tables import Table

CUT_OFF = "cut off"
# The key under which a row that is kept lists its unreadable cells.
UNREAD = "unread"
# Where a row's own day cannot be read, these tell it well enough to say which day is short.
OTHER_DATES = ("bedtime_end", "start_datetime", "start_time", "timestamp", "sleep.bedtime_end")


@dataclass(frozen=True)
class Layout:
    """Which columns of a table are read, and as what."""

    collection: str
    day_field: str
    needs: tuple[str, ...]
    """Fields without which the header is not this one."""
    vital: tuple[str, ...]
    """Fields without which a row is useless or misleading. Any other unreadable cell costs only itself."""
    fields: Mapping[str, tuple[str, Kind]]
    """By `column_key`: the API's name for it, with dots where it is nested, and its kind."""

    def fits(self, columns: set[str]) -> bool:
        present = {self.fields[key][0].partition(".")[0] for key in columns if key in self.fields}
        return {self.day_field, *self.needs} <= present


def layout(collection: str, day_field: str, needs: str, vital: str, **names_by_kind: str) -> Layout:
    """A name is a field's path, which is also its heading when flattened, or else `heading=path`."""
    fields = {
        column_key(name.partition("=")[0]): (name.rpartition("=")[2], Kind[kind.upper()])
        for kind, names in names_by_kind.items()
        for name in names.split()
    }
    return Layout(collection, day_field, tuple(needs.split()), tuple(vital.split()), fields)


@dataclass(frozen=True)
class BadRow:
    reason: str
    day: date | None = None


class RowReader:
    def __init__(self, table: Table, layout: Layout, zone: tzinfo) -> None:
        self._table, self._day_field, self._vital = table, layout.day_field, layout.vital
        self._width = len(table.columns)
        self._fields = [(index, *layout.fields[key]) for index, key in enumerate(table.columns) if key in layout.fields]
        self._has_json = any(kind is Kind.JSON for _, _, kind in self._fields)
        self.cells = CellReader(zone, self._survey)
        self._readers = [(index, name, self.cells.reader(kind)) for index, name, kind in self._fields]
        self._day_column = next(index for index, name, _ in self._fields if name == layout.day_field)

    def read(self, on_read: Callable[[int], None]) -> Iterator[tuple[int, Payload | BadRow]]:
        """Each row with its line number."""
        for row in self._table.rows(has_json=self._has_json, on_read=on_read):
            yield row.line, self._aligned(row)

    def _survey(self) -> Iterator[tuple[Kind, str]]:
        for row in self._table.rows(has_json=self._has_json):
            yield from ((kind, row.cells[index]) for index, _, kind in self._fields if index < len(row.cells))

    def _aligned(self, row: Row) -> Payload | BadRow:
        lacking = [""] * (self._width - len(row.cells))
        if not lacking:
            payload = self._payload(row.line, row.cells, is_lenient=True)
            is_too_long = any(row.cells[self._width :])
            return _bad("more cells than the header has", payload, self._day_field) if is_too_long else payload
        # Oura is reported to leave out leading cells, and spreadsheets leave out empty trailing ones.
        assumed_zone = self.cells.assumed_zone
        as_it_lies = self._payload(row.line, row.cells + lacking)
        if isinstance(as_it_lies, BadRow):
            self.cells.assumed_zone = assumed_zone
        shifted = self._payload(row.line, lacking + row.cells)
        # Any five digits would pass for a spreadsheet's serial date.
        if not (isinstance(shifted, BadRow) or (lacking + row.cells)[self._day_column].isdecimal()):
            return shifted if isinstance(as_it_lies, BadRow) else BadRow("fewer cells than the header has")
        return as_it_lies if row.is_ended else _bad(CUT_OFF, as_it_lies, self._day_field)

    def _payload(self, line: int, cells: list[str], *, is_lenient: bool = False) -> Payload | BadRow:
        """A short row gets no leniency, since its bad cells may be a sign that all are in the wrong columns."""
        payload: Payload = {}
        faults = []
        for index, name, read in self._readers:
            try:
                value = read(cells[index])
            except ValueError:
                faults.append(name)
                continue
            except Ambiguous as why:
                raise self._unclear(line, f"{quoted(cells[index])} {why}") from None
            if payload.get(name) is None:
                payload[name] = value
            elif value not in (None, payload[name]):
                raise self._unclear(line, f"two columns for {name} disagree: remove one of them")
        if not payload.get(self._day_field):
            other = next((name for name in OTHER_DATES if payload.get(name)), self._day_field)
            return _bad(_why_undated(self._day_field, cells[self._day_column]), payload, other)
        if not faults:
            return payload
        if is_lenient and not any(name.partition(".")[0] in self._vital for name in faults):
            return payload | {UNREAD: faults}
        return _bad(f"bad {', '.join(faults)}"[:150], payload, self._day_field)

    def _unclear(self, line: int, why: str) -> UserError:
        return UserError(
            f"Nothing was stored. On {self._table.place(line)} of {self._table.member.name}, {why}, "
            "or import the file as it was downloaded."
        )


def _why_undated(field: str, text: str) -> str:
    with suppress(ValueError):
        if date.fromisoformat(text[:10]) > latest_day():
            return f"its {field} is in the future"
    return f"no readable {field}"


def _bad(reason: str, read: Payload | BadRow, day_field: str) -> BadRow:
    if isinstance(read, BadRow):
        return BadRow(reason, read.day)
    with suppress(ValueError, TypeError, KeyError):
        return BadRow(reason, date.fromisoformat(read[day_field][:10]))
    return BadRow(reason)
