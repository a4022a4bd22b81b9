"""The catalogue of daily metrics. A new metric is a row here and a line in a normaliser."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from wearables.basics.cycle import is_cycle_field

Value = float | str
Aggregation = Literal["mean", "sum", "min", "max", "last", "clock"]

CUSTOM_PREFIX = "custom_"
GUEST_MARK = "@"
FITNESS = ("ctl", "atl", "form", "form_pct", "ramp_rate", "load")
TRAINING = ("distance_km", "moving_h", "climb_m", "sessions")
VOLUME = (*TRAINING, "load")
SLEEP_SCORES = (
    *("total_sleep_score", "deep_sleep_score", "rem_sleep_score", "efficiency_score", "latency_score"),
    *("restfulness_score", "timing_score"),
)
READINESS_SCORES = (
    *("hrv_balance_score", "resting_heart_rate_score", "body_temperature_score", "recovery_index_score"),
    *("previous_night_score", "sleep_balance_score", "sleep_regularity_score"),
    *("previous_day_activity_score", "activity_balance_score"),
)
"""What adds up over a day's activities, and can be had by sport."""

_UNIT_SUFFIXES = ("_pct", "_g", "_l", "_cm", "_w", "_h", "_min", "_c", "_kcal", "_bpm", "_score", "_kg", "_km", "_m")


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
    needs_category: str = ""
    least_spread: float = 0.0
    """A floor under its night-to-night standard deviation, so that a steady run does not make a flicker unusual."""
    log_scale: bool = False
    is_listed: bool = True
    """False for what exists only to work out another metric."""

    @property
    def is_text(self) -> bool:
        return self.plausible is None

    @property
    def unit_is_evident(self) -> bool:
        return not self.unit or self.unit == self.key or self.key.endswith(_UNIT_SUFFIXES)

    def accepts(self, value: Value) -> bool:
        if self.key.startswith(CUSTOM_PREFIX):
            return bool(value) if isinstance(value, str) else abs(value) < 1e15
        if self.plausible is None:
            return isinstance(value, str) and bool(value)
        return not isinstance(value, str) and self.plausible[0] <= value <= self.plausible[1]


@dataclass(frozen=True)
class Limits:
    """What a reading can be. Each leaves room for a fever, a race and a very long night."""

    anyone: tuple[float, float]
    times_below: float = math.inf
    times_above: float = math.inf
    """How far from the athlete's own readings a lone one can be."""
    ordinary: tuple[float, float] = (0, 0)
    """Believed of any athlete."""

    @property
    def alike(self) -> float:
        return min(self.times_below, self.times_above)

    @property
    def is_personal(self) -> bool:
        return self.alike < math.inf


def _score(key: str, label: str, *, accumulates: bool = False) -> Metric:
    # Scores run from 1; Oura sends 0 where it has none.
    return Metric(key, label, "score", 0, (1, 100), "higher", accumulates=accumulates)


def _words(key: str, label: str) -> Metric:
    return Metric(key, label, "", aggregation="last")


def _rating(key: str, label: str, *words: str, lowest: int = 1) -> Metric:
    legend = ", ".join(f"{number} {word}" for number, word in enumerate(words, lowest))
    return Metric(key, f"Own rating: {label}", legend, 0, (lowest, 4), "lower", least_spread=0.5)


_GOOD_TO_POOR = ("excellent", "good", "average", "poor")
_NONE_TO_EXTREME = ("none", "low", "average", "high", "extreme")
_LOAD = (0, 3000)
_HOURS = (0, 24)
_MINUTES = (0, 1440)
_PULSE = (20, 250)

