"""Holds what was read until all of it has been checked, in a temporary file that has no name on disk."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from zoneinfo import ZoneInfo

import orjson

from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.models import Detail, Document
from wearables.providers.records import Record, Samples, Unreadable
from wearables.sync.store import Packed, packed
from wearables.tasks.running import Progress
from wearables.transfer.report import Report

# These bound memory. A ring that sampled every second would stay under them.
MOST_SAMPLES_A_DAY = 100_000
MOST_BYTES_A_DAY = 16 * 1024 * 1024

_SCHEMA = """
PRAGMA page_size = 32768;
PRAGMA journal_mode = OFF;
CREATE TABLE samples (day, number, packed);
CREATE TABLE records (layer, remote_id, day, withheld, size, digest, body, PRIMARY KEY (layer, remote_id));
CREATE TABLE details (layer, remote_id, key, compressed, PRIMARY KEY (layer, remote_id, key));
CREATE INDEX samples_by_day ON samples (day, number);
CREATE INDEX records_by_day ON records (layer, day);
"""


@dataclass
class Layer:
    """One collection's records from one kind of file."""

    number: int
    provider: str
    collection: str
    origin: int
    spans: list[Span] = field(default_factory=list)
    """The days that the file accounts for, with or without a record."""
    unreadable: dict[date, Unreadable] = field(default_factory=dict)
    caveats: dict[date, Unreadable] = field(default_factory=dict)
    """Days whose records are stored, though part of one could not be read."""
    is_cut_off: bool = False
    retracted: set[str] = field(default_factory=set)
    """The ids of earlier records that the file shows to have been edited away or deleted."""


class Staging:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self._layers: dict[tuple[str, str, int], Layer] = {}

    def close(self) -> None:
        self._database.close()

    def layer(self, provider: str, collection: str, origin: int = Document.Origin.EXPORT) -> Layer:
        key = provider, collection, origin
        return self._layers.setdefault(key, Layer(len(self._layers), *key))

    def layers(self, provider: str) -> list[Layer]:
        return [layer for layer in self._layers.values() if layer.provider == provider]

    def add(self, layer: Layer, record: Record) -> None:
        document = packed(record)
        row = (
            layer.number,
            record.remote_id,
            str(record.day),
            record.withheld,
            len(document.body),
            document.digest,
            document.body,
        )
        self._database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        for key, content in record.details.items():
            detail = (
                layer.number,
                record.remote_id,
                key,
                content if isinstance(content, bytes) else Detail.pack(content),
            )
            self._database.execute("INSERT OR REPLACE INTO details VALUES (?, ?, ?, ?)", detail)

    def details(self, layer: Layer) -> Iterator[tuple[str, str, bytes]]:
        """Each with its record's id and its own key."""
        return self._database.execute("SELECT remote_id, key, compressed FROM details WHERE layer = ?", (layer.number,))

    def add_samples(self, day: int, run: Samples) -> None:
        """With the number of their UTC day."""
        self._database.execute("INSERT INTO samples VALUES (?, ?, ?)", (day, len(run.times), orjson.dumps(list(run))))

    def samples_by_day(self) -> Iterator[tuple[float, Samples]]:
        """Each with the share of days that is done."""
        self._refuse_crowded("SELECT 1 FROM samples GROUP BY day HAVING sum(number) > ?", MOST_SAMPLES_A_DAY)
        days = [day for (day,) in self._database.execute("SELECT DISTINCT day FROM samples ORDER BY day")]
        for number, day in enumerate(days):
            runs = self._database.execute("SELECT packed FROM samples WHERE day = ? ORDER BY rowid", (day,))
            columns = zip(*(orjson.loads(run) for (run,) in runs), strict=True)
            yield number / len(days), Samples._make(list(chain(*parts)) for parts in columns)

    def size(self) -> tuple[int, int]:
        """In records, and in bytes."""
        records, size = self._database.execute("SELECT count(*), total(size) FROM records").fetchone()
        (details,) = self._database.execute("SELECT total(length(compressed)) FROM details").fetchone()
        return records, int(size + details)

    def check_sizes(self) -> None:
        self._refuse_crowded("SELECT 1 FROM records GROUP BY layer, day HAVING sum(size) > ?", MOST_BYTES_A_DAY)

    def _refuse_crowded(self, query: str, limit: int) -> None:
        if self._database.execute(query, (limit,)).fetchone():
            raise UserError("One day has more rows than a device can record, so nothing was stored: check the dates.")

    def days(self, layer: Layer) -> list[date]:
        rows = self._database.execute("SELECT DISTINCT day FROM records WHERE layer = ? ORDER BY day", (layer.number,))
        return [date.fromisoformat(day) for (day,) in rows]

    def ids(self, layer: Layer) -> set[str]:
        rows = self._database.execute("SELECT remote_id FROM records WHERE layer = ?", (layer.number,))
        return {key for (key,) in rows}

    def documents(self, layer: Layer, days: Sequence[date]) -> list[Packed]:
        """From the first of `days` to the last."""
        rows = self._database.execute(
            "SELECT remote_id, day, withheld, body, digest FROM records WHERE layer = ? AND day BETWEEN ? AND ?",
            (layer.number, str(days[0]), str(days[-1])),
        )
        return [
            Packed(key, date.fromisoformat(day), bool(withheld), body, digest)
            for key, day, withheld, body, digest in rows
        ]


@dataclass(frozen=True)
class Intake:
    """What a source's reader is given to work with."""

    staging: Staging
    report: Report
    zone: ZoneInfo
    progress: Progress
    athlete_id: int

    def stored(self, source: str, collection: str, remote_id: str) -> Record | None:
        """What an earlier import left, so that a file need not be read twice."""
        own = {"connection__athlete": self.athlete_id, "connection__provider": source, "collection": collection}
        found = Document.objects.filter(**own, origin=Document.Origin.EXPORT, remote_id=remote_id).first()
        return Record(remote_id, found.day, found.payload) if found else None
