"""An Oura export with heart rate every five minutes, and the least that reading it can cost."""

import csv
import io
import random
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from wearables.basics.days import Span
from wearables.simulator.life import Life
from wearables.simulator.oura import records, synthetic
from wearables.simulator.oura.account import Record
from wearables.simulator.oura.export import write_export
from wearables.simulator.people import PEOPLE

TEN_YEARS = 3653


def write_file(path: Path, days: int = TEN_YEARS) -> Path:
    # Elsewhere, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_write, path, days).result()
    return path


def _write(path: Path, days: int) -> None:
    chance, today = random.Random(1), datetime.now(UTC).date()
    account = synthetic.account(Life(PEOPLE[0], today, days))

    def every_five_minutes(day: date) -> list[Record]:
        midnight = datetime(day.year, day.month, day.day, tzinfo=UTC)
        return [records.heartrate(midnight + timedelta(minutes=5 * n), chance.randrange(45, 120)) for n in range(288)]

    account.heartrate_on = every_five_minutes
    # The synthetic athletes lack the long series that make up most of a real export's size.
    for day in account.records["daily_activity"]:
        day["met"]["items"] = [round(chance.uniform(0.9, 4), 1) for _ in range(1440)]
    for night in account.records["sleep"]:
        night["movement_30_sec"] = "".join(chance.choices("1234", k=960))
    write_export(path, account, Span.ending(today, days))


def bare_pass_s(path: Path) -> float:
    """`csv.reader` over every file, parsing each cell that is a timestamp or a number. JSON cells stay text."""
    started = time.perf_counter()
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with io.TextIOWrapper(archive.open(name), "utf-8") as text:
                rows = csv.reader(text, delimiter=";")
                _, first = next(rows, []), next(rows, [])
                times = [n for n, cell in enumerate(first) if cell[:2] == "20" and cell[4:5] == "-"]
                numbers = [n for n, cell in enumerate(first) if cell.replace(".", "", 1).isdecimal() and len(cell) < 20]
                for row in rows:
                    for n in times:
                        if row[n]:
                            datetime.fromisoformat(row[n])
                    for n in numbers:
                        if row[n]:
                            float(row[n])
    return time.perf_counter() - started