_METRICS = (
    Metric("total_h", "Sleep in the night", "h", 2, _HOURS, "higher", least_spread=0.3),
    Metric("deep_h", "Deep sleep", "h", 2, _HOURS, "higher"),
    Metric("rem_h", "REM sleep", "h", 2, _HOURS, "higher"),
    Metric("light_h", "Light sleep", "h", 1, _HOURS),
    Metric("awake_h", "Awake in bed", "h", 1, _HOURS, "lower"),
    Metric("in_bed_h", "Time in bed", "h", 2, _HOURS),
    Metric("naps_h", "Sleep outside the night", "h", 2, _HOURS),
    Metric("efficiency", "Sleep efficiency", "%", 0, (1, 100), "higher"),
    Metric("latency_min", "Time to fall asleep", "min", 1, _MINUTES, "lower"),
    Metric("avg_hrv", "Overnight HRV (RMSSD)", "ms", 0, (1, 400), "higher", least_spread=0.05, log_scale=True),
    Metric("avg_hr", "Mean heart rate asleep", "bpm", 1, _PULSE, "lower", least_spread=1.5),
    Metric("lowest_hr", "Lowest heart rate asleep", "bpm", 0, _PULSE, "lower", least_spread=1.5),
    Metric("avg_breath", "Breathing rate asleep", "/min", 1, (4, 60), "lower", least_spread=0.35),
    Metric("temp_deviation_c", "Temperature against own baseline", "°C", 2, (-10, 10), "lower", least_spread=0.15),
    Metric("skin_temp_c", "Skin temperature asleep", "°C", 2, (25, 43), "lower", least_spread=0.15),
    Metric("bedtime", "Went to bed, by the local clock", "", 0, _MINUTES, aggregation="clock"),
    Metric("wake_time", "Got up, by the local clock", "", 0, _MINUTES, aggregation="clock"),
    Metric("utc_offset_h", "Local clock against UTC on waking", "h", 2, (-14, 14), aggregation="last"),
    _words("night_status", "Set where the night is split or still in progress"),
    Metric("asleep_spans", "Minutes from midnight in which the athlete slept", "", is_listed=False),
    Metric("sleep_debt_h", "Sleep debt over 14 days", "h", 1, (0, 200), "lower", "last"),
    Metric("sleep_regularity", "Sleep regularity index over 14 days", "-100 to 100", 0, (-100, 100), "higher", "last"),
    Metric("hrv_7d", "HRV over seven nights (geometric mean)", "ms", 1, (1, 400), "higher", "last"),
    Metric("hrv_sdnn_7d", "HRV (SDNN) over seven nights (geometric mean)", "ms", 1, (1, 500), "higher", "last"),
    Metric("hrv_cv_pct", "Variation of ln(HRV) over seven nights", "%", 1, (0, 1000), "lower", "last"),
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
    Metric("garmin_stress", "Garmin's mean stress level", "0-100", 0, (0, 100), "lower", accumulates=True),
    Metric("body_battery_max", "Garmin's Body Battery at its highest", "0-100", 0, (1, 100), "higher"),
    Metric("body_battery_min", "Garmin's Body Battery at its lowest", "0-100", 0, (1, 100), "higher", accumulates=True),
    _score("garmin_sleep_score", "Garmin's sleep score"),
    Metric("whoop_recovery_pct", "WHOOP's recovery", "%", 0, (0, 100), "higher"),
    Metric("whoop_sleep_pct", "WHOOP's sleep performance", "%", 0, (0, 100), "higher"),
    Metric("whoop_strain", "WHOOP's day strain", "0-21", 1, (0, 21), accumulates=True),
    Metric("cardiovascular_age", "Cardiovascular age", "years", 0, (10, 110), "lower"),
    Metric("vo2_max", "VO2 max", "ml/kg/min", 1, (10, 100), "higher"),
    Metric("ctl", "Fitness: 42-day weighted load", "", 1, _LOAD, aggregation="last"),
    Metric("atl", "Fatigue: 7-day weighted load", "", 1, _LOAD, aggregation="last"),
    Metric("form", "Form: ctl minus atl", "", 1, (-3000, 3000), aggregation="last"),
    Metric(
        "form_pct", "Form as a share of ctl, if so set at Intervals.icu", "%", 0, (-10_000, 100), aggregation="last"
    ),
    Metric("ramp_rate", "Change in ctl over 7 days", "", 1, (-3000, 3000), aggregation="last"),
    Metric("load", "Training load", "", 0, (0, 20_000), aggregation="sum"),
    Metric("distance_km", "Training distance", "km", 1, (0, 20_000), aggregation="sum"),
    Metric("moving_h", "Training time", "h", 2, (0, 1000), aggregation="sum"),
    Metric("climb_m", "Climbing in training", "m", 0, (0, 1_000_000), aggregation="sum"),
    Metric("sessions", "Training sessions", "", 0, (0, 1000), aggregation="sum"),
    Metric("monotony", "Mean daily load over its deviation, for 7 days", "", 2, (0, 1000), aggregation="last"),
    Metric("strain", "Load times monotony, for 7 days", "", 0, (0, 1_000_000), aggregation="last"),
    Metric("eftp_w", "Estimated cycling threshold power", "W", 0, (20, 800), "higher", "last"),
    Metric("hrv_sdnn", "HRV (SDNN)", "ms", 0, (1, 500), "higher", least_spread=0.05, log_scale=True),
    Metric("daytime_sdnn", "HRV (SDNN) while awake", "ms", 0, (1, 500), "higher", accumulates=True, log_scale=True),
    Metric("resting_hr", "Resting heart rate", "bpm", 0, _PULSE, "lower", least_spread=1.5),
    Metric("weight_kg", "Weight", "kg", 1, (15, 400)),
    Metric("body_fat_pct", "Body fat", "%", 1, (1, 80)),
    Metric("abdomen_cm", "Waist", "cm", 1, (30, 300)),
    Metric("systolic", "Systolic blood pressure", "mmHg", 0, (50, 300)),
    Metric("diastolic", "Diastolic blood pressure", "mmHg", 0, (20, 200)),
    Metric("blood_glucose", "Blood glucose", "mmol/L", 1, (0.5, 50)),
    Metric("lactate", "Blood lactate", "mmol/L", 1, (0.1, 40)),
    Metric("baevsky_index", "Baevsky stress index", "", 1, (0, 5000), "lower"),
    Metric("floors", "Floors climbed", "floors", 0, (0, 5000), accumulates=True),
    Metric("eaten_kcal", "Energy eaten", "kcal", 0, (1, 30_000), accumulates=True),
    Metric("carbs_g", "Carbohydrate eaten", "g", 0, (0, 5000), accumulates=True),
    Metric("protein_g", "Protein eaten", "g", 0, (0, 2000), accumulates=True),
    Metric("fat_g", "Fat eaten", "g", 0, (0, 2000), accumulates=True),
    Metric("drunk_l", "Fluid drunk", "l", 1, (0, 40), accumulates=True),
    _rating("sleep_quality", "sleep", *_GOOD_TO_POOR),
    _rating("mood", "mood", *_GOOD_TO_POOR),
    _rating("motivation", "motivation", *_GOOD_TO_POOR),
    _rating("soreness", "soreness", *_NONE_TO_EXTREME, lowest=0),
    _rating("fatigue_rating", "fatigue", *_NONE_TO_EXTREME, lowest=0),
    _rating("stress_rating", "stress", *_NONE_TO_EXTREME, lowest=0),
    _rating("injury", "injury", "fine", "niggle", "poor", "injured"),
    _rating("hydration", "hydration", "well hydrated", "slightly dry", "dehydrated", "very dehydrated"),
    _words("comment", "The day's wellness comment"),
    Metric("menstrual_phase", "Phase of the cycle", "", aggregation="last", needs_category="cycle"),
    Metric("predicted_menstrual_phase", "Predicted phase", "", aggregation="last", needs_category="cycle"),
)

