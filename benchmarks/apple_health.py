"""Imports a 2 GB export of Apple Health, against a bare `iterparse`. `python -m benchmarks.apple_health [DAYS]`"""

import os
import random
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import iterparse

from benchmarks.support import Scorecard, site
from wearables.basics.days import DAY, Span
from wearables.simulator.apple_health import export
from wearables.simulator.apple_health.export import PHONE, WATCH, Export

FIVE_YEARS, NEWER_BY_DAYS, RUN_S = 1826, 30, 2700
MODEL_DAY = datetime(2001, 1, 1, tzinfo=UTC)
RUN_AT, RUN_WEEKDAYS = MODEL_DAY + timedelta(hours=17), (0, 2, 4, 5)
# How many a day, from midnight on, and how far apart.
RECORDS = (
    ("HeartRate", "count/min", 60, 288, 300, WATCH),
    ("ActiveEnergyBurned", "kcal", 0.6, 850, 100, WATCH),
    ("BasalEnergyBurned", "kcal", 5, 340, 250, WATCH),
    ("StepCount", "count", 60, 140, 600, WATCH),
    ("StepCount", "count", 90, 70, 1200, PHONE),
    ("DistanceWalkingRunning", "km", 0.02, 400, 210, WATCH),
    ("PhysicalEffort", "kcal/hr·kg", 3, 200, 420, WATCH),
    ("RespiratoryRate", "count/min", 14, 45, 540, WATCH),
    ("OxygenSaturation", "%", 0.9, 16, 5000, WATCH),
    ("HeartRateVariabilitySDNN", "ms", 50, 12, 7000, WATCH),
    ("RestingHeartRate", "count/min", 50, 1, 80_000, WATCH),
)
STATES = ("AsleepCore", "AsleepDeep", "AsleepCore", "AsleepREM", "Awake")
T = TypeVar("T")


def write_export(path: Path, span: Span) -> Path:
    """One day again and again, kind by kind as Apple lists them, and four runs a week with a position each second."""
    made, chance = Export(datetime(*span.end.timetuple()[:3], 23, 59, tzinfo=UTC)), random.Random(1)
    run_days = [day for day in span if day.weekday() in RUN_WEEKDAYS]

    def on(days: Span | list[date], text: str) -> Iterator[str]:
        return (text.replace(str(MODEL_DAY.date()), str(day)) for day in days)

    def after(start: datetime, count: int, step_s: int) -> Iterator[datetime]:
        return (start + timedelta(seconds=number * step_s) for number in range(count))

    def elements() -> Iterator[str]:
        for kind, unit, usual, count, step_s, by in RECORDS:
            record = partial(made.quantity, kind, unit, seconds=0 if kind == "HeartRate" else 60, by=by)
            moments = after(MODEL_DAY, count, step_s)
            yield from on(span, "".join(record(round(usual * chance.uniform(0.9, 1.1), 3), at) for at in moments))
        pulses = (
            made.quantity("HeartRate", "count/min", chance.randrange(140, 160), at) for at in after(RUN_AT, 540, 5)
        )
        yield from on(run_days, "".join(pulses))
        spans = (made.sleep(STATES[n % 5], at, 720, zone="UTC") for n, at in enumerate(after(MODEL_DAY, 40, 720)))
        yield from on(span, "".join(spans))
        yield from on(run_days, made.workout("Running", RUN_AT, RUN_S, export.route_reference("route_2001-01-01.gpx")))

    route = export.route((at, 10 + n / 37_000, -30, 100 + n % 50, 3) for n, at in enumerate(after(RUN_AT, RUN_S, 1)))
    return made.write(path, elements(), zip(on(run_days, "route_2001-01-01.gpx"), on(run_days, route), strict=True))


def bare_pass(path: Path, ending: str) -> int:
    """Returns the bytes that it read."""
    with zipfile.ZipFile(path) as archive:
        entries = [each for each in archive.infolist() if each.filename.endswith(ending)]
        for entry in entries:
            with archive.open(entry) as stream:
                stream.read(len(export.PROLOGUE) if ending == "export.xml" else 0)
                for _, element in iterparse(stream):
                    element.clear()
    return sum(each.file_size for each in entries)


def timed(work: Callable[[], T]) -> tuple[T, float, float]:
    """With its seconds by the clock, and those of the processor."""
    started, used = time.perf_counter(), sum(os.times()[:4])
    return work(), time.perf_counter() - started, sum(os.times()[:4]) - used


def main(days: int) -> int:
    card, span = Scorecard(), Span.ending(datetime.now(UTC).date() - (NEWER_BY_DAYS + 1) * DAY, days)
    with site() as server:
        server.run("athlete", "add", "ada", "--timezone", "UTC")
        first = write_export(server.folder / "first.zip", span)
        newer = write_export(server.folder / "newer.zip", Span(span.start, span.end + NEWER_BY_DAYS * DAY))
        # Before the bare pass, whose memory a child would be charged with.
        cost, first_s, first_cpu_s = timed(partial(server.measure, "importdata", first, "--athlete", "ada"))
        report, newer_s, newer_cpu_s = timed(partial(server.run, "importdata", newer, "--athlete", "ada"))
        size, bare_s, bare_cpu_s = timed(partial(bare_pass, first, "export.xml"))
        routes, routes_s, routes_cpu_s = timed(partial(bare_pass, first, ".gpx"))
        card.say(f"     a bare pass of {size / 1e6:,.0f} MB: {bare_s:.1f} s, {bare_cpu_s:.1f} s of CPU")
        card.say(f"     one of its {routes / 1e6:,.0f} MB of routes: {routes_s:.1f} s, {routes_cpu_s:.1f} s of CPU")
        card.say(f"     the import: {first_s:.1f} s, {first_cpu_s:.1f} s of CPU")
        card.say(f"     a newer export: {newer_s:.1f} s, {newer_cpu_s:.1f} s of CPU. {report.splitlines()[-1]}")
        card.at_most("the import, routes included, against the main file's bare pass", first_s / bare_s, 3, "times")
        card.at_most("the same in CPU time", first_cpu_s / bare_cpu_s, 3, "times")
        card.at_most("its peak memory", cost.peak_mb, 300, "MB")
        card.at_most("the newer export against the main file's bare pass", newer_s / bare_s, 1, "times")
        card.expect("the newer export replaces nothing", "Replaced" not in report)
    return card.misses


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else FIVE_YEARS))
