"""Puts stored stays and readings on the athlete's days."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from wearables.analysis.nights import SHORTEST_NIGHT_S
from wearables.basics.days import DAY
from wearables.providers.apple_health import shapes
from wearables.providers.apple_health.normalize.course import ASLEEP, asleep_between, seconds_in
from wearables.providers.records import Payload

LONGEST_WAKING_S = 4 * 3600
# By the local clock.
EVENING_H, LATE_H, EARLY_H, FORENOON_H = 18, 22, 6, 10
SHORTEST_NIGHT_BY_DAY_S = 4 * 3600


@dataclass(frozen=True)
class Reading:
    second: int
    at: datetime
    value: float


@dataclass(frozen=True)
class Placed:
    stay: shapes.Stay
    start: datetime
    end: datetime
    asleep_s: int

    @property
    def in_bed(self) -> tuple[int, int]:
        return self.stay.start, int(self.end.timestamp())

    @property
    def asleep(self) -> tuple[int, int]:
        return asleep_between(self.stay.start, self.stay.course) or self.in_bed


@dataclass
class Sleeps:
    """Of one day."""

    night: list[Placed] = field(default_factory=list)
    naps: list[Placed] = field(default_factory=list)
    only_in_bed: list[Placed] = field(default_factory=list)


@dataclass
class Device:
    stays: list[Placed] = field(default_factory=list)
    readings: dict[str, list[Reading]] = field(default_factory=lambda: defaultdict(list))
    """By kind."""


def clock(second: float, named: str, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(second, ZoneInfo(named) if named else zone)


def by_guest(payloads: list[Payload], zone: ZoneInfo) -> dict[str, Device]:
    found: dict[str, Device] = defaultdict(Device)
    for day in map(shapes.UtcDay.model_validate, payloads):
        midnight = day.start
        for stay in day.stays:
            end = stay.start + sum(seconds for _, seconds in stay.course)
            times = clock(stay.start, stay.zone, zone), clock(end, stay.waking_zone or stay.zone, zone)
            found[stay.guest].stays.append(Placed(stay, *times, seconds_in(stay.course, *ASLEEP)))
        for series in (each for each in day.series if each.readings):
            found[series.guest].readings[series.kind] += [
                Reading(midnight + second, clock(midnight + second, series.zone, zone), value)
                for second, value in series.readings
            ]
    return found


def sleeps_by_day(stays: list[Placed]) -> dict[date, Sleeps]:
    """A day's night is its longest sleep, with whatever only a waking parts from it."""
    found: dict[date, Sleeps] = defaultdict(Sleeps)
    runs: list[list[Placed]] = []
    for stay in sorted(stays, key=lambda each: each.stay.start):
        if not stay.asleep_s:
            found[night_of(stay.end)].only_in_bed.append(stay)
        elif runs and _is_one_night(runs[-1][-1], stay):
            runs[-1].append(stay)
        else:
            runs.append([stay])
    for run in sorted(runs, key=lambda run: -sum(each.asleep_s for each in run)):
        start, end, asleep_s = run[0].start, run[-1].end, sum(each.asleep_s for each in run)
        is_long = asleep_s >= (SHORTEST_NIGHT_BY_DAY_S if FORENOON_H <= start.hour < EVENING_H else SHORTEST_NIGHT_S)
        sleeps = found[end.date() + DAY * (is_long and EVENING_H <= start.hour <= end.hour)]
        (sleeps.night if is_long and not sleeps.night else sleeps.naps).extend(run)
    return found


def night_of(moment: datetime) -> date:
    """An evening belongs to the night that ends the next day."""
    return (moment + timedelta(hours=24 - EVENING_H)).date()


def _is_one_night(earlier: Placed, later: Placed) -> bool:
    is_at_night = all(moment.hour >= LATE_H or moment.hour < EARLY_H for moment in (earlier.end, later.start))
    are_long = min(earlier.asleep_s, later.asleep_s) >= SHORTEST_NIGHT_S and later.start.hour < FORENOON_H
    return later.in_bed[0] - earlier.in_bed[1] <= LONGEST_WAKING_S and (is_at_night or are_long)
