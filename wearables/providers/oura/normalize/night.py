"""Which of a day's sleep records make the night."""

from datetime import timedelta

from wearables.analysis.nights import SHORTEST_NIGHT_S, asleep_span, clock_minutes
from wearables.providers.oura.shapes import Sleep
from wearables.providers.records import Values, scaled

IGNORED_TYPES = ("rest", "deleted")
DURATIONS = {
    "total_h": "total_sleep_duration",
    "deep_h": "deep_sleep_duration",
    "rem_h": "rem_sleep_duration",
    "light_h": "light_sleep_duration",
    "awake_h": "awake_time",
    "in_bed_h": "time_in_bed",
}
METRICS = (
    *DURATIONS,
    *("efficiency", "latency_min", "avg_hrv", "avg_hr", "lowest_hr", "avg_breath", "temp_deviation_c"),
    *("bedtime", "wake_time", "utc_offset_h", "night_status", "naps_h", "asleep_spans"),
)


def _in_progress(records: list[Sleep]) -> bool:
    return any(
        not record.bedtime_end and record.type not in (*IGNORED_TYPES, "sleep", "late_nap") for record in records
    )


def parts_and_naps(records: list[Sleep]) -> tuple[list[Sleep], list[Sleep]]:
    # A record with no end is still growing, and its figures would read as a short night.
    finished = [record for record in records if record.bedtime_end and record.type not in IGNORED_TYPES]
    night = [record for record in finished if record.type == "long_sleep"]
    if not night and not _in_progress(records):
        night = [record for record in sorted(finished, key=_rank)[-1:] if _asleep_s(record) >= SHORTEST_NIGHT_S]
    return night, [record for record in finished if record not in night]


def longest_of(parts: list[Sleep]) -> Sleep:
    return max(parts, key=_rank)


def sleep(records: list[Sleep]) -> Values:
    night, naps = parts_and_naps(records)
    values = _night(night) if night else {}
    if night:
        values["asleep_spans"] = " ".join(sorted(map(_asleep_span, night + naps)))
    if (night or naps) and not any(record.naps_unknown for record in records):
        values["naps_h"] = sum(map(_asleep_s, naps)) / 3600
    if _in_progress(records):
        values["night_status"] = "in_progress"
    elif len(night) > 1:
        values["night_status"] = "split"
    return values


def _asleep_span(record: Sleep) -> str:
    """By the local clock, from falling asleep to getting up."""
    fell_asleep = record.bedtime_start + timedelta(seconds=min(record.latency or 0, 86_400))
    return asleep_span(fell_asleep, record.bedtime_end or record.bedtime_start, record.day)


def _asleep_s(record: Sleep) -> float:
    return record.total_sleep_duration or 0


def _rank(record: Sleep) -> tuple[float, float, str]:
    # Oura's order is not stable, so ties are settled by the records themselves.
    return _asleep_s(record), record.time_in_bed or 0, record.id


def _night(parts: list[Sleep]) -> Values:
    longest = longest_of(parts)
    woke = max(part.bedtime_end or part.bedtime_start for part in parts)
    return {
        **{key: _total_hours(parts, field) for key, field in DURATIONS.items()},
        "efficiency": longest.efficiency,
        "latency_min": scaled(longest.latency, 60),
        "avg_hrv": longest.average_hrv,
        "avg_hr": longest.average_heart_rate,
        "lowest_hr": longest.lowest_heart_rate,
        "avg_breath": longest.average_breath,
        "temp_deviation_c": longest.readiness.temperature_deviation if longest.readiness else None,
        "bedtime": clock_minutes(min(part.bedtime_start for part in parts)),
        "wake_time": clock_minutes(woke),
        "utc_offset_h": (woke.utcoffset() or timedelta()) / timedelta(hours=1),
    }


def _total_hours(parts: list[Sleep], field: str) -> float | None:
    seconds = [getattr(part, field) for part in parts]
    return None if None in seconds else sum(seconds) / 3600
