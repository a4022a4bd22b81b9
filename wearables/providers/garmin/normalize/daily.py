"""Nights, days and weighings as daily values."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from wearables.analysis.nights import TIMING, NightRecord, Sleep, timing
from wearables.basics.errors import UserError
from wearables.basics.zones import canonical_zone
from wearables.providers.garmin import shapes
from wearables.providers.garmin.normalize.replies import D
from wearables.providers.records import Facts, Payload, Values, scaled

NIGHT = (*TIMING, "deep_h", "rem_h", "light_h", "awake_h", "avg_hr", "avg_breath", "spo2_avg", "garmin_sleep_score")
DAY = (
    *("resting_hr", "steps", "floors", "active_kcal", "total_kcal"),
    *("garmin_stress", "body_battery_max", "body_battery_min"),
)
WEIGHT = ("weight_kg", "body_fat_pct")
MOST_OFFSET = timedelta(hours=14)


def each_day(
    shape: type[D], values: Callable[[D, tzinfo], Values]
) -> Callable[[list[Payload], ZoneInfo], dict[date, Values]]:
    return lambda payloads, zone: {
        record.calendar_date: values(record, zone) for record in map(shape.model_validate, payloads)
    }


def _moment(ms: int, local_ms: int | None, zone: tzinfo) -> datetime:
    """Garmin's local time is an instant that has been shifted by the offset."""
    offset = timedelta(minutes=round((local_ms - ms) / 60_000)) if local_ms else None
    return datetime.fromtimestamp(ms / 1000, zone if offset is None or abs(offset) > MOST_OFFSET else timezone(offset))


def stay(night: shapes.Sleep, zone: tzinfo) -> Sleep | None:
    """A night without the watch can still have the window that its wearer usually sleeps in."""
    if not (night.sleep_time_seconds and night.start and night.end and night.start < night.end):
        return None
    start, end = _moment(night.start, night.local_start, zone), _moment(night.end, night.local_end, zone)
    return Sleep(start, end, night.sleep_time_seconds, [], {}, {})


def night(record: shapes.Sleep, zone: tzinfo) -> Values:
    naps: Values = {"naps_h": scaled(record.nap_time_seconds, 3600)}
    if not record.sleep_time_seconds:
        return naps
    main, scores = stay(record, zone), record.sleep_scores
    values = timing(NightRecord([main], main, []), record.calendar_date) if main else {}
    # A night that was entered by hand has a length, and zero for every stage.
    if record.deep_sleep_seconds or record.light_sleep_seconds or record.rem_sleep_seconds:
        values |= {
            "deep_h": scaled(record.deep_sleep_seconds, 3600),
            "light_h": scaled(record.light_sleep_seconds, 3600),
            "rem_h": None if record.device_rem_capable is False else scaled(record.rem_sleep_seconds, 3600),
            "awake_h": scaled(record.awake_sleep_seconds, 3600),
        }
    return {
        **values,
        **naps,
        "total_h": record.sleep_time_seconds / 3600,
        "avg_hr": record.avg_heart_rate,
        "avg_breath": record.average_respiration_value,
        "spo2_avg": record.spo2,
        "garmin_sleep_score": scores.overall.value if scores and scores.overall else None,
    }


def hrv(record: shapes.Hrv, zone: tzinfo) -> Values:
    return {"avg_hrv": record.last_night_avg}


def curve(readings: Iterable[Any]) -> dict[datetime, float]:
    found = {}
    for raw in readings:
        with suppress(ValidationError):
            reading = shapes.Reading.model_validate(raw)
            if reading.at and reading.hrv_value:
                found[reading.at.replace(tzinfo=UTC)] = reading.hrv_value
    return dict(sorted(found.items()))


def is_from_a_watch(record: shapes.Summary) -> bool:
    """Other apps write days too, and a day without a watch has only the energy that Garmin assumes."""
    is_own = record.source in (None, "GARMIN") and record.includes_wellness_data is not False
    return is_own and any(day(record, UTC).values())


def day(record: shapes.Summary, zone: tzinfo) -> Values:
    movement, calories = record.movement or shapes.Movement(), record.calories or shapes.Calories()
    heart, stress, battery = (
        each or shapes.Levels() for each in (record.heart_rate, record.stress, record.body_battery)
    )
    return {
        "resting_hr": heart.resting_value,
        "steps": movement.steps.value if movement.steps else None,
        "floors": movement.floors_ascended.value if movement.floors_ascended else None,
        "active_kcal": calories.burned_active,
        "total_kcal": calories.burned_total,
        "garmin_stress": stress.avg_level,
        "body_battery_max": battery.max_value,
        "body_battery_min": battery.min_value,
    }


def weight(record: shapes.Weight, zone: tzinfo) -> Values:
    latest = record.latest_weight or shapes.Weighing()
    return {"weight_kg": scaled(latest.grams, 1000), "body_fat_pct": latest.body_fat}


def facts(payload: Payload) -> Facts:
    with suppress(UserError):
        return Facts(canonical_zone(shapes.Profile.model_validate(payload).time_zone or ""), [])
    return Facts("", [])
