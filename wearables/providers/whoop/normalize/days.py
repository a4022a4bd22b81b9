"""A day's night and strain."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from wearables.analysis import nights
from wearables.providers.records import Payload, Values, scaled
from wearables.providers.whoop.shapes import Cycle, Period, Sleep

P = TypeVar("P", bound=Period)
STAGES = {"deep_h": "deep_min", "rem_h": "rem_min", "light_h": "light_min", "awake_h": "awake_min"}
VITALS = {
    **{"avg_hrv": "hrv_ms", "resting_hr": "resting_hr", "avg_breath": "breaths", "spo2_avg": "spo2_pct"},
    **{"skin_temp_c": "skin_temp_c", "whoop_recovery_pct": "recovery_pct", "whoop_sleep_pct": "performance_pct"},
    "efficiency": "efficiency_pct",
}
OF_THE_NIGHT = (*nights.TIMING, *STAGES, "in_bed_h", *VITALS, "temp_deviation_c")
OF_THE_DAY = ("whoop_strain", "total_kcal")
LONGEST_BREAK_IN_A_NIGHT = timedelta(hours=3)
# A cycle runs on for as long as the strap sees no sleep.
LONGEST_DAY = timedelta(hours=40)
ONLY_TOTALS = "WHOOP's export has each stage's total, but no timeline of stages and no curves."
NO_NAPS = "Naps are unknown: they are only in WHOOP's sleeps.csv, which was not imported for this day."


def _by_day(shape: type[P], payloads: Iterable[Payload]) -> dict[date, list[P]]:
    days = defaultdict(list)
    for record in sorted(map(shape.model_validate, payloads), key=lambda each: each.start):
        days[record.day].append(record)
    return days


def sleep(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    return {day: _night(sleeps, day) for day, sleeps in _by_day(Sleep, payloads).items()}


def night_record(payloads: list[Payload]) -> nights.NightRecord:
    return _record(sorted(map(Sleep.model_validate, payloads), key=lambda each: each.start))


def _longest(sleeps: Iterable[Sleep]) -> Sleep | None:
    return max(sleeps, key=lambda each: (each.asleep_min or 0, each.length), default=None)


def _parts(sleeps: list[Sleep]) -> list[Sleep]:
    """Two cycles can wake on one date. Far apart, the shorter sleep is not part of the night."""
    openers = [each for each in sleeps if not each.is_nap]
    main = _longest(openers)
    return [
        each
        for each in openers
        if main and max(each.start - main.end, main.start - each.end) <= LONGEST_BREAK_IN_A_NIGHT
    ]


def _stay(record: Sleep) -> nights.Sleep:
    return nights.Sleep(record.start, record.end, 60 * record.asleep_min if record.asleep_min else None, [], {}, {})


def _record(sleeps: list[Sleep]) -> nights.NightRecord:
    parts = _parts(sleeps)
    main, naps = _longest(parts), [_stay(each) for each in sleeps if each not in parts]
    notes = (ONLY_TOTALS,) if any(each.naps_are_listed for each in sleeps) else (ONLY_TOTALS, NO_NAPS)
    return nights.NightRecord(list(map(_stay, parts)), _stay(main) if main else None, naps, notes=notes)


def _night(sleeps: list[Sleep], day: date) -> Values:
    parts, record = _parts(sleeps), _record(sleeps)
    values = nights.timing(record, day)
    if NO_NAPS in record.notes or any(nap.asleep_s is None for nap in record.naps):
        values["naps_h"] = None
    if (main := _longest(parts)) is None:
        return values
    # A sleep that was entered by hand has zeros for what was not measured.
    if all(each.light_min or each.deep_min or each.rem_min for each in parts):
        values |= {key: _hours(getattr(each, name) for each in parts) for key, name in STAGES.items()}
    values["in_bed_h"] = _hours(each.in_bed_min or None for each in parts)
    return values | {key: getattr(main, name) or None for key, name in VITALS.items()}


def _hours(minutes: Iterable[float | None]) -> float | None:
    return scaled(_total(minutes), 60)


def _total(figures: Iterable[float | None]) -> float | None:
    figures = list(figures)
    return None if None in figures else sum(filter(None, figures))


def strain(payloads: list[Payload], zone: ZoneInfo) -> dict[date, Values]:
    """Strain is on a scale that does not add up, so of two cycles the longer one's stands."""
    days: dict[date, Values] = {}
    for day, cycles in _by_day(Cycle, payloads).items():
        longest = max(cycles, key=lambda each: each.length)
        if longest.length <= LONGEST_DAY and (longest.strain or longest.kcal):
            days[day] = {"whoop_strain": longest.strain, "total_kcal": _total(each.kcal for each in cycles)}
    return days
