"""Builders for Oura's records in their published shapes. Keyword arguments replace any field."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from wearables.simulator.oura.account import Record

SLEEP_CONTRIBUTORS = (
    "deep_sleep",
    "efficiency",
    "latency",
    "rem_sleep",
    "restfulness",
    "timing",
    "total_sleep",
)
READINESS_CONTRIBUTORS = (
    *("activity_balance", "body_temperature", "hrv_balance", "previous_day_activity", "previous_night"),
    *("recovery_index", "resting_heart_rate", "sleep_balance", "sleep_regularity"),
)
ACTIVITY_CONTRIBUTORS = (
    *("meet_daily_targets", "move_every_hour", "recovery_time", "stay_active", "training_frequency"),
    "training_volume",
)


def _later(moment: datetime, seconds: float) -> str:
    """By elapsed time, so a clock change shows in the offset."""
    return (moment.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(moment.tzinfo).isoformat()


def _daily(collection: str, day: date, **fields: Any) -> Record:
    return {"id": f"{collection}-{day}", "day": str(day), **fields}


def _scored(collection: str, day: date, score: int, names: tuple[str, ...]) -> Record:
    contributors = {name: min(100, max(1, score + (day.toordinal() * len(name)) % 17 - 8)) for name in names}
    return _daily(collection, day, score=score, contributors=contributors, timestamp=f"{day}T00:00:00+00:00")


def sleep(day: date, start: datetime, asleep_s: int, *, awake_s: int = 2400, **fields: Any) -> Record:
    deep, rem = asleep_s // 150 * 30, asleep_s // 135 * 30
    return {
        "id": f"sleep-{start:%Y%m%dT%H%M}",
        "day": str(day),
        "type": "long_sleep",
        "period": 1,
        "bedtime_start": start.isoformat(),
        "bedtime_end": _later(start, asleep_s + awake_s),
        "time_in_bed": asleep_s + awake_s,
        "total_sleep_duration": asleep_s,
        "deep_sleep_duration": deep,
        "rem_sleep_duration": rem,
        "light_sleep_duration": asleep_s - deep - rem,
        "awake_time": awake_s,
        "latency": awake_s // 120 * 30,
        "efficiency": round(100 * asleep_s / (asleep_s + awake_s)),
        "average_hrv": 50,
        "average_heart_rate": 56.5,
        "lowest_heart_rate": 50,
        "average_breath": 14.0,
        "low_battery_alert": False,
        "sleep_algorithm_version": "v2",
    } | fields


def daily_sleep(day: date, score: int, **fields: Any) -> Record:
    return _scored("daily_sleep", day, score, SLEEP_CONTRIBUTORS) | fields


def daily_readiness(day: date, score: int, **fields: Any) -> Record:
    return _scored("daily_readiness", day, score, READINESS_CONTRIBUTORS) | {"temperature_deviation": 0.0} | fields


def daily_activity(day: date, steps: int, **fields: Any) -> Record:
    active_kcal, begins = steps // 20, f"{day}T04:00:00+00:00"
    return {
        **_scored("daily_activity", day, min(100, 55 + steps // 500), ACTIVITY_CONTRIBUTORS),
        **dict.fromkeys(("high_activity_met_minutes", "high_activity_time", "inactivity_alerts", "non_wear_time"), 0),
        **dict.fromkeys(("low_activity_met_minutes", "medium_activity_met_minutes", "sedentary_met_minutes"), 90),
        "low_activity_time": 14_400,
        "medium_activity_time": 3600,
        "resting_time": 28_800,
        "sedentary_time": 39_600,
        "steps": steps,
        "active_calories": active_kcal,
        "total_calories": 1900 + active_kcal,
        "average_met_minutes": 1.5,
        "equivalent_walking_distance": steps * 3 // 4,
        "met": {"interval": 3600.0, "items": [1.5] * 24, "timestamp": begins},
        "meters_to_target": 9000 - steps * 3 // 4,
        "target_calories": 450,
        "target_meters": 9000,
        "timestamp": begins,
    } | fields


def daily_spo2(day: date, average: float | None, **fields: Any) -> Record:
    return _daily("daily_spo2", day, spo2_percentage={"average": average}, breathing_disturbance_index=3) | fields


def daily_stress(day: date, stress_s: int, recovery_s: int, **fields: Any) -> Record:
    summary = "stressful" if stress_s > recovery_s + 5400 else "restored" if recovery_s > stress_s + 2700 else "normal"
    return _daily("daily_stress", day, stress_high=stress_s, recovery_high=recovery_s, day_summary=summary) | fields


def daily_resilience(day: date, level: str) -> Record:
    contributors = {"sleep_recovery": 61.5, "daytime_recovery": 52.0, "stress": 48.5}
    return _daily("daily_resilience", day, level=level, contributors=contributors)


def daily_cardiovascular_age(day: date, age: int) -> Record:
    return _daily("daily_cardiovascular_age", day, vascular_age=age)


def vo2_max(day: date, value: int) -> Record:
    return _daily("vo2_max", day, vo2_max=value, timestamp=f"{day}T12:00:00+00:00")


def _timed(collection: str, start: datetime, minutes: float) -> Record:
    return {
        "id": f"{collection}-{start:%Y%m%dT%H%M}",
        "day": str(start.date()),
        "start_datetime": start.isoformat(),
        "end_datetime": _later(start, minutes * 60),
    }


def workout(start: datetime, minutes: float, activity: str, **fields: Any) -> Record:
    details = {
        "activity": activity,
        "intensity": "moderate",
        "source": "confirmed",
        "calories": minutes * 7.5,
    }
    return _timed("workout", start, minutes) | details | fields


def session(start: datetime, minutes: float, **fields: Any) -> Record:
    return _timed("session", start, minutes) | {"type": "meditation", "mood": None} | fields


def _period(collection: str, start: datetime, end: datetime | None) -> Record:
    return {
        "id": f"{collection}-{start:%Y%m%dT%H%M}",
        "start_day": str(start.date()),
        "start_time": start.isoformat(),
        "end_day": str(end.date()) if end else None,
        "end_time": end.isoformat() if end else None,
    }


def enhanced_tag(start: datetime, code: str | None, end: datetime | None = None, **fields: Any) -> Record:
    return _period("tag", start, end) | {"tag_type_code": code, "custom_name": None, "comment": None} | fields


def rest_mode_period(start: datetime, end: datetime | None, *codes: str) -> Record:
    return _period("rest", start, end) | {"episodes": [{"tags": list(codes), "timestamp": start.isoformat()}]}


def heartrate(moment: datetime, bpm: int, source: str = "awake") -> Record:
    return {
        "timestamp": moment.astimezone(UTC).isoformat(),
        "timestamp_unix": int(moment.timestamp() * 1000),
        "bpm": bpm,
        "source": source,
    }
