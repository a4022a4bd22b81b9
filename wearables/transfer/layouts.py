"""The files of Oura's account export that are read, and their columns. No other file or column is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from wearables.transfer.cells import Kind
from wearables.transfer.table import column_key


@dataclass(frozen=True)
class Layout:
    collection: str
    day_field: str
    needs: tuple[str, ...]
    """Columns without which the header is not this one."""
    fields: Mapping[str, tuple[str, Kind]]
    """By `column_key`: the API's name for it, and its kind."""

    def fits(self, columns: set[str]) -> bool:
        return {self.day_field, *self.needs} <= {self.fields[key][0] for key in columns if key in self.fields}


def _layout(collection: str, day_field: str, needs: str, **names_by_kind: str) -> Layout:
    fields = {
        column_key(name): (name, Kind[kind.upper()]) for kind, names in names_by_kind.items() for name in names.split()
    }
    if "customname" in fields:
        fields["customtagname"] = fields["customname"]
    return Layout(collection, day_field, tuple(needs.split()), fields)


# The first that fits a header is taken, so the sleep score, whose columns others have too, comes last.
# fmt: off
EXPORT_FILES = {
    "sleepmodel": _layout(
        "sleep", "day", "bedtime_start bedtime_end total_sleep_duration type",
        text="id type sleep_algorithm_version sleep_analysis_reason", day="day", local_time="bedtime_start bedtime_end",
        whole="awake_time deep_sleep_duration latency light_sleep_duration rem_sleep_duration time_in_bed "
              "total_sleep_duration restless_periods period",
        small="average_breath average_heart_rate average_hrv efficiency lowest_heart_rate readiness_score_delta "
              "sleep_score_delta",
        json="heart_rate hrv readiness", flag="low_battery_alert",
        digits="movement_30_sec sleep_phase_30_sec sleep_phase_5_min"),
    "dailyreadiness": _layout(
        "daily_readiness", "day", "score temperature_deviation", text="id", day="day", utc_time="timestamp",
        json="contributors", small="score temperature_deviation temperature_trend_deviation"),
    "dailyactivity": _layout(
        "daily_activity", "day", "steps active_calories", text="id", day="day", utc_time="timestamp",
        json="contributors met", digits="class_5_min", small="score average_met_minutes",
        whole="active_calories equivalent_walking_distance high_activity_met_minutes high_activity_time "
              "inactivity_alerts low_activity_met_minutes low_activity_time medium_activity_met_minutes "
              "medium_activity_time meters_to_target non_wear_time resting_time sedentary_met_minutes "
              "sedentary_time steps target_calories target_meters total_calories"),
    "dailyspo2": _layout(
        "daily_spo2", "day", "spo2_percentage", text="id", day="day", json="spo2_percentage",
        small="breathing_disturbance_index"),
    "dailystress": _layout(
        "daily_stress", "day", "stress_high", text="id day_summary", day="day", whole="recovery_high stress_high"),
    "dailyresilience": _layout(
        "daily_resilience", "day", "level contributors", text="id level", day="day", json="contributors"),
    "dailycardiovascularage": _layout(
        "daily_cardiovascular_age", "day", "vascular_age", text="id", day="day",
        small="vascular_age pulse_wave_velocity"),
    "vo2max": _layout("vO2_max", "day", "vo2_max", text="id", day="day", utc_time="timestamp", small="vo2_max"),
    "workout": _layout(
        "workout", "day", "activity start_datetime", text="id activity intensity label source", day="day",
        local_time="start_datetime end_datetime", large="calories distance"),
    "session": _layout(
        "session", "day", "type mood start_datetime", text="id type mood", day="day",
        local_time="start_datetime end_datetime", json="heart_rate heart_rate_variability motion_count"),
    "enhancedtag": _layout(
        "enhanced_tag", "start_day", "tag_type_code", text="id comment custom_name tag_type_code",
        day="start_day end_day", local_time="start_time end_time"),
    "restmodeperiod": _layout(
        "rest_mode_period", "start_day", "episodes", text="id", day="start_day end_day",
        local_time="start_time end_time", json="episodes"),
    "heartrate": _layout("heartrate", "timestamp", "bpm", utc_time="timestamp", small="bpm", text="source"),
    "dailysleep": _layout(
        "daily_sleep", "day", "score contributors", text="id", day="day", utc_time="timestamp", json="contributors",
        small="score"),
}
# fmt: on


def listed_name(file_name: str) -> str | None:
    """Whatever its case, and with what browsers and file managers add to a copy's name."""
    stem = re.fullmatch(
        r"(?:copy of )?(.*?)(?:[ _-]+copy|[ _-]*\(\d+\)|[ _-]\d[\d_ -]{0,30}| - .{1,40}?){0,2}(?:\.(?:csv|tsv|txt))+",
        file_name.lower(),
    )
    name = column_key(stem[1]) if stem else ""
    return name if name in EXPORT_FILES else None
