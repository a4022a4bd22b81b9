"""The catalogue of daily metrics. A new metric is a row here and a line in a normaliser."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Value = float | str
Aggregation = Literal["mean", "sum", "min", "max", "last", "clock"]

_UNIT_SUFFIXES = ("_h", "_min", "_c", "_kcal", "_bpm", "_score", "_kg", "_km")


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    unit: str
    precision: int = 0
    plausible: tuple[float, float] | None = None
    """None for a metric whose values are words."""
    better: Literal["higher", "lower"] | None = None
    aggregation: Aggregation = "mean"
    accumulates: bool = False
    """It builds up through the day, so today's value is not final."""

    @property
    def is_text(self) -> bool:
        return self.plausible is None

    @property
    def unit_is_evident(self) -> bool:
        return not self.unit or self.unit == self.key or self.key.endswith(_UNIT_SUFFIXES)

    def accepts(self, value: Value) -> bool:
        if self.plausible is None:
            return isinstance(value, str) and bool(value)
        return not isinstance(value, str) and self.plausible[0] <= value <= self.plausible[1]


def _score(key: str, label: str, *, accumulates: bool = False) -> Metric:
    # Scores run from 1; Oura sends 0 where it has none.
    return Metric(key, label, "score", 0, (1, 100), "higher", accumulates=accumulates)


def _words(key: str, label: str) -> Metric:
    return Metric(key, label, "", aggregation="last")


_HOURS = (0, 24)
_MINUTES = (0, 1440)
_PULSE = (20, 250)

_METRICS = (
    Metric("total_h", "Sleep in the night", "h", 2, _HOURS, "higher"),
    Metric("deep_h", "Deep sleep", "h", 2, _HOURS, "higher"),
    Metric("rem_h", "REM sleep", "h", 2, _HOURS, "higher"),
    Metric("light_h", "Light sleep", "h", 1, _HOURS),
    Metric("awake_h", "Awake in bed", "h", 1, _HOURS, "lower"),
    Metric("in_bed_h", "Time in bed", "h", 2, _HOURS),
    Metric("naps_h", "Sleep outside the night", "h", 2, _HOURS),
    Metric("efficiency", "Sleep efficiency", "%", 0, (1, 100), "higher"),
    Metric("latency_min", "Time to fall asleep", "min", 1, _MINUTES, "lower"),
    Metric("avg_hrv", "Overnight HRV (RMSSD)", "ms", 0, (1, 400), "higher"),
    Metric("avg_hr", "Mean heart rate asleep", "bpm", 1, _PULSE, "lower"),
    Metric("lowest_hr", "Lowest heart rate asleep", "bpm", 0, _PULSE, "lower"),
    Metric("avg_breath", "Breathing rate asleep", "/min", 1, (4, 60), "lower"),
    Metric("temp_deviation_c", "Temperature against own baseline", "°C", 2, (-10, 10), "lower"),
    Metric("bedtime", "Went to bed, by the local clock", "", 0, _MINUTES, aggregation="clock"),
    Metric("wake_time", "Got up, by the local clock", "", 0, _MINUTES, aggregation="clock"),
    Metric("utc_offset_h", "Local clock against UTC on waking", "h", 2, (-14, 14), aggregation="last"),
    _words("night_status", "Set where the night is split or still in progress"),
    _score("sleep_score", "Sleep score"),
    _score("total_sleep_score", "Sleep contributor: duration"),
    _score("deep_sleep_score", "Sleep contributor: deep sleep"),
    _score("rem_sleep_score", "Sleep contributor: REM sleep"),
    _score("efficiency_score", "Sleep contributor: efficiency"),
    _score("latency_score", "Sleep contributor: latency"),
    _score("restfulness_score", "Sleep contributor: restfulness"),
    _score("timing_score", "Sleep contributor: timing"),
    _score("readiness_score", "Readiness score"),
    _score("activity_balance_score", "Readiness contributor: activity balance"),
    _score("body_temperature_score", "Readiness contributor: temperature"),
    _score("hrv_balance_score", "Readiness contributor: HRV balance"),
    _score("previous_day_activity_score", "Readiness contributor: previous day"),
    _score("previous_night_score", "Readiness contributor: previous night"),
    _score("recovery_index_score", "Readiness contributor: recovery index"),
    _score("resting_heart_rate_score", "Readiness contributor: resting heart rate"),
    _score("sleep_balance_score", "Readiness contributor: sleep balance"),
    _score("sleep_regularity_score", "Readiness contributor: sleep regularity"),
    _score("activity_score", "Activity score", accumulates=True),
    Metric("steps", "Steps", "steps", 0, (0, 300_000), "higher", accumulates=True),
    Metric("active_kcal", "Active energy", "kcal", 0, (0, 25_000), accumulates=True),
    Metric("total_kcal", "Total energy", "kcal", 0, (1, 30_000), accumulates=True),
    Metric("non_wear_h", "Ring not worn", "h", 1, (0, 26), accumulates=True),
    Metric("samples", "Heart-rate samples", "samples", 0, (1, 200_000), aggregation="sum", accumulates=True),
    Metric("mean_bpm", "All-day heart rate, weighted by time", "bpm", 1, _PULSE, accumulates=True),
    Metric("min_bpm", "Lowest heart-rate sample", "bpm", 0, _PULSE, aggregation="min", accumulates=True),
    Metric("max_bpm", "Highest heart-rate sample", "bpm", 0, _PULSE, aggregation="max", accumulates=True),
    Metric("spo2_avg", "Mean blood oxygen asleep", "%", 1, (50, 100), "higher"),
    Metric("breathing_disturbance_index", "Breathing disturbances", "0-100", 0, (0, 100), "lower"),
    Metric("stress_high_min", "Time in high stress", "min", 0, _MINUTES, "lower", accumulates=True),
    Metric("recovery_high_min", "Time in high recovery", "min", 0, _MINUTES, "higher", accumulates=True),
    _words("stress_summary", "The day's stress: restored, normal or stressful"),
    _words("resilience", "Resilience: limited, adequate, solid, strong or exceptional"),
    Metric("cardiovascular_age", "Cardiovascular age", "years", 0, (10, 110), "lower"),
    Metric("vo2_max", "VO2 max", "ml/kg/min", 1, (10, 100), "higher"),
)

CATALOGUE = {metric.key: metric for metric in _METRICS}


def validated(values: Mapping[str, Value | None]) -> dict[str, Value]:
    """Drop gaps and impossible readings, such as the 255 that a ring sends for "no heart rate"."""
    return {key: value for key, value in values.items() if value is not None and CATALOGUE[key].accepts(value)}