CATALOGUE = {metric.key: metric for metric in _METRICS}

# Illness lowers HRV and raises the pulse, so those directions have the more room.
_PULSE_AT_REST = Limits((20, 170), 1.7, 2.2, (35, 110))
LIMITS = {
    "avg_hrv": Limits((1, 400), 6, 2.5, (6, 70)),
    "hrv_sdnn": Limits((1, 500), 6, 3, (6, 100)),
    "lowest_hr": _PULSE_AT_REST,
    "resting_hr": _PULSE_AT_REST,
    "avg_hr": _PULSE_AT_REST,
    "avg_breath": Limits((4, 60), 2, 2.2, (8, 32)),
    "temp_deviation_c": Limits((-5, 5)),
    "total_h": Limits((0, 20)),
    "naps_h": Limits((0, 20)),
    "spo2_avg": Limits((60, 100)),
    "weight_kg": Limits((15, 400), 1.25, 1.25),
    "body_fat_pct": Limits((1, 80), 2, 2),
    "abdomen_cm": Limits((30, 300), 1.4, 1.4),
    "vo2_max": Limits((10, 100), 1.5, 1.5),
    "eftp_w": Limits((20, 800), 2, 1.6),
}


def metric_for(key: str, *, holds_text: bool = False) -> Metric:
    """Also for an athlete's custom wellness fields, of which nothing is known but the name."""
    if not key.startswith(CUSTOM_PREFIX):
        return CATALOGUE[key]
    name = key.removeprefix(CUSTOM_PREFIX)
    return Metric(
        key,
        f"Custom field {name}",
        "",
        2,
        None if holds_text else (-1e15, 1e15),
        aggregation="last" if holds_text else "mean",
        needs_category="cycle" if is_cycle_field(name) else "",
    )


def guest_key(key: str, guest: str) -> str:
    """How a source stores a value that another maker's device wrote into it. Its own have no `guest`."""
    return f"{key}{GUEST_MARK}{guest}" if guest else key


def metric_key(stored_key: str) -> str:
    return stored_key if stored_key.startswith(CUSTOM_PREFIX) else stored_key.partition(GUEST_MARK)[0]


def validated(values: Mapping[str, Value | None]) -> dict[str, Value]:
    """Drop gaps and impossible readings. Those that have `LIMITS` are judged when read, so that they can be named."""
    return {
        stored_key: value
        for stored_key, value in values.items()
        if value is not None
        and (metric_for(key := metric_key(stored_key)).accepts(value) or (key in LIMITS and not isinstance(value, str)))
    }
