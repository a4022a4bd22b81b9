"""Keeps readings that cannot be true out of a connection's days. The verdict never depends on the range read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from wearables.access import Authorised
from wearables.analysis import possible
from wearables.basics.days import Span
from wearables.metrics import LIMITS, Limits
from wearables.models import Connection
from wearables.queries import roles, stored
from wearables.queries.series import Days

# A night of impossible length has impossible parts and ends.
OF_THE_NIGHT = {"deep_h", "rem_h", "light_h", "awake_h", "in_bed_h", "efficiency", "latency_min"}
OF_THE_NIGHT |= {"bedtime", "wake_time", "asleep_spans"}


@dataclass
class Screened:
    days: Days
    impossible: dict[str, dict[date, float]] = field(default_factory=dict)
    """What was taken out, by key."""

    def taken_from(self, key: str) -> set[date]:
        return set(self.impossible.get("total_h" if key in OF_THE_NIGHT else key, ()))

    def within(self, span: Span) -> "Screened":
        impossible = {key: {d: v for d, v in found.items() if d in span} for key, found in self.impossible.items()}
        days = {day: row for day, row in self.days.items() if day in span}
        return Screened(days, {key: found for key, found in impossible.items() if found})

    def remove(self, day: date, *keys: str) -> None:
        # Stored rows are shared between readers.
        self.days[day] = {key: value for key, value in self.days[day].items() if key not in keys}


def screen(
    who: Authorised, connection: Connection, keys: Sequence[str], span: Span, read: Callable[[Span], Days]
) -> Screened:
    """`read` gives the days that the caller may see, and is asked for more only where `span` leaves a doubt."""
    screened = Screened(read(span))
    judged = [key for key in keys if key in LIMITS]
    if "total_h" not in keys and not OF_THE_NIGHT.isdisjoint(keys):
        judged.append("total_h")
    suspects = {}
    for key in judged:
        readings, beyond = _readings(screened.days, key, LIMITS[key])
        if beyond:
            screened.impossible[key] = beyond
        if LIMITS[key].is_personal and (days := possible.suspects(readings, LIMITS[key])):
            suspects[key] = days
    if suspects:
        doubted = [day for days in suspects.values() for day in days]
        needed = Span(min(doubted), max(doubted)).padded(possible.REACH_DAYS)
        around = screened.days if needed.start in span and needed.end in span else read(needed)
        for key, days in suspects.items():
            readings, _ = _readings(around, key, LIMITS[key])
            for day in days:
                if day in readings and possible.is_glitch(day, readings, LIMITS[key]):
                    screened.impossible.setdefault(key, {})[day] = readings[day]
    if (
        "load" in keys
        and not roles.is_scored_here(connection)
        and (loads := _unexplained_loads(who, connection, screened.days))
    ):
        screened.impossible["load"] = loads
    for key, found in screened.impossible.items():
        for day in found:
            screened.remove(day, key, *(OF_THE_NIGHT if key == "total_h" else ()))
    return screened


def _readings(days: Days, key: str, limits: Limits) -> tuple[dict[date, float], dict[date, float]]:
    """Those that someone could have, and those that nobody could."""
    readings = {day: value for day, row in days.items() if key in row and not isinstance(value := row[key], str)}
    low, high = limits.anyone
    if not readings or (low <= min(readings.values()) and max(readings.values()) <= high):
        return readings, {}
    beyond = {day: value for day, value in readings.items() if not low <= value <= high}
    return {day: value for day, value in readings.items() if day not in beyond}, beyond


def _unexplained_loads(who: Authorised, connection: Connection, days: Days) -> dict[date, float]:
    """Past days whose load is impossible for no activity that can be read, as when it is a stub's."""
    today, found = who.athlete.today(), {}
    for day, row in days.items():
        if not isinstance(load := row.get("load", 0), str) and load > possible.MOST_LOAD_A_DAY and day <= today:
            known = sum(each.load or 0 for each in stored.activities(who, connection, Span(day, day)))
            if load - known > possible.MOST_LOAD_A_DAY:
                found[day] = load
    return found
