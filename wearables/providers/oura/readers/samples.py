"""Heart rate comes by the million rows, so those that are just as Oura writes them are read by the column."""

from collections.abc import Callable, Iterator
from datetime import date, datetime
from itertools import groupby, repeat
from operator import floordiv
from zoneinfo import ZoneInfo

from wearables.basics.days import PLAIN_TIME
from wearables.providers.oura.normalize.heartrate import seconds_of
from wearables.providers.records import Samples
from wearables.transfer.report import Tally
from wearables.transfer.staging import Staging
from wearables.transfer.tables.cells import latest_day
from wearables.transfer.tables.csv_tables import CsvTable

PLAIN = {"timestamp": PLAIN_TIME, "bpm": r"\d{1,3}", "source": "(?!null)[a-z_]{1,30}"}


def plain_blocks(table: CsvTable, on_read: Callable[[int], None]) -> Iterator[Samples | None]:
    """None for a block that needs reading row by row."""
    order = [key for key in table.columns if key in PLAIN]
    for rows in table.plain_rows(PLAIN, on_read) if sorted(order) == sorted(PLAIN) else [None]:
        yield _samples(dict(zip(order, zip(*rows, strict=True), strict=True))) if rows else None


def _samples(columns: dict[str, tuple[str, ...]]) -> Samples | None:
    times = columns["timestamp"]
    try:
        seconds = seconds_of(map(datetime.fromisoformat, times))
    except ValueError:
        return None
    if max(times) >= str(latest_day()):
        return None
    return Samples(seconds, times, list(map(int, columns["bpm"])), columns["source"])


def stage(samples: Samples, staging: Staging, tally: Tally, zone: ZoneInfo) -> None:
    seconds, first = samples.seconds, 0
    for day, run in groupby(map(floordiv, seconds, repeat(86_400))):
        end = first + len(list(run))
        staging.add_samples(int(day), Samples._make(column[first:end] for column in samples))
        first = end
    tally.count(_day(min(seconds), zone), len(seconds))
    tally.count(_day(max(seconds), zone), 0)


def _day(seconds: float, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(seconds, zone).date()
