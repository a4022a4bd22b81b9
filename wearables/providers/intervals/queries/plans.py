"""A planned workout's steps, which of them are the work, and how the intervals met them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from pydantic import ValidationError

from wearables.analysis import zones
from wearables.analysis.matching import align
from wearables.analysis.zones import Kind
from wearables.basics.text import clean
from wearables.providers.activities import Interval
from wearables.providers.intervals import shapes
from wearables.providers.intervals.queries.targets import Scale

MOST_STEPS = 300
LENGTH_TOLERANCE = 0.2
# How far outside a range, or either side of a single value, still counts as on target.
RANGE_TOLERANCE, VALUE_TOLERANCE = 0.02, 0.04
# The top of zone 2, as a share of threshold.
EASY_UP_TO: dict[Kind, float] = {"power": 0.76, "pace": 0.88, "hr": 0.9}
EASY_INTENSITIES = ("warmup", "cooldown", "recovery", "rest")


@dataclass(frozen=True)
class PlannedStep:
    text: str
    seconds: float | None
    metres: float | None
    kind: Kind | None = None
    target: zones.Range | None = None
    as_written: str = ""
    """For a target that could not be resolved."""
    has_cadence: bool = False
    is_work: bool = True
    """False for a warm-up, recovery or cool-down. An interval's own type cannot tell: every device lap is WORK."""

    @property
    def aim(self) -> float | None:
        return (self.target[0] + (self.target[1] or self.target[0])) / 2 if self.target else None

    def achieved(self, interval: Interval) -> float | None:
        speed = interval.grade_adjusted_mps or interval.speed_mps
        values = {"power": interval.avg_watts, "hr": interval.avg_hr, "pace": speed}
        return values[self.kind] if self.kind else None

    def verdict(self, interval: Interval) -> str | None:
        value = self.achieved(interval)
        if not value or self.target is None:
            return None
        low, high = self.target
        tolerance = VALUE_TOLERANCE if low == high else RANGE_TOLERANCE
        if value < low * (1 - tolerance):
            return "easy" if not self.is_work else "too slow" if self.kind == "pace" else "under"
        if high is not None and value > high * (1 + tolerance):
            return "too fast" if self.kind == "pace" else "over"
        return "on target"


def steps_of(workout_doc: Any, scale: Scale, ignored: Collection[str] = ()) -> list[PlannedStep] | None:
    """Repeats are written out. None where the steps cannot be read."""
    try:
        root = shapes.Step.model_validate({"steps": (workout_doc or {}).get("steps")})
    except (ValidationError, AttributeError):
        return None
    written = list(islice(_flatten(root.steps or []), MOST_STEPS + 1))
    if len(written) > MOST_STEPS:
        return None
    steps = [_resolve(step, scale, ignored) for step in written]
    work = _which_are_work(steps, [_stated_work(step) for step in written], scale)
    return [replace(step, is_work=is_work) for step, is_work in zip(steps, work, strict=True)]


def _flatten(steps: list[shapes.Step]) -> Iterator[shapes.Step]:
    for step in steps:
        for _ in range(min(step.reps or 1, MOST_STEPS + 1)):
            for inner in _flatten(step.steps) if step.steps else [step]:
                yield inner.model_copy(update={"warmup": True}) if step.warmup or step.cooldown else inner


def _ends(target: shapes.Target | None) -> list[float]:
    return sorted(end for end in (target.value, target.start, target.end) if end is not None) if target else []


def _as_written(target: shapes.Target) -> str:
    return "-".join(dict.fromkeys(f"{end:g}" for end in _ends(target))) + " " + clean(target.units or "", 20)


def _resolve(step: shapes.Step, scale: Scale, ignored: Collection[str]) -> PlannedStep:
    """Of several targets, the first that can be judged."""
    bare = PlannedStep(clean(step.text or "", 60), step.duration or None, step.distance or None)
    if step.cadence and _ends(step.cadence):
        bare = replace(bare, has_cadence=True, as_written=_as_written(step.cadence))
    targets: dict[Kind, shapes.Target | None] = {"power": step.power, "pace": step.pace, "hr": step.hr}
    options = [
        replace(
            bare,
            kind=kind,
            target=scale.absolute(kind, (target.units or "").lower(), ends[0], ends[-1]),
            as_written=_as_written(target),
        )
        for kind, target in targets.items()
        if target and (ends := _ends(target))
    ]
    return min(options, key=lambda option: option.target is None or option.kind in ignored, default=bare)


def _stated_work(step: shapes.Step) -> bool | None:
    intensity = (step.intensity or "").lower()
    if step.warmup or step.cooldown or intensity in EASY_INTENSITIES:
        return False
    return True if intensity == "interval" else None


def _which_are_work(steps: list[PlannedStep], stated: list[bool | None], scale: Scale) -> list[bool]:
    """Where the plan does not say, the steps above zone 2, or in an easy session its hardest."""
    hardest: dict[Kind, float] = {}
    for step in steps:
        if step.kind and step.aim:
            hardest[step.kind] = max(step.aim, hardest.get(step.kind, 0))
    found, efforts = list(stated), {}
    for index, step in enumerate(steps):
        if stated[index] is not None:
            continue
        is_edge = len(steps) > 2 and index in (0, len(steps) - 1)
        if not (step.kind and step.aim):
            found[index] = bool(step.kind) and step.target is None and not is_edge
        elif is_edge and step.aim < EASY_UP_TO[step.kind] * hardest[step.kind] and step not in steps[1:-1]:
            found[index] = False
        else:
            efforts[index] = step.aim / (
                EASY_UP_TO[step.kind] * (scale.thresholds.get(step.kind) or hardest[step.kind])
            )
    top = max(efforts.values(), default=0)
    least = 1 if top > 1 or any(found) else top * (1 - RANGE_TOLERANCE)
    return [efforts[index] > least if index in efforts else bool(known) for index, known in enumerate(found)]


def _fit(interval: Interval, step: PlannedStep) -> float:
    actual, planned = (interval.distance_m, step.metres) if step.metres else (interval.elapsed_s, step.seconds)
    if not actual or not planned or (error := abs(actual - planned) / planned) > LENGTH_TOLERANCE:
        return 0
    # Length decides. Intensity only settles ties, or a failed repeat would be paired with a recovery.
    value, aim = step.achieved(interval), step.target[0] if step.target else None
    return 1 - error + (0.1 * min(value, aim) / max(value, aim) if value and aim else 0)


def pair_up(intervals: list[Interval], steps: list[PlannedStep]) -> dict[int, int]:
    return align(intervals, steps, _fit)
