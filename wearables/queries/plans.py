"""A planned workout's steps, with their targets in watts, beats or speed, and how the intervals met them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from pydantic import ValidationError

from wearables.analysis import zones
from wearables.analysis.matching import align
from wearables.providers.intervals import shapes
from wearables.text import clean

Kind = Literal["power", "hr", "pace"]
MOST_STEPS = 300
LENGTH_TOLERANCE = 0.2
# How far outside a range, or either side of a single value, still counts as on target.
RANGE_TOLERANCE, VALUE_TOLERANCE = 0.02, 0.04


@dataclass(frozen=True)
class Scale:
    """The thresholds and zones that targets are relative to."""

    thresholds: dict[Kind, float | None]
    zones: dict[Kind, list[zones.Range]]

    @classmethod
    def of(cls, source: shapes.Activity | shapes.SportSettings | None) -> "Scale":
        """An activity carries the settings of its own day."""
        if source is None:
            return cls({}, {})
        if isinstance(source, shapes.Activity):
            ftp, power_zones, hr_zones = source.icu_ftp, source.icu_power_zones, source.icu_hr_zones
        else:
            ftp, power_zones, hr_zones = source.ftp, source.power_zones, source.hr_zones
        return cls(
            {"power": ftp, "hr": source.lthr, "pace": source.threshold_pace},
            {
                "power": zones.watts(power_zones, ftp) if ftp else [],
                "hr": zones.beats(hr_zones),
                "pace": zones.speeds(source.pace_zones, source.threshold_pace) if source.threshold_pace else [],
            },
        )


@dataclass(frozen=True)
class PlannedStep:
    text: str
    seconds: float | None
    metres: float | None
    kind: Kind | None = None
    target: zones.Range | None = None
    as_written: str = ""
    """For a target that could not be resolved."""

    def achieved(self, interval: shapes.Interval) -> float | None:
        values = {"power": interval.average_watts, "hr": interval.average_heartrate, "pace": interval.average_speed}
        return values[self.kind] if self.kind else None

    def verdict(self, interval: shapes.Interval) -> str | None:
        value = self.achieved(interval)
        if not value or self.target is None:
            return None
        low, high = self.target
        tolerance = VALUE_TOLERANCE if low == high else RANGE_TOLERANCE
        if value < low * (1 - tolerance):
            return "too slow" if self.kind == "pace" else "under"
        if high is not None and value > high * (1 + tolerance):
            return "too fast" if self.kind == "pace" else "over"
        return "on target"


def steps_of(workout_doc: Any, scale: Scale) -> list[PlannedStep] | None:
    """Repeats are written out. None where the steps cannot be read."""
    try:
        root = shapes.Step.model_validate({"steps": (workout_doc or {}).get("steps")})
    except (ValidationError, AttributeError):
        return None
    steps = [_resolve(step, scale) for step in islice(_flatten(root.steps or []), MOST_STEPS + 1)]
    return steps if len(steps) <= MOST_STEPS else None


def _flatten(steps: list[shapes.Step]) -> Iterator[shapes.Step]:
    for step in steps:
        for _ in range(min(step.reps or 1, MOST_STEPS + 1)):
            yield from _flatten(step.steps) if step.steps else [step]


def _resolve(step: shapes.Step, scale: Scale) -> PlannedStep:
    length = (clean(step.text or "", 60), step.duration or None, step.distance or None)
    targets: dict[Kind, shapes.Target | None] = {"power": step.power, "pace": step.pace, "hr": step.hr}
    for kind, target in targets.items():
        ends = sorted(end for end in (target.value, target.start, target.end) if end is not None) if target else []
        if target and ends:
            written = "-".join(dict.fromkeys(f"{end:g}" for end in ends)) + " " + clean(target.units or "", 20)
            return PlannedStep(*length, kind, _absolute(kind, target.units, ends[0], ends[-1], scale), written)
    return PlannedStep(*length)


def _absolute(kind: Kind, units: str | None, low: float, high: float, scale: Scale) -> zones.Range | None:
    threshold, ranges = scale.thresholds.get(kind), scale.zones.get(kind, [])
    if units in ("w", "bpm"):
        return low, high
    if units in ("%ftp", "%lthr", "%pace") and threshold:
        return threshold * low / 100, threshold * high / 100
    if units == f"{kind}_zone" and 1 <= low <= high <= len(ranges):
        return ranges[int(low) - 1][0], ranges[int(high) - 1][1]
    return None


def _fit(interval: shapes.Interval, step: PlannedStep) -> float:
    actual, planned = (interval.distance, step.metres) if step.metres else (interval.elapsed_time, step.seconds)
    if not actual or not planned or (error := abs(actual - planned) / planned) > LENGTH_TOLERANCE:
        return 0
    # Length decides. Intensity only settles ties, or a failed repeat would be paired with a recovery.
    value, aim = step.achieved(interval), step.target[0] if step.target else None
    return 1 - error + (0.1 * min(value, aim) / max(value, aim) if value and aim else 0)


def pair_up(intervals: list[shapes.Interval], steps: list[PlannedStep]) -> dict[int, int]:
    return align(intervals, steps, _fit)
